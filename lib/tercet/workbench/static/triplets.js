// The Triplets page: a ranked list that is answered from the keyboard.

import { button, select, side } from "./controls.js";
import { miniature } from "./curve.js";
import { h, redraw } from "./dom.js";
import { afterNumber, capitalised, fixed, signed, whole } from "./format.js";
import { Pause } from "./pauses.js";
import { answer, answerEvents, resumeNotes, review, takeReview, undo, verdictText } from "./review.js";
import { complain, get, inTurn, status } from "./server.js";
import { kept, user } from "./session.js";
import { term } from "./terms.js";
import { card, totals } from "./triplet_card.js";

const ANSWERS = {
  y: { could_affect: true, matters: true },
  m: { could_affect: true, matters: false },
  n: { could_affect: false, matters: null },
};
const STEPS = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
const KEYS = [
  ["↑ ↓", "move"], ["Y", "yes to both"], ["M", "does not matter"], ["N", "could not affect"],
  ["Shift", "whole event"], ["C", "clear"], ["U", "undo"], ["/", "search"],
];
const RANKINGS = [["question", "By effect, grouped"], ["effect", "By effect, singly"], ["mi", "By MI"]];
const GROUP_WORDS = { prescriptions: "drugs" };
const filters = kept("triplet filters", { by: "question", group: "", show: "", event: "", concept: "" });
/** The page's first triplet, the chosen one, and those that stay listed although they have been answered. */
const place = kept("triplet place", { first: "", chosen: "", keep: [] });
const searchPause = new Pause(120);
/** A row has one or more triplets, and the first one's id. `chosen` is the row on the card. It stays there even if a run takes it off the list. */
let page, chosen, scrolledTo;
/** While other rows are on their way, the keys that are meant for them. */
let waitingKeys = null;
let turning = 0;

const list = () => document.getElementById("list");
const ask = (where) => get("triplets", { ...filters, ...where, tab: user.tab });

const holds = (id) => (row) => row?.triplets.some((triplet) => triplet.id === id);

/** The card stays on the triplet that it shows, if the row has it. */
function choose(row) {
  chosen = row;
  if (!holds(place.chosen)(row)) place.chosen = row?.id ?? "";
}

function show(answered) {
  page = answered;
  takeReview(page);
  Object.assign(place, { first: page.start ? page.rows[0].id : "", keep: filters.show ? page.rows.map(({ id }) => id) : [] });
}

export const load = () => ask(place);
export const shows = (subject) => subject === place.chosen;
export const resume = resumeNotes;

export function take(answered) {
  show(answered);
  choose([...page.rows, chosen].find(holds(place.chosen)) ?? page.rows[0]);
}

export function reveal(id) {
  Object.assign(filters, { by: "question", group: "", show: "", event: "", concept: "" });
  place.chosen = id;
}

/** Show other rows, and `pick` one of them. `where` is asked in turn, so that it starts from the rows shown by then. */
async function turn(where, pick = (rows) => rows[0]) {
  waitingKeys ??= [];
  turning += 1;
  await inTurn(async () => {
    try {
      show(await ask(where()));
      choose(pick(page.rows));
      status.problems.delete("the list");
    } catch (error) {
      waitingKeys = [];
      if (error.kind !== "offline") complain("the list", error.message);
    }
    if ((turning -= 1)) return;
    const keys = waitingKeys;
    waitingKeys = null;
    keys.forEach(obey);
  });
}

const hasNext = () => page.start + page.rows.length < page.found;
const next = () => turn(() => (hasNext() ? { after: page.rows.at(-1).id } : place));

function previous(pick) {
  let first;
  turn(() => ({ before: (first = page.rows[0]?.id ?? "") }), (rows) => pick(rows, first));
}

function filter(choice) {
  Object.assign(filters, choice);
  turn(() => ({}));
}

function move(step) {
  const at = page.rows.indexOf(chosen) + step;
  if (at >= page.rows.length && hasNext()) next();
  else if (at < 0 && page.start) previous((rows, first) => rows[rows.findIndex(({ id }) => id === first) - 1] ?? rows.at(-1));
  else choose(page.rows[at] ?? chosen);
}

function goTo(id) {
  const pick = (rows) => {
    place.chosen = id;
    return rows.find(holds(id)) ?? rows[0];
  };
  if (page.rows.some(holds(id))) choose(pick(page.rows));
  else turn(() => ({ chosen: id, keep: [id] }), pick);
}

function obey({ key, shift }) {
  if (waitingKeys) waitingKeys.push({ key, shift });
  else if (key === "u") undo(goTo);
  else if (!chosen) return;
  else if (key in STEPS) move(STEPS[key]);
  else if (key === "c") answer(chosen.triplets, { could_affect: null, matters: null });
  else {
    (shift ? answerEvents : answer)(chosen.triplets, ANSWERS[key]);
    if (user.name && !status.offline) move(1);
  }
}

