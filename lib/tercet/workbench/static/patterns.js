// The Patterns page: the target on top, its conditions below, and training figures after every change.

import { ROW_HEIGHT, arcs } from "./arcs.js";
import { button, counted, fill, fixed, h, moved, pValue, percent, select, signature, table, whole } from "./dom.js";
import { Refusal, act, get, save, say } from "./server.js";

const FOR_NUMBERS = [[">", ">"], [">=", "≥"], ["<", "<"], ["<=", "≤"], ["=", "="], ["!=", "≠"]];
const FOR_CATEGORIES = FOR_NUMBERS.slice(4);
const OPPOSITES = { ">": "<=", "<=": ">", "<": ">=", ">=": "<", "=": "!=", "!=": "=" };
const FIGURES = { auc: "AUC", sensitivity: "Sensitivity", specificity: "Specificity", f1: "F-score", g_mean: "G-mean" };
const MODES = { pre: "from data", in: "ratio refitted", post: "not refitted" };

export function open() {
  let view;
  const board = h("section", { class: "panel" });
  const figures = h("section", { class: "panel" });
  const history = h("section", { class: "panel" });
  const root = h("div", { class: "split patterns" }, h("div", { class: "side" }, board), h("div", { class: "side" }, figures, history));

  async function load() {
    view = await get("patterns");
    draw();
  }

  /** `step` is made only when its turn comes, as an earlier edit may still be on its way. */
  const edit = (step) =>
    act(async () => {
      view = await save("patterns", { step: step(), seen: view.seen });
      draw();
      const { change, rule } = view.history.at(-1);
      say(`Saved: ${change}. Positive with ${rule}.`);
    }, load);

  function worded(variable) {
    const [label, unit] = new Map(view.labels).get(variable) ?? [variable];
    return unit ? `${label} (${unit})` : label;
  }

  /** Brings out the arcs of the condition under the pointer or the keyboard. */
  function light(number) {
    for (const arc of board.querySelectorAll(".arcs path")) arc.classList.toggle("lit", arc.dataset.rows.split(" ").includes(`${number}`));
  }

  function conditionRow(condition, place) {
    const { variable, operator, value, label } = condition;
    const number = place + 1;
    const categories = new Map(view.variables).get(variable);
    const present = () => {
      if (view.conditions[place]?.variable !== variable) throw new Refusal("Not saved. The conditions moved meanwhile.", true);
      return view.conditions[place];
    };
    const change = (parts) => edit(() => {
      const { operator, value } = present();
      return { action: "change", number, variable, operator, value, ...parts };
    });
    const typed = (event) => event.target.reportValidity() && change({ value: event.target.valueAsNumber });
    const link = view.links.find(({ first, second }) => first === place && second === null);
    return h("li", { style: { height: `${ROW_HEIGHT}px` }, onpointerenter: () => light(number), onfocusin: () => light(number) },
      h("span", { class: "variable", title: variable }, h("strong", {}, worded(variable)),
        h("span", { class: "soft small" }, `${whole(condition.rows)} meet it, risk ${percent(condition.risk)}, p ${pValue(link.p)}`)),
      select(`Operator of condition ${number}`, categories ? FOR_CATEGORIES : FOR_NUMBERS, operator, (operator) => change({ operator })),
      categories
        ? select(`Value of condition ${number}`, [...new Set([String(value), ...categories])].map((name) => [name, name]), String(value), (value) => change({ value }))
        : h("input", { type: "number", step: "any", required: true, value, "aria-label": `Value of condition ${number}`, "data-key": `value ${number}`, onchange: typed }),
      button("Flip", () => change({ operator: OPPOSITES[operator] }), { "aria-label": `Flip ${label}`, "data-key": `flip ${number}` }),
      button("×", () => edit(() => present() && { action: "remove", number }), {
        "aria-label": `Remove ${label}`, "data-key": `remove ${number}`, disabled: view.conditions.length === 1,
      }));
  }

  function drawBoard() {
    const size = view.conditions.length;
    const variables = select("Variable to add", view.variables.map(([name]) => [name, worded(name)]), null, () => {});
    const counts = view.conditions.map((_, place) => [String(place + 1), String(place + 1)]);
    fill(board,
      h("div", { class: "row rule" }, "Positive with at least",
        select("Conditions needed", counts, String(view.needed), (number) => edit(() => ({ action: "need", number: Number(number) }))),
        h("span", { id: "ratio" }, `of ${counted(size, "condition")}: a matching ratio of ${percent(view.ratio)}`)),
      h("div", { class: "diagram" },
        arcs(view, "left"),
        h("ol", {},
          h("li", { class: "target", style: { height: `${ROW_HEIGHT}px` } }, h("h2", {}, view.target),
            h("span", {}, `${whole(view.cases)} of ${whole(view.rows)} training rows`)),
          view.conditions.map(conditionRow)),
        arcs(view, "right")),
      h("div", { class: "row" }, variables, button("Add a condition", () => edit(() => ({ action: "add", variable: variables.value })))),
      h("p", { class: "soft small" },
        "An arc is a chi-square link with p < 0.05, and a thick one p < 0.001: to the target on the left, between conditions on the ",
        "right. A dashed arc joins two that go together less than by chance. Changing a condition fits the ratio again."));
  }

  function drawFigures() {
    const [now, before] = [view.history.at(-1).figures, view.history.at(-2)?.figures ?? {}];
    const three = (number) => fixed(number, 3);
    fill(figures,
      h("h2", {}, "On the training rows"),
      h("dl", { class: "tiles" }, Object.entries(FIGURES).map(([name, label]) =>
        h("div", {}, h("dt", {}, label), h("dd", { id: name }, three(now[name])), h("dd", { class: "soft small" }, moved(now[name], before[name], three))))),
      table(["Conditions met", "Rows", "Risk", "Called"], view.by_count.flatMap(({ rows, risk }, count) => rows ? [[
        String(count), whole(rows),
        h("span", { class: "inline" }, percent(risk), h("span", { class: "meter" }, h("i", { style: { width: percent(risk) } }))),
        count >= view.needed ? "positive" : "negative",
      ]] : []), { class: "figures" }));
  }

  function drawHistory() {
    const last = view.history.at(-1).number;
    fill(history,
      h("div", { class: "row titled" }, h("h2", {}, "History"),
        button("Undo", () => edit(() => ({ action: "undo" })), { disabled: !view.can_undo }),
        button("Start again", () => edit(() => ({ action: "reset" })), { title: "From the pattern that the last run found in the data" }),
        h("a", { class: "button", href: "api/patterns/export", download: "pattern.yaml" }, "Export")),
      h("ol", { class: "history" }, view.history.toReversed().map((version) =>
        h("li", {},
          h("span", {}, h("strong", {}, `${version.number}. ${version.change}`), h("span", { class: "soft small" },
            [`${version.rule}, ${MODES[version.mode]}`, `G-mean ${fixed(version.figures.g_mean, 3)}`, signature(version)].filter(Boolean).join(" · "))),
          version.number < last && button("Go back", () => edit(() => ({ action: "restore", number: version.number })), {
            "aria-label": `Go back to version ${version.number}`, "data-key": `restore ${version.number}`,
          })))));
  }

  function draw() {
    drawBoard();
    drawFigures();
    drawHistory();
  }

  return { root, load };
}
