// The Names page: what the hospital's unrecognised lab and drug names mean.

import { button, select } from "./controls.js";
import { h } from "./dom.js";
import { Field } from "./drafts.js";
import { counted, whole } from "./format.js";
import { Pause } from "./pauses.js";
import { get, say } from "./server.js";
import { kept } from "./session.js";
import { term } from "./terms.js";

const AT_A_TIME = 30;
const SHOWN = [["", "All names"], ["measurement", "Measurements"], ["drug", "Drugs"], ["uncertain", "Guessed by Tercet"], ["decided", "Decided"]];
const filters = kept("names", { show: "", search: "", most: AT_A_TIME });
const searchPause = new Pause(200);
let page, choices;

export async function load() {
  choices ??= await get("names/choices");
  return get("names", filters);
}

export const take = (answer) => (page = answer);
export const shows = (subject) => page.rows.some(({ name }) => JSON.stringify(name) === subject);
export const reveal = (subject) => Object.assign(filters, { show: "", search: JSON.parse(subject).at(-1) });

function filter(choice) {
  Object.assign(filters, { most: AT_A_TIME }, choice);
  searchPause.after(() => document.dispatchEvent(new Event("outdated")));
}

async function store(save, shown, meaning, sure) {
  const row = page.rows.find(({ id }) => id === shown.id) ?? shown;
  Object.assign(row, await save("names", { name: row.name, meaning: meaning.trim() || null, seen: row.decided, sure }));
  say(`Saved: ${row.label} is ${row.meaning || "undecided"}. Run the study to use it.`);
}

function decision(row) {
  const subject = JSON.stringify(row.name);
  const field = new Field(subject, row.meaning, { page: "names", subject, label: `the meaning of ${row.label}` });
  const commit = (sure = false) => field.send((save, text) => store(save, row, text, sure));
  const choose = (meaning) => {
    field.type(meaning);
    commit();
  };
  const typing = { oninput: (event) => field.type(event.target.value), onkeydown: (event) => event.key === "Enter" && commit() };
  return [
    h("div", { class: "row" }, row.suggestions.map((meaning) =>
      button(meaning, () => choose(meaning), { "aria-label": `${row.label} is ${meaning}`, "aria-pressed": meaning === row.meaning }))),
    h("div", { class: "row" },
      h("input", { ...field.input(`Meaning of ${row.label}`), list: `${row.kind}s`, placeholder: `Type a ${row.kind}`, ...typing }),
      button("Save", commit, { "aria-label": `Save the meaning of ${row.label}`, disabled: !field.changed }),
      button("Take back", () => choose(""), { "aria-label": `Take back the meaning of ${row.label}`, disabled: !row.decided })),
    field.remark(commit),
  ];
}

function state({ kind, guess, is_copy, decided, why }) {
  if (decided) return "✓ Decided";
  if (guess) return `Taken for ${guess}, by its ${why}.`;
  return is_copy ? "Probably a copy of a measurement that is read from another table." : `An unrecognised ${kind}${why ? `: ${why}` : ""}.`;
}

const values = ({ rows, unit, low, median, high, lacks_numbers }) =>
  h("div", {}, counted(rows, "row"), unit && ` in ${unit}`, median != null && h("div", { class: "soft small" }, `Median ${median}; most from ${low} to ${high}`),
    lacks_numbers && h("div", { class: "soft small" }, "No numbers, or too few to show"));

const nameRow = (row) =>
  h("tr", { key: row.id },
    h("th", { scope: "row" }, h("span", {}, row.label), h("span", { class: "soft small" }, state(row))),
    h("td", {}, row.units.map(values)),
    h("td", {}, decision(row)));

export const view = () =>
  h("div", { class: "reading names" },
    h("section", { class: "panel" },
      h("h2", {}, "Names that were not recognised for certain"),
      h("p", { class: "soft" }, "The most frequent come first. Press a suggestion to accept it, or type the right name. Values are from ",
        term("training", "training patients"), ", and “most” is the middle 80%. Your decisions are saved in the study, and used by its next ", term("run"), "."),
      h("div", { class: "row" },
        h("input", { type: "search", placeholder: "Search names", "aria-label": "Search", value: filters.search, oninput: (event) => filter({ search: event.target.value }) }),
        select("Names to show", SHOWN, filters.show, (show) => filter({ show }))),
      page.found > 0 && h("table", { class: "lined" },
        h("thead", {}, h("tr", {}, ["The hospital’s name", "Rows and values", "What it means"].map((text) => h("th", { scope: "col" }, text)))),
        h("tbody", {}, page.rows.map(nameRow))),
      h("div", { class: "row pager" },
        h("span", { class: "soft small" }, page.found ? `${whole(page.rows.length)} of ${counted(page.found, "name")}` : "There is no such name."),
        button("Show more", () => filter({ most: filters.most + AT_A_TIME }), { disabled: page.rows.length >= page.found }))),
    Object.entries(choices).map(([kind, meanings]) => h("datalist", { id: `${kind}s` }, meanings.map((value) => h("option", { value })))));
