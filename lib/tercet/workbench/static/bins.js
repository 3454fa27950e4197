// The Bins page: a concept's histogram, with edges to move and save.

import { button, numberInput, numberMeaning, select } from "./controls.js";
import { h } from "./dom.js";
import { Field } from "./drafts.js";
import { counted, numberText, readNumber, rounded, signature, whole } from "./format.js";
import { histogram, scaleOf, shareText } from "./histogram.js";
import { Trial } from "./pauses.js";
import { change, get, post, say, status } from "./server.js";
import { kept } from "./session.js";
import { term } from "./terms.js";

const ORIGINS = {
  edges: "the dictionary’s edges",
  normal: "the dictionary’s normal range, with both ends counted as normal",
  sd: "edges fitted from the mean and standard deviation",
  sax: "edges fitted by SAX",
  td4c: "edges fitted by TD4C",
};
/** A concept's edges are one draft, with an edge on each line. */
const APART = "\n";
const place = kept("bins", { chosen: "", search: "" });
const trial = new Trial((tried) => post("bins/try", tried));
let page;

const chosen = () => page.concepts.find(({ concept }) => concept === place.chosen) ?? page.concepts[0];

export const load = () => get("bins");
export const take = (answer) => (page = answer);
export const shows = (subject) => subject === chosen()?.concept;
export const reveal = (subject) => Object.assign(place, { chosen: subject, search: "" });

function fieldOf({ concept, label, edges }) {
  const about = { page: "bins", subject: concept, label: `the edges of ${label}` };
  return new Field(concept, edges.map(numberText).join(APART), about, (text) => text.split(APART).map(numberMeaning).join(APART));
}

async function store(save, { concept, label }, edges, sure) {
  const row = page.concepts.find((other) => other.concept === concept);
  Object.assign(row, await save("bins", { concept, edges, sure, seen: row.saved?.edges ?? null }));
  say(`Saved the edges of ${label}. Run the study to count the triplets with them.`);
}

function backToDefault(concept, field) {
  change(field.about.label, async (save) => {
    await store(save, concept, null, false);
    field.discard();
  });
}

/** The edges with one more, in the middle of the widest bin. */
function withAnother(concept, texts, edges) {
  const { low, high } = scaleOf(concept);
  const ends = [low, ...edges, high].map((end) => Math.max(low, Math.min(high, end)));
  const widths = ends.slice(1).map((end, bin) => end - ends[bin]);
  const widest = widths.indexOf(Math.max(...widths));
  return texts.toSpliced(widest, 0, numberText(rounded(ends[widest] + widths[widest] / 2, 4)));
}

/** The edges as they are typed, with what is wrong or doubtful in each, and the shares that they give. */
function assess(concept, field) {
  const texts = field.text ? field.text.split(APART) : field.draft ? [""] : [];
  const read = texts.map(readNumber);
  const edges = read.map(({ number }) => number);
  const unread = read.flatMap(({ error }, index) => (error ? [[index, `Edge ${index + 1}: ${error}`]] : []));
  const blank = { texts, edges, errors: Object.fromEntries(unread), doubts: {} };
  if (!field.changed) return { ...blank, shares: concept.shares };
  return unread.length ? blank : { ...blank, ...trial.of({ concept: concept.concept, edges }, [concept.readings, status.offline]) };
}

function beyond({ below, above, bars }) {
  const sides = [below && `${whole(below)} below ${bars[0][0]}`, above && `${whole(above)} at or above ${bars.at(-1)[1]}`].filter(Boolean);
  return sides.length > 0 && ` Not drawn, but counted: ${sides.join(" and ")}.`;
}

function editor(concept) {
  const field = fieldOf(concept);
  const { texts, edges, errors, doubts, shares } = assess(concept, field);
  const [faults, questions] = [Object.values(errors), Object.values(doubts)];
  const set = (next) => field.type(next.join(APART));
  const commit = (sure) => faults.length || field.send((save) => store(save, concept, edges, sure));
  const edge = (text, index) =>
    h("span", {},
      numberInput(
        { ...field.input(`Edge ${index + 1}`, errors[index] ?? doubts[index] ?? null), key: index, value: text, "aria-describedby": "edge-remarks" },
        (typed) => set(texts.with(index, typed)), { onEnter: () => commit(false) }),
      button("×", () => set(texts.toSpliced(index, 1)), { "aria-label": `Remove edge ${index + 1}`, disabled: texts.length === 1 }));
  const origin = concept.saved ? `Saved edges: ${signature(concept.saved) || "unsigned"}.` : `The default: ${ORIGINS[concept.default_origin]}.`;
  return h("section", { key: concept.concept, class: "panel" },
    h("h2", {}, concept.label),
    h("p", { class: "soft", id: "origin" }, `${origin} `, term("training", counted(concept.readings, "training reading")), ".", beyond(concept)),
    histogram(concept, edges, shares, (index, value) => set(texts.with(index, numberText(value)))),
    h("p", { id: "shares" }, "Readings in each ", term("bin"), `, from the lowest: ${shares?.map(shareText).join(", ") ?? "…"}`),
    h("div", { class: "row edges" }, texts.map(edge),
      button("Add an edge", () => set(withAnother(concept, texts, edges)), { disabled: faults.length > 0 || texts.length >= page.most_edges, repeats: true })),
    h("div", { class: "row" },
      button("Save edges", () => commit(false), { class: "primary", disabled: !field.changed || field.clashes || faults.length > 0 }),
      button("Discard changes", () => field.discard(), { disabled: !field.changed }),
      button("Back to the default", () => backToDefault(concept, field), { disabled: !concept.saved })),
    h("div", { id: "edge-remarks" },
      faults.map((text) => h("p", { class: "remark fault", role: "alert" }, text)),
      !field.refusal && questions.map((text) => h("p", { class: "remark doubt" }, text)),
      (field.clashes || !faults.length) && field.remark(commit, { show: (text) => text.replaceAll(APART, "; ") })),
    h("p", { class: "soft small" },
      "Drag an edge, move it with the arrow keys, or type it. A value on a saved edge is in the upper bin. A ",
      term("triplet"), " counts as a rise or a fall only where a reading crosses an edge."));
}

export function view() {
  if (!page.concepts.length) return h("p", {}, "No measurement has more than 10 training readings.");
  const wanted = place.search.trim().toLowerCase();
  const found = page.concepts.filter(({ concept, label }) => `${concept} ${label}`.toLowerCase().includes(wanted));
  const mark = (concept) => (fieldOf(concept).changed ? " (not saved)" : concept.saved ? " (set)" : "");
  const choices = found.map((row) => [row.concept, row.label + mark(row)]);
  return h("div", { class: "split bins" },
    h("div", { class: "column" },
      h("input", { type: "search", placeholder: "Search measurements", "aria-label": "Search", value: place.search, oninput: (event) => (place.search = event.target.value) }),
      select("Measurements", choices, chosen().concept, (name) => (place.chosen = name), { class: "list", size: 12 })),
    editor(chosen()));
}
