// The button that runs whatever the edits have outdated, and its progress.

import { button } from "./controls.js";
import { h, redraw } from "./dom.js";
import { get, inTurn, post, say } from "./server.js";

/** `obstacle` is why no run can start. The files can be edited all the same, so it is shown only on request. */
export const run = { running: false, stages: null, failure: null, obstacle: null, asksWhy: false };

export async function askAboutRun(method = get) {
  const wasRunning = run.running || method === post;
  try {
    Object.assign(run, { failure: null, obstacle: null }, await method("run"));
    if (wasRunning && !run.running && !run.failure) say("The run has finished. Results says what it changed.");
  } catch (error) {
    if (error.kind !== "offline") Object.assign(run, { running: false, stages: null, obstacle: error.message });
  }
  redraw();
}

export function runControl() {
  const { running, stages, done, obstacle } = run;
  // In turn, so that the run takes in whatever is still being saved.
  const start = button("Run now", () => inTurn(() => askAboutRun(post)), { class: "primary", title: `Out of date: ${stages?.join(", ")}` });
  if (running) {
    const label = done < stages.length ? `Running step ${done + 1} of ${stages.length}` : "Finishing";
    return h("label", { title: stages[done] }, label, h("progress", { max: stages.length + 1, value: done + 0.5 }));
  }
  if (!stages) return obstacle && [h("span", {}, "Cannot run"), button("Why?", () => (run.asksWhy = !run.asksWhy), { "aria-expanded": run.asksWhy })];
  return stages.length ? [h("span", {}, "Results are out of date"), start] : h("a", { href: "#results" }, "✓ Results are up to date");
}
