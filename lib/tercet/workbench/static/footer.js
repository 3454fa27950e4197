// The foot of the page: what went wrong, what is not saved, and what was saved last.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { discard, isSending, unsaved } from "./drafts.js";
import { run } from "./run.js";
import { status } from "./server.js";

const STOPPED = "The workbench has stopped, so nothing can be saved. Copy anything that is marked as not saved, and have it started again with “tercet review”.";
const MOST_LISTED = 3;

const problem = (key, text, ...buttons) => h("div", { key, class: "problem" }, h("span", { role: "alert" }, text), buttons);

/** Drafts that the page does not show just now, so that none is forgotten. */
function elsewhere(shows, reveal) {
  const hidden = unsaved().filter(({ id, about }) => !isSending(id) && !shows(about));
  return hidden.slice(0, MOST_LISTED).map(({ id, text, about }) =>
    h("div", { key: id, class: "remark doubt" },
      h("span", {}, `Not saved: ${about.label}, “${text.replaceAll("\n", "; ")}”`),
      button("Show", () => reveal(about), { "aria-label": `Show ${about.label}` }),
      button("Discard", () => discard(id), { "aria-label": `Discard ${about.label}` })));
}

function savedState() {
  if (status.changes) return "Saving…";
  return unsaved().length || status.problems.size ? "Some changes are not saved" : "All changes are saved";
}

/** An earlier success must not be read as the answer to a change that was refused. */
const lastWords = () => (unsaved().length && status.said.startsWith("Saved") ? "" : status.said);

export const footer = (shows, reveal) =>
  h("footer", {},
    status.offline && problem("offline", STOPPED),
    run.failure && problem("failure", `The last run did not finish. ${run.failure}`),
    run.asksWhy && run.obstacle && problem("obstacle", run.obstacle),
    [...status.problems].map(([subject, { text, action }]) =>
      problem(subject, text, action && button(...action), button("Dismiss", () => status.problems.delete(subject)))),
    elsewhere(shows, reveal),
    h("div", { class: "line" }, h("span", { role: "status" }, lastWords()), h("span", { id: "saved" }, savedState())));