document.addEventListener("keydown", (event) => {
  if (!list() || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "escape") return list().focus();
  if (event.target.matches("input, select") || !(key in STEPS || key in ANSWERS || ["c", "u", "/"].includes(key))) return;
  event.preventDefault();
  if (key === "/") document.getElementById("search-event").select();
  // A key held down moves, but does not answer one triplet after another.
  else if (!event.repeat || (key in STEPS && !waitingKeys)) obey({ key, shift: event.shiftKey });
  redraw();
});

function search(name, label) {
  const oninput = (event) => {
    filters[name] = event.target.value;
    searchPause.after(() => filter({}));
  };
  const onkeydown = (event) => {
    if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    searchPause.end();
    list().focus();
  };
  return h("input", { id: `search-${name}`, type: "search", placeholder: label, "aria-label": `Search by ${label.toLowerCase()}`, maxlength: 200, value: filters[name], oninput, onkeydown });
}

const controls = () =>
  h("div", { class: "row filters" },
    search("event", "Drug or procedure"), search("concept", "Measurement"),
    select("Ranking", RANKINGS, filters.by, (by) => filter({ by })),
    select("Events", [["", "All events"], ...page.groups.map((group) => [group, `Only ${GROUP_WORDS[group] ?? group}`])], filters.group, (group) => filter({ group })),
    select("Answers", [["", "Any answer"], ["open", "Undecided"], ["accepted", "Accepted"], ["rejected", "Rejected"]], filters.show, (show) => filter({ show })));

function score({ mi_score, finding, effect, unit }) {
  if (page.by === "mi") return fixed(mi_score, 3);
  return ["raises", "lowers"].includes(finding) ? [signed(effect), h("span", { class: "soft small" }, ` ${afterNumber(unit)}`)] : h("span", { class: "soft small" }, finding ?? "–");
}

function item(row, at) {
  const [first, verdict] = [row.triplets[0], verdictText(row.triplets)];
  return h("div", { key: row.id, class: "triplet", role: "option", id: `row-${at}`, "aria-selected": row === chosen, onclick: () => choose(row) },
    h("span", { class: "soft" }, whole(row.rank)),
    h("span", { title: row.events }, row.events),
    // The figure and the picture are the first triplet's, so its concept is named and not the group.
    h("span", { title: row.concepts }, capitalised(first.label), row.concepts !== first.label && h("span", { class: "soft small" }, " and related")),
    miniature(first.curve),
    h("span", {}, score(first)),
    h("span", { class: verdict.startsWith("✓") ? "verdict accepted" : "verdict" }, verdict));
}

const pager = () =>
  h("div", { class: "row pager" },
    h("span", { class: "soft small" }, page.found ? `${whole(page.start + 1)} to ${whole(page.start + page.rows.length)} of ${whole(page.found)} ` : "No ", page.by === "question" && "questions on ", term("triplet", "triplets")),
    button("Undo", () => undo(goTo), { disabled: !review.canUndo && !status.changes }),
    button("Previous", () => previous((rows) => rows[0]), { disabled: !page.start, repeats: true }),
    button("Next", next, { disabled: !hasNext(), repeats: true }));

export function view() {
  const at = page.rows.indexOf(chosen);
  const shown = chosen?.triplets.find(({ id }) => id === place.chosen) ?? chosen?.triplets[0];
  const headings = ["#", term("event", "Event"), "Measurement", "", page.by === "mi" ? term("MI") : term("effect", "Effect"), "Review"];
  const takeKeys = (element) => document.activeElement.matches("input") || element.focus({ preventScroll: true });
  const nothing = review.summary.triplets ? "No triplet matches." : "The last run kept no triplet.";
  return h("div", { class: "split triplets" },
    h("div", { class: "column" },
      controls(),
      page.by === "mi" && !page.mi_is_clear && h("p", { class: "remark doubt" }, "No triplet differs clearly by outcome, so this order may be chance."),
      h("div", { class: "triplet heading" }, headings.map((text) => h("span", {}, text))),
      h("div", { id: "list", class: "list", role: "listbox", "aria-label": "Triplets", tabindex: 0, "aria-activedescendant": at < 0 ? null : `row-${at}`, onnew: takeKeys }, page.rows.map(item)),
      pager(),
      h("p", { class: "keys" }, KEYS.map(([key, does]) => h("span", {}, h("kbd", {}, key), ` ${does}`)))),
    side("The chosen triplet and the totals",
      h("section", { class: "panel", id: "triplet" }, chosen ? card(chosen, shown, at >= 0, ({ id }) => (place.chosen = id)) : h("p", { class: "soft" }, nothing)),
      h("section", { class: "panel" }, totals(review.summary, page.by))));
}

/** Scrolls the list alone: on a tablet the page itself may have been scrolled to the questions. */
export function drawn() {
  const option = list()?.querySelector("[aria-selected=true]");
  if (!option || option === scrolledTo) return;
  scrolledTo = option;
  const lowest = option.offsetTop + option.offsetHeight - list().clientHeight;
  list().scrollTop = Math.min(option.offsetTop, Math.max(list().scrollTop, lowest));
}
