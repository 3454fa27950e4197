// The button that runs whatever the edits have outdated, and its progress.

import { button, counted, fill, h } from "./dom.js";
import { complain, get, post, say } from "./server.js";

export function watchRun(root, onFinished) {
  let timer;
  let wasRunning = false;

  function draw({ running, stages, done, failure }) {
    if (running) {
      const label = done < stages.length ? `Running ${stages[done]}, ${done + 1} of ${stages.length}` : "Finishing";
      fill(root, h("label", {}, label, h("progress", { max: stages.length + 1, value: done + 0.5 })));
      later(700);
    } else if (stages.length) {
      const title = `Out of date: ${stages.join(", ")}`;
      const start = button("Run now", () => ask(post), { class: "primary", title });
      fill(root, h("span", { title }, `${counted(stages.length, "stage")} out of date`), start);
    } else {
      fill(root, h("span", {}, "✓ Results are up to date"));
    }
    if (wasRunning && !running) {
      if (failure) complain(failure);
      else say("The run has finished.");
      onFinished();
    }
    wasRunning = running;
  }

  async function ask(method = get) {
    try {
      wasRunning ||= method === post;
      draw(await method("run"));
    } catch (error) {
      wasRunning = false;
      fill(root, h("span", { title: error.message }, "Cannot run"), button("Why?", () => complain(error.message)));
    }
  }

  function later(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(ask, milliseconds);
  }

  document.addEventListener("saved", () => later(1000));
  addEventListener("focus", () => later(0));
  ask();
}
