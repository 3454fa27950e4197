// Beside the pattern: its training figures, in the printed sheet's words, and its history.

import { button, table } from "./controls.js";
import { h } from "./dom.js";
import { capitalised, fixed, moved, percent, signature } from "./format.js";
import { term } from "./terms.js";

const three = (number) => fixed(number, 3);
const FIGURES = [
  ["auc", "AUC", three], ["sensitivity", "sensitivity", percent], ["specificity", "specificity", percent],
  ["f1", "F-score", three], ["g_mean", "G-mean", three],
];

export function figures({ history, risks, needed, counted }) {
  const [now, before] = [history.at(-1).figures, history.at(-2)?.figures ?? {}];
  const tile = ([name, label, format]) =>
    h("div", {},
      h("dt", {}, term(label, capitalised(label))),
      h("dd", { id: name }, format(now[name])),
      h("dd", { class: "soft small" }, moved(now[name], before[name], format)));
  return h("section", { class: "panel" },
    h("h2", {}, "On the ", term("training", `training ${counted}`)),
    h("dl", { class: "tiles" }, FIGURES.map(tile)),
    table(
      ["Ticks", term("estimated risk", "Estimated risk"), "Observed risk", "Observed among"],
      risks.map(([count, ...cells]) => [Number(count) >= needed ? `${count} (flagged)` : count, ...cells]),
      { class: "figures risks", id: "risks" }));
}

export function history({ history, can_undo }, edit) {
  const entry = ({ number, change, rule, figures, ...signed }) =>
    h("li", { key: number },
      h("span", {},
        h("strong", {}, `${number}. ${change}`),
        h("span", { class: "soft small" }, [rule, `G-mean ${three(figures.g_mean)}`, signature(signed)].filter(Boolean).join(" · "))),
      number < history.length && button("Go back", () => edit({ action: "restore", number }), { "aria-label": `Go back to version ${number}` }));
  return h("section", { class: "panel" },
    h("div", { class: "row titled" },
      h("h2", {}, "History"),
      button("Undo", () => edit({ action: "undo" }), { disabled: !can_undo }),
      button("Start again", () => edit({ action: "reset" }), { title: "From the checklist that the last run found in the data" })),
    h("ol", { class: "history" }, history.toReversed().map(entry)));
}
