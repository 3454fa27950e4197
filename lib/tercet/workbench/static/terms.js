// The field's terms, each explained where it appears.

import { h } from "./dom.js";

const TERMS = {
  triplet: "A measurement, then a drug or procedure, then the same measurement again. All such sequences of one event and one measurement are reviewed together.",
  event: "A drug that was ordered or given, or a procedure.",
  effect: "How far the measurement moved after the event, beyond what the patient’s earlier values and other treatment predicted. It comes from routine records, and proves no cause.",
  "effect score": "The effect divided by its uncertainty. Chance seldom gives more than 2 or less than −2.",
  MI: "Mutual information: how much the measurement’s change after the event says about the outcome. 0 is nothing.",
  FDR: "The false-discovery rate: the share of findings this strong that chance alone would give. Under 0.05 is the usual bar.",
  instance: "One occurrence of the sequence: a reading, the event, and the next reading, in one patient.",
  bin: "A range of a measurement, such as low, normal or high. Edges divide the bins.",
  precision: "The share of the triplets at the top of the ranking that were accepted.",
  training: "The patients that the study learns from. The others are test patients, who are kept aside so that they can give an honest figure at the end.",
  cohort: "The patients whom the study is about.",
  outcome: "What the study predicts.",
  run: "The computation that takes your changes into the results. You can go on working while it goes.",
  AUC: "The chance that a patient with the outcome scores higher than one without. 0.5 is guessing, and 1 is perfect.",
  sensitivity: "The share of those with the outcome who are flagged.",
  specificity: "The share of those without the outcome who are not flagged.",
  "F-score": "A blend of sensitivity and of how often a flag is right, from 0 to 1.",
  "G-mean": "The square root of sensitivity times specificity. It is high only if both are.",
  "positive predictive value": "The share of alerts that were true.",
  "matching ratio": "The share of the conditions that a patient must meet to be flagged.",
  "estimated risk": "The observed risks smoothed into a steady rise, because few patients have the highest counts. Predictions use it.",
  incident: "One patient during one period, such as a day, on which the rules may raise an alert.",
  level: "From 1, normal, to 8, an emergency. From 4 up, a rule raises an alert.",
};
const idOf = (name) => `term-${name.replaceAll(" ", "-")}`;

/** The word as it stands in a sentence. Pressing it, by any means, shows what it means. */
export const term = (name, text = name) => h("button", { type: "button", class: "term", popovertarget: idOf(name), title: TERMS[name] }, text);

export const explanations = () =>
  Object.entries(TERMS).map(([name, meaning]) => h("p", { id: idOf(name), popover: "auto", role: "note" }, h("strong", {}, name), `: ${meaning}`));
