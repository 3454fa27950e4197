// The Bins page: a concept's histogram, with edges to move and save.

import { button, counted, fill, h, signature } from "./dom.js";
import { brief, histogram } from "./histogram.js";
import { Refusal, act, get, save, say } from "./server.js";

const ORIGINS = {
  edges: "a clinician’s or the dictionary’s edges.",
  normal: "the dictionary’s normal range, with both ends counted as normal.",
  sd: "edges fitted from the mean and standard deviation.",
  sax: "edges fitted by SAX.",
  td4c: "edges fitted by TD4C.",
};
const standing = (concept) => concept.saved?.edges ?? concept.edges;

export function open() {
  // Unsaved edges outlive a reload, each with the revision that it was made from.
  const drafts = new Map(JSON.parse(sessionStorage.getItem("bin drafts")));
  let concepts = [];
  let chosen = sessionStorage.getItem("bin concept");

  const search = h("input", { type: "search", placeholder: "Search concepts", "aria-label": "Search", oninput: drawList });
  const list = h("select", { class: "list", size: 12, "aria-label": "Concepts", onchange: () => choose(list.value) });
  const editor = h("section", { class: "panel" });
  const root = h("div", { class: "split bins" }, h("div", { class: "column" }, search, list), editor);

  async function load() {
    ({ concepts } = await get("bins"));
    if (!concepts.length) return fill(editor, h("p", {}, "No concept has more than 10 training readings."));
    choose(concepts.some(({ concept }) => concept === chosen) ? chosen : concepts[0].concept);
    drawList();
  }

  function choose(name) {
    sessionStorage.setItem("bin concept", (chosen = name));
    draw();
  }

  function drawList() {
    const wanted = search.value.trim().toLowerCase();
    const found = concepts.filter(({ concept, label }) => `${concept} ${label}`.toLowerCase().includes(wanted));
    const mark = ({ concept, saved }) => (drafts.has(concept) ? " (not saved)" : saved ? " (set)" : "");
    fill(list, found.map((row) => h("option", { value: row.concept, selected: row.concept === chosen }, row.label + mark(row))));
  }

  function setDraft(concept, edges) {
    if (edges && String(edges) !== String(standing(concept))) {
      drafts.set(concept.concept, { edges, seen: drafts.get(concept.concept)?.seen ?? concept.seen });
    } else drafts.delete(concept.concept);
    sessionStorage.setItem("bin drafts", JSON.stringify([...drafts]));
    drawList();
  }

  const store = (concept, edges) =>
    act(async () => {
      if (edges?.some((edge) => !Number.isFinite(edge))) throw new Refusal("Not saved. Every edge needs a number.");
      const seen = drafts.get(concept.concept)?.seen ?? concept.seen;
      Object.assign(concept, await save("bins", { concept: concept.concept, edges, seen }));
      setDraft(concept, null);
      draw();
      say(`Saved the edges of ${concept.label}. Run the study to count the triplets with them.`);
    }, () => {
      setDraft(concept, null);
      return load();
    });

  function draw() {
    const concept = concepts.find((row) => row.concept === chosen);
    const edges = [...(drafts.get(chosen)?.edges ?? standing(concept))];
    const chart = h("div");
    const actions = h("div", { class: "row" });
    const redraw = (next) => {
      setDraft(concept, next);
      draw();
    };
    const drawActions = () => fill(actions,
      button("Save edges", () => store(concept, edges), { class: "primary", disabled: !drafts.has(chosen) }),
      button("Discard changes", () => redraw(null), { disabled: !drafts.has(chosen) }),
      concept.saved && button("Back to the default", () => store(concept, null)));
    const changed = () => {
      setDraft(concept, edges);
      drawActions();
    };
    const drawChart = () => fill(chart, histogram(concept, edges, () => {
      inputs.forEach((input, index) => (input.value = edges[index]));
      changed();
    }));
    const inputs = edges.map((edge, index) => h("input", {
      type: "number", step: "any", value: edge, "aria-label": `Edge ${index + 1}`, "data-key": `edge ${index}`,
      oninput: (event) => {
        edges[index] = event.target.valueAsNumber;
        changed();
        if (edges.every((value, n) => Number.isFinite(value) && (!n || value > edges[n - 1]))) drawChart();
      },
    }));
    const add = () => {
      const ends = [Math.min(concept.histogram_edges[0], ...edges), ...edges, Math.max(concept.histogram_edges.at(-1), ...edges)];
      const widths = ends.slice(1).map((end, bin) => end - ends[bin]);
      const widest = widths.indexOf(Math.max(...widths));
      redraw(edges.toSpliced(widest, 0, Number(brief(ends[widest] + widths[widest] / 2))));
    };
    const remove = (index) => button("×", () => redraw(edges.toSpliced(index, 1)), {
      "aria-label": `Remove edge ${index + 1}`, disabled: edges.length === 1, "data-key": "remove",
    });
    const origin = concept.saved ? `Saved edges: ${signature(concept.saved) || "unsigned"}.` : `In the last run: ${ORIGINS[concept.origin]}`;
    drawChart();
    drawActions();
    fill(editor,
      h("h2", {}, concept.label),
      h("p", { class: "soft", id: "origin" }, `${counted(concept.readings, "training reading")}. ${origin}`),
      chart,
      h("div", { class: "row edges" }, inputs.map((input, index) => h("span", {}, input, remove(index))), button("Add an edge", add)),
      actions,
      h("p", { class: "soft small" },
        "Drag an edge, move it with the arrow keys, or type it. A value on a saved edge is in the upper bin. ",
        "A triplet counts a change only where a reading crosses an edge. Percentages are approximate."));
  }

  return { root, load };
}
