// The Results page: what each run changed, and the step of evaluating.

import { button, table } from "./controls.js";
import { h } from "./dom.js";
import { unsaved } from "./drafts.js";
import { counted, signature, time, whole } from "./format.js";
import { askAboutRun, run } from "./run.js";
import { change, get } from "./server.js";
import { term } from "./terms.js";

const MOST_LISTED = 12;
let results;
let confirming = false;

export const load = () => get("results");
export const take = (answer) => (results = answer);

function listed(entries) {
  const more = entries.length - MOST_LISTED;
  return entries.length ? [entries.slice(0, MOST_LISTED).map((entry) => h("div", {}, entry)), more > 0 && `and ${whole(more)} more`] : "–";
}

function changes({ first, changes }) {
  if (!changes.length) return h("p", {}, "It changed nothing that is shown before the evaluation.");
  if (first) return table(["", "Found"], changes.map(({ name, now }) => [name, listed(now)]), { class: "lined" });
  return table(["", "Before", "Now"], changes.map(({ name, before, now }) => [name, listed(before), listed(now)]), { class: "lined" });
}

function summaries() {
  const [last, ...earlier] = results.runs;
  return h("section", { class: "panel", id: "changes" },
    h("h2", {}, last?.first ? "What the last run found" : "What the last run changed"),
    last ? [h("p", { class: "soft" }, `It finished on ${time(last.when)}.`), changes(last)] : h("p", {}, "The study has not run yet."),
    earlier.map((summary) => h("details", { key: summary.when }, h("summary", {}, `The run of ${time(summary.when)}`), changes(summary))));
}

function evaluate() {
  confirming = false;
  change("the evaluation", async (save) => {
    results = await save("results/evaluate");
    await askAboutRun();
  });
}

function evaluation() {
  const { evaluations, can_open } = results;
  const current = can_open && run.stages?.length === 0;
  return h("section", { class: "panel" },
    h("h2", {}, "The report"),
    h("p", {}, "The report shows how well the study does on the ", term("training", "test patients"), ". Any change that is made after ",
      "seeing it is fitted to those patients, and makes their figures too good. So evaluate once, at the end."),
    h("div", { class: "row" },
      can_open && h("a", { class: "button primary", href: "api/results/report", target: "_blank" }, "Open the report"),
      !current && button("Evaluate…", () => (confirming = true), { disabled: run.running, "aria-expanded": confirming }),
      run.running && h("span", { class: "soft" }, "A run is going.")),
    confirming && h("div", { class: "remark doubt" },
      h("span", { role: "alert" }, "This will be recorded with your name and the time.",
        unsaved().length > 0 && ` It leaves out ${counted(unsaved().length, "unsaved change")}.`),
      button("Evaluate and record it", evaluate), button("Not yet", () => (confirming = false))),
    evaluations.length > 0 && table(["Evaluated by", "As things stood"], evaluations.map((row) => [signature(row), row.what]), { class: "lined", id: "evaluations" }));
}

export const view = () => h("div", { class: "reading" }, summaries(), evaluation());
