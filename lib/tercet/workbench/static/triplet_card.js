// One triplet: its table drawn, its sentence, and the two questions. And the review's running totals.

import { button, counted, fixed, h, pValue, percent, signature, table, whole } from "./dom.js";

const CHANGES = [["decrease", "↓ Fell"], ["same", "= Same bin"], ["increase", "↑ Rose"]];
const SIDES = [["negative", "Without the outcome"], ["positive", "With the outcome"]];

function shares(row, side) {
  const counts = CHANGES.map(([change]) => row[`${side}_${change}`]);
  const total = counts[0] + counts[1] + counts[2];
  return counts.map((count) => ({ count, share: total ? count / total : null }));
}

/** The 2 x 3 table at the size of a word: a row of three bars for each outcome. */
export const miniature = (row) =>
  h("span", { class: "miniature", "aria-hidden": true }, SIDES.map(([side]) =>
    shares(row, side).map(({ share }) => h("i", {}, h("b", { style: { width: percent(share ?? 0) } })))));

const drawn = (row) =>
  table(
    ["", ...CHANGES.map(([, label]) => label)],
    SIDES.map(([side, label]) => [
      label,
      ...shares(row, side).map(({ count, share }) => [
        h("strong", {}, percent(share)),
        h("span", { class: "soft" }, ` (${whole(count)})`),
        h("span", { class: "meter" }, h("i", { style: { width: percent(share ?? 0) } })),
      ]),
    ]),
    { class: "changes", "aria-label": "Instances by outcome and change" },
  );

export function verdictText({ verdict, could_affect, matters }) {
  if (verdict !== null) return verdict ? "✓ Accepted" : "✗ Rejected";
  return could_affect || matters ? "… Half done" : "";
}

function question(name, text, row, answer) {
  const choice = (label, value) => {
    const pressed = row.decision[name] === value;
    const press = () => answer({ [name]: pressed ? null : value });
    return button(label, press, { "aria-pressed": pressed, "data-key": `${name} ${label}` });
  };
  return h("div", { class: "question", role: "group", "aria-label": text },
    h("span", {}, text), choice("Yes", true), choice("No", false));
}

export function card(row, answer, answerEvent, saveNote) {
  let typing;
  const { decision } = row;
  const decided = decision.verdict !== null;
  const signed = [verdictText(decision), signature(decision)].filter(Boolean).join(" · ");
  const note = h("input", {
    "aria-label": "Note", placeholder: "Note", maxlength: 5000, "data-key": "note", value: row.draft ?? decision.note,
    oninput: (event) => {
      row.draft = event.target.value;
      clearTimeout(typing);
      typing = setTimeout(saveNote, 600);
    },
    onchange: () => saveNote(),
  });
  return [
    h("h2", {}, row.event, h("span", { class: "soft" }, " → "), row.label),
    h("p", { class: "sentence" }, row.sentence),
    drawn(row),
    h("p", { class: "soft small" },
      `${counted(row.instances, "instance")} in ${counted(row.patients, "training patient")} · `,
      `effect score ${fixed(row.effect_score, 1)} · MI ${fixed(row.mi_score, 4)} · FDR ${pValue(row.fdr)}`),
    question("could_affect", `Could ${row.event} affect ${row.label}?`, row, answer),
    question("matters", "Does that matter to this study?", row, answer),
    h("div", { class: "row" }, note),
    h("div", { class: "row pager" }, h("span", { class: "soft small" }, signed || "Not answered yet"), button("Same for the whole event", () => answerEvent(decision), {
      disabled: !decided,
      title: "Give these answers to every triplet of this event that has none yet",
    })),
  ];
}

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
      ["Precision", ...ks.map((k) => `Top ${k}`)],
      groups.map((group) => [group[0].toUpperCase() + group.slice(1), ...rows.filter((row) => row.events === group).map(cell)]),
      { id: "precision", class: "figures" },
    ),
    h("p", { class: "soft small" }, "The share accepted at the top of this ranking. * Not all are decided yet."),
    h("h3", {}, `Filtered concepts (${summary.concepts.length})`),
    summary.concepts.length
      ? h("ul", { id: "filtered", class: "chips" }, summary.concepts.map((label) => h("li", {}, label)))
      : h("p", { class: "soft small" }, "The concepts of accepted triplets appear here."),
  ];
}
