// One triplet: its figures, its sentence, and the two questions. And the review's running totals.

import { button, meter, onLeaving, table } from "./controls.js";
import { h } from "./dom.js";
import { capitalised, counted, fixed, pValue, percent, signature, whole } from "./format.js";
import { answer, answerEvent, answersOf, noteOf, review, saveNote, typeNote, verdictText } from "./review.js";
import { term } from "./terms.js";

const CHANGES = [["decrease", "↓ Fell"], ["same", "= Same bin"], ["increase", "↑ Rose"]];
const SIDES = [["negative", "Without the outcome"], ["positive", "With the outcome"]];

function shares(row, side) {
  const counts = CHANGES.map(([change]) => row[`${side}_${change}`]);
  const total = counts[0] + counts[1] + counts[2];
  return counts.map((count) => ({ count, share: total ? count / total : null }));
}

export const miniature = () => h("span");

const byOutcome = (row) =>
  table(
    ["", ...CHANGES.map(([, label]) => label)],
    SIDES.map(([side, label]) => [
      label,
      ...shares(row, side).map(({ count, share }) => [h("strong", {}, percent(share)), h("span", { class: "soft" }, ` (${whole(count)})`), meter(share)]),
    ]),
    { class: "changes", "aria-label": "Instances by outcome and change" },
  );

function question(row, name, text) {
  const choice = (label, value) => button(label, () => answer(row, { [name]: value }), { "aria-pressed": answersOf(row.id)[name] === value });
  return h("div", { class: "question", role: "group", "aria-label": text }, h("span", {}, text), choice("Yes", true), choice("No", false));
}

function note(row) {
  const field = noteOf(row);
  const save = () => saveNote(field);
  const handlers = {
    oninput: (event) => typeNote(field, event.target.value),
    onkeydown: (event) => event.key === "Enter" && save(),
    onblur: onLeaving(() => field.refusal || save()),
  };
  return [h("div", { class: "row" }, h("input", { ...field.input("Note"), placeholder: "Note", maxlength: 5000, ...handlers })), field.remark(save)];
}

function ending(row) {
  const [decision, answers] = [review.decisions.get(row.id), answersOf(row.id)];
  const signed = [verdictText(row.id), signature(decision)].filter(Boolean).join(" · ");
  const decided = Object.values(answers).includes(false) || (answers.could_affect && answers.matters);
  return h("div", { class: "row pager" },
    h("span", { class: "soft small" }, signed || "Not answered yet"),
    button("Clear", () => answer(row, { could_affect: null, matters: null }), { disabled: Object.values(answers).every((given) => given === null) }),
    button("Same for the whole event", () => answerEvent(row, answers), {
      disabled: !decided, title: "Give these answers to every triplet of this event that has none yet",
    }));
}

export const card = (row, listed) => [
  h("h2", {}, row.event, h("span", { class: "soft" }, " → "), row.label),
  !listed && h("p", { class: "remark doubt" }, "This triplet has left the list, and its figures are from the run before. Answers and notes on it are still kept."),
  h("p", { class: "sentence" }, row.sentence),
  byOutcome(row),
  h("p", { class: "soft small" },
    term("instance", counted(row.instances, "instance")), ` in ${counted(row.patients, "training patient")} · `,
    term("effect score"), ` ${fixed(row.effect_score, 1)} · `, term("MI"), ` ${fixed(row.mi_score, 4)} · `, term("FDR"), ` ${pValue(row.fdr)}`),
  question(row, "could_affect", `Could ${row.event} affect ${row.label}?`),
  question(row, "matters", "Does that matter to this study?"),
  note(row),
  ending(row),
];

export function totals(summary, by) {
  const rows = summary.precision.filter((row) => row.ranking === by);
  const groups = [...new Set(rows.map((row) => row.events))];
  const ks = [...new Set(rows.map((row) => row.k))];
  const cell = (row) => percent(row.precision) + (row.precision !== null && row.reviewed < row.listed ? "*" : "");
  const unranked = summary.unranked ? ` ${counted(summary.unranked, "more decision")} kept, on triplets not ranked now.` : "";
  return [
    h("h2", {}, "The review so far"),
    h("p", { id: "decided" }, `${whole(summary.decided)} of ${whole(summary.triplets)} decided, ${whole(summary.accepted)} accepted.${unranked}`),
    table(
      [term("precision", "Precision"), ...ks.map((k) => `Top ${k}`)],
      groups.map((group) => [capitalised(group), ...rows.filter((row) => row.events === group).map(cell)]),
      { id: "precision", class: "figures" },
    ),
    h("p", { class: "soft small" }, "* Not all are decided yet."),
    h("h3", {}, `Measurements of accepted triplets (${summary.concepts.length})`),
    h("ul", { id: "filtered", class: "chips" }, summary.concepts.map((label) => h("li", {}, label))),
  ];
}
