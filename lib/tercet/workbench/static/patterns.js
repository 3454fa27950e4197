// The Patterns page: the target on top, its conditions below, and training figures after every change.

import { ROW_HEIGHT, arcs } from "./arcs.js";
import { button, numberInput, numberMeaning, onLeaving, select, side } from "./controls.js";
import { h } from "./dom.js";
import { Field } from "./drafts.js";
import { counted, numberText, pValue, percent, readNumber, whole } from "./format.js";
import { figures, history } from "./pattern_figures.js";
import { Pause } from "./pauses.js";
import { Refusal, change, get, inTurn, say } from "./server.js";
import { kept } from "./session.js";
import { term } from "./terms.js";

const FOR_NUMBERS = [[">", ">"], [">=", "≥"], ["<", "<"], ["<=", "≤"], ["=", "="], ["!=", "≠"]];
const FOR_CATEGORIES = FOR_NUMBERS.slice(4);
const OPPOSITES = { ">": "<=", "<=": ">", "<": ">=", ">=": "<", "=": "!=", "!=": "=" };
const [COUNT, FITTED] = ["count", "fitted"];
const choices = kept("patterns", { pinned: {}, toAdd: "" });
/** Arrow keys pass through many values, of which only the last becomes a version. */
const arrows = new Pause(400);
let page, lit;

export const load = () => get("patterns");
export const take = (answer) => (page = answer);
export const shows = (subject) => subject === COUNT || page.conditions.some(({ id }) => id === subject);

const variableOf = (name) => page.variables.find((variable) => variable.name === name);

async function store(save, step, sure = false) {
  page = await save("patterns", { step, sure, seen: page.seen });
  const { change, rule } = page.history.at(-1);
  say(`Saved: ${change}. Flagged with ${rule}.`);
}

function edit(step) {
  arrows.end();
  return change("the change to the checklist", (save) => store(save, step));
}

/** A field, with `commit`, which saves it as the step that `stepOf` makes of its text. */
function editable(field, stepOf) {
  const commit = (sure = false) => field.send((save, text) => store(save, stepOf(text), sure));
  const soon = () => arrows.after(() => field.refusal || commit(), field.id);
  const leave = onLeaving(() => field.refusal || commit());
  const choose = (text) => {
    field.type(text);
    soon();
  };
  const menu = (label, options) => select(label, options, field.text, choose, { ...field.input(label), onblur: leave });
  return { field, commit, soon, leave, menu };
}

function number(text) {
  const { number, error } = readNumber(text);
  if (error) throw new Refusal(error);
  return number;
}

function partsOf({ id, variable, operator, value }) {
  const { label, categories } = variableOf(variable);
  const about = { page: "patterns", subject: id, label };
  const step = (part) => ({ action: "change", condition: id, ...part });
  return {
    operator: editable(new Field(`${id} operator`, operator, about), (text) => step({ operator: text })),
    value: categories
      ? editable(new Field(`${id} value`, String(value), about), (text) => step({ value: text }))
      : editable(new Field(`${id} value`, numberText(Number(value)), about, numberMeaning), (text) => step({ value: number(text) })),
  };
}

function countField() {
  const saved = page.count_chosen ? String(page.needed) : FITTED;
  const field = new Field(COUNT, saved, { page: "patterns", subject: COUNT, label: "Conditions needed" });
  return editable(field, (text) => (text === FITTED ? { action: "fit" } : { action: "need", number: Number(text) }));
}

