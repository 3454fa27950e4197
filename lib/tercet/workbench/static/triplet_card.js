// One row of the list: its triplets, the figures of one of them, the two questions and the note.

import { button, meter, onLeaving, table } from "./controls.js";
import { picture } from "./curve.js";
import { h } from "./dom.js";
import { afterNumber, amount, capitalised, counted, fixed, pValue, percent, signature, signed, whole } from "./format.js";
import { answer, answerEvents, answersOf, nameOf, noteOf, review, saveNote, typeNote, verdictText } from "./review.js";
import { term } from "./terms.js";

const CHANGES = [["decrease", "↓ Fell"], ["same", "= Same bin"], ["increase", "↑ Rose"]];
const SIDES = [["negative", "Without the outcome"], ["positive", "With the outcome"]];

const oneOf = (unit) => (unit ?? "unit").replace(/^units/, "unit");

function byOutcome(triplet) {
  const cells = (side) => {
    const counts = CHANGES.map(([change]) => triplet[`${side}_${change}`]);
    const total = counts[0] + counts[1] + counts[2];
    return counts.map((count) => [h("strong", {}, percent(total ? count / total : null)), h("span", { class: "soft" }, ` (${whole(count)})`), meter(total && count / total)]);
  };
  return [
    table(["", ...CHANGES.map(([, label]) => label)], SIDES.map(([side, label]) => [label, ...cells(side)]), { class: "changes", "aria-label": "Instances by outcome and change" }),
    h("p", { class: "soft small" },
      term("instance", counted(triplet.instances, "instance")), " · ", term("MI"), ` ${fixed(triplet.mi_score, 4)} · `, term("FDR"), ` of the difference by outcome ${pValue(triplet.fdr)}`),
  ];
}

/** A further estimate with its interval. Where that spans 0, its sign means nothing, so no figure is given. */
function further(triplet, name, when) {
  const [size, low, high] = ["", "_low", "_high"].map((suffix) => triplet[name + suffix]);
  return low * high > 0 ? `${signed(size)} (${signed(low)} to ${signed(high)}) ${when}` : null;
}

function effect(triplet) {
  const { effect, effect_low, effect_high, mean_before, mean_after, dose_effect, stop_effect, peak_hours, lasts_hours } = triplet;
  if (effect == null || effect_low == null) return null;
  const more = [
    `mean ${amount(mean_before)} before, ${amount(mean_after)} after`,
    counted(triplet.patients, "training patient"),
    dose_effect != null && (further(triplet, "dose_effect", `for each ${oneOf(triplet.dose_unit)} more`) ?? "no clear response to dose"),
    stop_effect != null && (further(triplet, "stop_effect", "on stopping") ?? "no clear change on stopping"),
    peak_hours != null && `furthest from the expected line by hour ${peak_hours}`,
    lasts_hours != null && `lasts to hour ${lasts_hours}`,
  ];
  return h("p", { id: "effect" },
    term("effect", "Effect"), " ", h("strong", {}, `${signed(effect)} ${afterNumber(triplet.unit)}`), ` (95% interval ${signed(effect_low)} to ${signed(effect_high)})`,
    h("span", { class: "soft small" },
      `${capitalised(more.filter(Boolean).join(" · "))} · `, term("effect score"), ` ${fixed(triplet.effect_score, 1)} · `, term("FDR"), ` of the effect ${pValue(triplet.effect_fdr)}`));
}

function members(row, shown, choose) {
  const mark = (triplet) => `${verdictText([triplet]).slice(0, 1)}${noteOf(triplet).text ? " ✎" : ""}`;
  return h("div", { class: "row members", role: "group", "aria-label": "The triplets that are answered together" },
    row.triplets.map((triplet) => button(`${nameOf(triplet)} ${mark(triplet)}`, () => choose(triplet), { key: triplet.id, "aria-current": triplet === shown })));
}

function question({ triplets }, name, text) {
  const choice = (label, value) => button(label, () => answer(triplets, { [name]: value }), { "aria-pressed": answersOf(triplets)[name] === value });
  return h("div", { class: "question", role: "group", "aria-label": text }, h("span", {}, text), choice("Yes", true), choice("No", false));
}

function note(triplet, named) {
  const field = noteOf(triplet);
  const save = () => saveNote(field);
  const handlers = {
    oninput: (event) => typeNote(field, event.target.value),
    onkeydown: (event) => event.key === "Enter" && save(),
    onblur: onLeaving(() => field.refusal || save()),
  };
  const placeholder = named ? `Note on ${nameOf(triplet)}` : "Note";
  return [h("div", { class: "row" }, h("input", { ...field.input("Note"), placeholder, maxlength: 5000, ...handlers })), field.remark(save)];
}

function ending({ triplets }, shown) {
  const answers = answersOf(triplets);
  const state = [verdictText(triplets), signature(review.decisions.get(shown.id))].filter(Boolean).join(" · ");
  const decided = Object.values(answers).includes(false) || (answers.could_affect && answers.matters);
  return h("div", { class: "row pager" },
    h("span", { class: "soft small" }, state || "Not answered yet"),
    button("Clear", () => answer(triplets, { could_affect: null, matters: null }), { disabled: !verdictText(triplets) }),
    button("Same for the whole event", () => answerEvents(triplets, answers), {
      disabled: !decided, title: "Give these answers to every triplet of this event that has none yet",
    }));
}

/** The questions are about all of the row's triplets. The figures and the note are of `shown`. */
export function card(row, shown, listed, choose) {
  const grouped = row.triplets.length > 1;
  return [
    h("h2", {}, row.title),
    !listed && h("p", { class: "remark doubt" }, "This triplet has left the list, and its figures are from the run before. Answers and notes on it are still kept."),
    grouped && members(row, shown, choose),
    h("p", {}, shown.sentence),
    picture(shown, shown.curve),
    effect(shown),
    question(row, "could_affect", `Could ${row.events} affect ${row.concepts}?`),
    question(row, "matters", "Does that matter to this study?"),
    note(shown, grouped),
    ending(row, shown),
    h("h3", {}, "With and without the ", term("outcome")),
    h("p", {}, shown.outcome_sentence),
    shown.counted && byOutcome(shown),
  ];
}

export function totals(summary, by) {
  const rows = summary.precision.filter((row) => row.ranking === (by === "mi" ? "mi" : "effect"));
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
