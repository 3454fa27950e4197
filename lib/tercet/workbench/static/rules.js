// The Rules page: change a threshold, see what it does to the training incidents, and save it.

import { button, counted, fill, fixed, h, moved, percent, table, whole } from "./dom.js";
import { Refusal, act, complain, get, post, save, say } from "./server.js";

const share = (number) => percent(number, 1);
const FIGURES = [
  ["alerts", "Alerts", whole], ["true", "True alerts", whole], ["false", "False alerts", whole], ["missed", "Missed", whole],
  ["sensitivity", "Sensitivity", share], ["specificity", "Specificity", share], ["ppv", "Positive predictive value", share],
  ["false_per_100_days", "False per 100 patient-days", (number) => fixed(number, 1)],
];

export function open() {
  // Unsaved thresholds outlive a reload, with the revision that they were made from.
  let draft = JSON.parse(sessionStorage.getItem("rule draft"));
  let view, tried, firings, typing;
  const list = h("section", { class: "panel" });
  const results = h("div");
  const saveButton = button("Save thresholds", store, { class: "primary" });
  const discardButton = button("Discard changes", () => act(discard));
  const root = h("div", { class: "split rules" }, h("div", { class: "side" }, list),
    h("div", { class: "side effect" }, h("section", { class: "panel" }, results, h("div", { class: "row" }, saveButton, discardButton))));

  const isChanged = () => Object.keys(draft.values).length > 0;

  async function load() {
    view = await get("rules");
    if (!draft || !isChanged()) draft = { seen: view.seen, values: {} };
    tried = view.effect;
    drawRules();
    drawEffect();
    if (isChanged()) act(attempt, discard);
  }

  function discard() {
    sessionStorage.removeItem("rule draft");
    draft = null;
    return load();
  }

  function complete() {
    if (!Object.values(draft.values).every(Number.isFinite)) throw new Refusal("Every threshold needs a number.");
    return draft;
  }

  async function attempt() {
    tried = null;
    try {
      tried = await post("rules/try", complete());
      complain("");
    } finally {
      drawEffect();
    }
  }

  function store() {
    clearTimeout(typing);
    act(async () => {
      await save("rules", complete());
      await discard();
      say("Saved the thresholds. Run the study to fit the model to them.");
    }, discard);
  }

  function threshold({ text, key, value, unit, patient_limit }, rule) {
    const was = h("span", { class: "was", hidden: !(key in draft.values) }, `was ${value}`);
    const oninput = ({ target }) => {
      if (target.valueAsNumber === value) delete draft.values[key];
      else draft.values[key] = target.valueAsNumber;
      was.hidden = !(key in draft.values);
      saveButton.disabled = view.built_in || !isChanged();
      sessionStorage.setItem("rule draft", JSON.stringify(draft));
      clearTimeout(typing);
      typing = setTimeout(() => act(attempt, discard), 250);
    };
    return h("span", { class: "threshold" }, text,
      h("input", { type: "number", step: "any", value: draft.values[key] ?? value, "aria-label": `${rule.name}: ${text}`, "data-key": key, oninput }),
      unit, patient_limit && h("span", { class: "soft small" }, "or the patient’s own limit"), was);
  }

  function worded(condition, rule) {
    if (condition.key) return threshold(condition, rule);
    if (!condition.parts) return condition.text;
    if (condition.parts.every(({ key, parts }) => !key && !parts)) return `${condition.text}: ${condition.parts.map(({ text }) => text).join("; ")}`;
    return [`${condition.text}:`, h("ul", {}, condition.parts.map((part) => h("li", {}, worded(part, rule))))];
  }

  function drawRules() {
    firings = view.rules.map(() => h("span"));
    fill(list,
      h("h2", {}, view.name),
      view.illustrative && h("p", { class: "soft" }, "These rules are marked as an illustration, not as clinical guidance."),
      view.built_in && h("p", {}, "Built-in rules can be tried, but not saved. To save, name a copy in the study’s alerts.rules."),
      table(["Rule", "When", "Fires (true)"], view.rules.map((rule, place) => [
        [h("strong", {}, rule.name), h("span", { class: "soft small" }, `Level ${rule.level}, ${rule.alerts ? "alert" : "no alert"}`)],
        worded(rule.when, rule), firings[place],
      ]), { class: "rule-list" }));
  }

  function drawEffect() {
    firings.forEach((cell, place) => {
      const [fired, right] = tried?.fired[place] ?? [];
      fill(cell, tried ? [`${whole(fired)} (${whole(right)})`, h("span", { class: "small" }, moved(fired, view.effect.fired[place][0], whole))] : "–");
    });
    fill(results,
      h("h2", {}, `On ${counted(view.effect.incidents, "training incident")}`),
      table(["", "Saved", "Now", "Change"], FIGURES.map(([name, label, format]) => [
        label, format(view.effect[name]), h("strong", { id: name }, tried ? format(tried[name]) : "–"), moved(tried?.[name], view.effect[name], format),
      ]), { class: "figures", "aria-live": "polite" }));
    saveButton.disabled = view.built_in || !isChanged();
    discardButton.disabled = !isChanged();
  }

  return { root, load };
}