function conditionRow(condition, place) {
  const { id, label } = condition;
  const { label: name, unit, categories } = variableOf(condition.variable);
  const { operator, value } = partsOf(condition);
  const link = page.links.find(({ first, second }) => first === place && second === null);
  const flip = () => {
    operator.field.type(OPPOSITES[operator.field.text]);
    operator.commit();
  };
  const remove = async () => {
    if (!(await edit({ action: "remove", condition: id }))) for (const { field } of [operator, value]) field.discard();
  };
  const light = () => (lit = id);
  return h("li", { key: id, style: { height: `${ROW_HEIGHT}px` }, onpointerenter: light, onfocusin: light },
    h("input", { type: "checkbox", "aria-label": `Pin ${label}`, title: "Pin", checked: Boolean(choices.pinned[id]), onclick: (event) => (choices.pinned[id] = event.target.checked) }),
    h("span", { class: "variable", title: label }, h("strong", {}, name),
      h("span", { class: "soft small" }, `${whole(condition.rows)} meet it, risk ${percent(condition.risk)}, p ${pValue(link.p)}`)),
    operator.menu(`Operator of ${name}`, categories ? FOR_CATEGORIES : FOR_NUMBERS),
    h("span", { class: "value" }, categories
      ? value.menu(`Value of ${name}`, [...new Set([value.field.saved, ...categories])].map((text) => [text, text]))
      : numberInput({ ...value.field.input(`Value of ${name}`), onblur: value.leave }, (text) => value.field.type(text), { onEnter: value.commit, onStep: value.soon })),
    h("span", { class: "unit soft small", title: unit }, unit),
    button("Flip", flip, { "aria-label": `Flip ${label}` }),
    button("×", remove, { "aria-label": `Remove ${label}`, disabled: page.conditions.length === 1 }));
}

function rule(count) {
  const fitted = [FITTED, page.count_chosen ? "what fits best" : `${page.needed} (fits best)`];
  const counts = page.conditions.map((_, place) => [String(place + 1), String(place + 1)]);
  return h("div", { class: "row rule" }, "Flagged with at least", count.menu("Conditions needed", [fitted, ...counts]),
    h("span", { id: "ratio" }, `of ${counted(page.conditions.length, "condition")}: a `, term("matching ratio"), ` of ${percent(page.ratio)}`));
}

/** Follow a link once all that was typed before has been saved or refused. */
function afterSaving(work) {
  arrows.end();
  inTurn(work);
}

function print() {
  const sheet = window.open();
  sheet.addEventListener("load", () => sheet.location.protocol === location.protocol && sheet.print());
  afterSaving(() => (sheet.location = new URL("api/patterns/checklist", location.href)));
}

const download = () => afterSaving(() => Object.assign(document.createElement("a"), { href: "api/patterns/export", download: "pattern.yaml" }).click());

function actions() {
  const variables = page.variables.map(({ name, label, unit }) => [name, unit ? `${label} (${unit})` : label]);
  const toAdd = variableOf(choices.toAdd)?.name ?? variables[0][0];
  const pinned = page.conditions.map(({ id }) => id).filter((id) => choices.pinned[id]);
  return [
    h("div", { class: "row" },
      select("Variable to add", variables, toAdd, (name) => (choices.toAdd = name)),
      button("Add a condition", () => edit({ action: "add", variable: toAdd }))),
    h("div", { class: "row" },
      button(`Search again around ${pinned.length} pinned`, () => edit({ action: "search", pinned }), { disabled: !pinned.length }),
      button("Print the checklist", print), button("Export", download)),
  ];
}

function board() {
  const count = countField();
  const editables = [count, ...page.conditions.flatMap((condition) => Object.values(partsOf(condition)))];
  return h("section", { class: "panel" },
    rule(count),
    h("div", { class: "diagram" },
      arcs(page, "left", lit),
      h("ol", {},
        h("li", { class: "target", style: { height: `${ROW_HEIGHT}px` } }, h("h2", {}, page.target),
          h("span", {}, `${whole(page.cases)} of ${whole(page.rows)} training ${page.counted}`)),
        page.conditions.map(conditionRow)),
      arcs(page, "right", lit)),
    actions(),
    h("p", { class: "soft small" },
      "Tick a condition to pin it: a new search keeps the pinned ones and chooses the others again. An arc joins two things that go ",
      "together more than by chance (p < 0.05; thick, p < 0.001; dashed, less than by chance): a condition and the outcome on the ",
      "left, two conditions on the right."),
    h("div", { class: "remarks" }, editables.map(({ field, commit }) => field.remark(commit, { named: true }))));
}

export const view = () =>
  h("div", { class: "split patterns" }, side("The checklist", board()), side("Figures and history", figures(page), history(page, edit)));
