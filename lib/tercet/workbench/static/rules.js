// The Rules page: change a threshold, see what it does to the training incidents, and save it.

import { button, numberInput, numberMeaning, side, table } from "./controls.js";
import { h } from "./dom.js";
import { Field, sendTogether } from "./drafts.js";
import { counted, fixed, moved, numberText, percent, readNumber, whole } from "./format.js";
import { Trial } from "./pauses.js";
import { get, post, say, status } from "./server.js";
import { term } from "./terms.js";

const share = (number) => percent(number, 1);
const FIGURES = [
  ["alerts", "Alerts", whole], ["true", "True alerts", whole], ["false", "False alerts", whole], ["missed", "Missed", whole],
  ["sensitivity", term("sensitivity", "Sensitivity"), share], ["specificity", term("specificity", "Specificity"), share],
  ["ppv", term("positive predictive value", "Positive predictive value"), share],
  ["false_per_100_days", "False per 100 patient-days", (number) => fixed(number, 1)],
];
const trial = new Trial((values) => post("rules/try", { values }));
let page;

const thresholdsIn = (condition) => (condition.name ? [condition] : (condition.parts ?? []).flatMap(thresholdsIn));
const thresholds = () => page.rules.flatMap(({ when }) => thresholdsIn(when));
const fieldOf = ({ name, value }) => new Field(name, numberText(value), { page: "rules", subject: name, label: name }, numberMeaning);

export const load = () => get("rules");
export const take = (answer) => (page = answer);
export const shows = (subject) => thresholds().some(({ name }) => name === subject);

/** The changed thresholds, with what is wrong or doubtful in each, and their effect. */
function assess() {
  const fields = thresholds().map(fieldOf).filter((field) => field.changed);
  const [values, unread] = [{}, {}];
  for (const { text, about } of fields) {
    const { number, error } = readNumber(text);
    if (error) unread[about.subject] = error;
    else values[about.subject] = number;
  }
  const tried = fields.length ? trial.of(values, [page.seen, page.effect, status.offline]) : { effect: page.effect };
  const errors = { ...tried?.errors, ...unread };
  const blocked = Object.keys(errors).length > 0;
  const canSave = fields.length > 0 && !blocked && !page.built_in && !fields.some((field) => field.clashes);
  return { fields, values, errors, canSave, doubts: tried?.doubts ?? {}, effect: blocked ? null : tried?.effect };
}

function store({ fields, values, canSave }, sure = false) {
  if (!canSave) return;
  sendTogether(fields, async (save) => {
    page = await save("rules", { values, sure, seen: page.seen });
    say("Saved the thresholds. Run the study to fit the model to them.");
  });
}

function threshold(condition, draft) {
  const { name, text, value, unit, patient_limit } = condition;
  const field = fieldOf(condition);
  const [error, doubt] = [draft.errors[name], draft.doubts[name]];
  const remark = (error || doubt) && h("p", { id: field.remarkId, class: `remark ${error ? "fault" : "doubt"}`, role: "alert" }, error ?? doubt);
  const input = { ...field.input(name, error ?? doubt ?? null), "aria-describedby": remark || field.clashes ? field.remarkId : null };
  return [
    h("span", { class: "threshold" }, text,
      numberInput(input, (typed) => field.type(typed), { onEnter: () => store(draft) }),
      unit, patient_limit && h("span", { class: "soft small" }, "or the patient’s own limit"),
      field.changed && h("span", { class: "was" }, `saved: ${value}`)),
    field.clashes ? field.remark(() => store(assess())) : remark,
  ];
}

function worded(condition, draft) {
  if (condition.name) return threshold(condition, draft);
  if (!condition.parts) return condition.text;
  if (condition.parts.every(({ name, parts }) => !name && !parts)) return `${condition.text}: ${condition.parts.map(({ text }) => text).join("; ")}`;
  return [`${condition.text}:`, h("ul", {}, condition.parts.map((part) => h("li", { key: part.name }, worded(part, draft))))];
}

function ruleRow({ name, level, alerts, when }, draft) {
  const [fired, right] = draft.effect?.fired[name] ?? [];
  return h("tr", { key: name },
    h("th", { scope: "row" }, h("strong", {}, name), h("span", { class: "soft small" }, `Level ${level}, ${alerts ? "alert" : "no alert"}`)),
    h("td", {}, worded(when, draft)),
    h("td", {}, fired == null ? "–" : [`${whole(fired)} (${whole(right)})`, h("span", { class: "small" }, moved(fired, page.effect.fired[name][0], whole))]));
}

const ruleList = (draft) =>
  h("section", { class: "panel" },
    h("h2", {}, page.name),
    page.illustrative && h("p", { class: "soft" }, "These rules are marked as an illustration, not as clinical guidance."),
    page.built_in && h("p", {}, "These built-in rules can be tried, but not saved. Whoever set up the study can give it a copy of its own."),
    h("table", { class: "rule-list" },
      h("thead", {}, h("tr", {}, [["Rule and ", term("level")], "When", "Fires (true)"].map((text) => h("th", { scope: "col" }, text)))),
      h("tbody", {}, page.rules.map((rule) => ruleRow(rule, draft)))));

function refusalOf(draft) {
  if (!draft.fields.length || draft.fields.some((field) => !field.refusal || field.clashes)) return null;
  const { kind, message } = draft.fields[0].refusal;
  const advice = kind === "conflict" ? " The page now shows them, with your changes on top. Look, and save again." : "";
  return h("div", { class: `remark ${kind === "doubt" ? "doubt" : "fault"}` },
    h("span", { role: "alert" }, `Not saved. ${message}${advice}`), kind === "doubt" && button("Save anyway", () => store(draft, true)));
}

const effectPanel = (draft) =>
  h("section", { class: "panel" },
    h("h2", {}, "On ", term("incident", counted(page.effect.incidents, "training incident"))),
    table(["", "Saved", "Now", "Change"], FIGURES.map(([name, label, format]) => [
      label, format(page.effect[name]), h("strong", { id: name }, draft.effect ? format(draft.effect[name]) : "–"),
      moved(draft.effect?.[name], page.effect[name], format),
    ]), { class: "figures", "aria-live": "polite" }),
    h("div", { class: "row" },
      button("Save thresholds", () => store(draft), { class: "primary", disabled: !draft.canSave }),
      button("Discard changes", () => draft.fields.forEach((field) => field.discard()), { disabled: !draft.fields.length })),
    refusalOf(draft));

export function view() {
  const draft = assess();
  return h("div", { class: "split rules" }, side("Rules", ruleList(draft)), h("div", { class: "side effect" }, effectPanel(draft)));
}
