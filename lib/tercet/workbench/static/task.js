// The Task page: what is predicted, when and for whom, and how many patients that leaves.

import { meter, table } from "./controls.js";
import { h } from "./dom.js";
import { capitalised, percent, whole } from "./format.js";
import { get } from "./server.js";
import { term } from "./terms.js";

let task;

export const load = () => get("task");
export const take = (answer) => (task = answer);

export const inWords = ({ description, outcome, when, cohort, hindsight }) => [
  description && h("p", {}, description),
  h("dl", { class: "words" },
    h("dt", {}, "It predicts"), h("dd", {}, capitalised(outcome)),
    h("dt", {}, "When"), h("dd", {}, when),
    h("dt", {}, "For whom"), h("dd", {}, cohort.join("; ") || "Every stay"),
    hindsight.length > 0 && [h("dt", {}, "And, with hindsight"), h("dd", {}, hindsight.join("; "))]),
];

function counts({ patients, predictions, with_outcome, unknown }) {
  const tile = (label, number, remark) => h("div", {}, h("dt", {}, label), h("dd", {}, whole(number)), h("dd", { class: "soft small" }, remark));
  return h("section", { class: "panel" },
    h("h2", {}, "Among the ", term("training", "training patients")),
    h("dl", { class: "tiles", id: "counts" },
      tile("Patients", patients), tile("Predictions", predictions),
      tile(["With the ", term("outcome")], with_outcome, predictions > unknown && `${percent(with_outcome / (predictions - unknown), 1)} of those known`),
      tile("Outcome not known", unknown)));
}

function attrition(steps) {
  const ofTraining = steps.every((step) => step.training_stays != null);
  const stays = steps.map((step) => (ofTraining ? step.training_stays : step.stays));
  const rows = steps.map((step, at) => [
    step.rule, at ? whole(stays[at - 1] - stays[at]) : "", [whole(stays[at]), meter(stays[at] / stays[0])],
    ...(ofTraining ? [step.training_rows == null ? "–" : whole(step.training_rows)] : []),
  ]);
  return h("section", { class: "panel" },
    h("h2", {}, "How the ", term("cohort"), " was chosen"),
    h("p", { class: "soft" }, `Each rule applies to what the one above has left. The counts are of ${ofTraining ? "training" : "all"} patients.`),
    table(["Rule", "Stays left out", "Stays that remain", ...(ofTraining ? ["Predictions"] : [])], rows, { class: "figures", id: "attrition" }));
}

export const view = () =>
  h("div", { class: "reading" },
    h("section", { class: "panel" }, h("h2", {}, "The task"), inWords(task.words)),
    task.counts ? counts(task.counts) : h("p", {}, "Counts appear once the study has run."),
    task.attrition.length > 0 && attrition(task.attrition));
