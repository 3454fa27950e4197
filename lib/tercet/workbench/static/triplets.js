// The Triplets page: a ranked list that is answered from the keyboard.

import { button, counted, fill, fixed, h, select, whole } from "./dom.js";
import { act, get, save, say } from "./server.js";
import { card, miniature, totals, verdictText } from "./triplet_card.js";

const PAGE_ROWS = 50;
const ANSWERS = {
  y: { could_affect: true, matters: true },
  m: { could_affect: true, matters: false },
  n: { could_affect: false, matters: null },
};
const KEYS = [
  ["↑ ↓", "move"], ["Y", "yes to both"], ["M", "does not matter"], ["N", "could not affect"],
  ["Shift", "whole event"], ["C", "clear"], ["U", "undo"], ["/", "search"],
];
const nameOf = ({ event, concept }) => JSON.stringify([event, concept]);

export function open() {
  const view = { by: "effect", group: "", show: "", search: "", start: 0, at: 0, ...JSON.parse(sessionStorage.getItem("triplets")) };
  const undoable = [];
  const revisions = new Map();
  let page, typing;

  const search = h("input", {
    type: "search", placeholder: "Search events and concepts", "aria-label": "Search", maxlength: 200, value: view.search,
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(() => filter({ search: search.value }), 120);
    },
    onkeydown: (event) => ["Enter", "ArrowDown"].includes(event.key) && list.focus(),
  });
  const filters = h("div", { class: "row" });
  const list = h("div", { class: "list", role: "listbox", "aria-label": "Triplets", tabindex: 0 });
  const heading = h("div", { class: "triplet heading", "aria-hidden": true });
  const pager = h("div", { class: "row pager" });
  const detail = h("section", { class: "panel", id: "triplet", "aria-label": "The chosen triplet" });
  const summary = h("section", { class: "panel" });
  const keys = h("p", { class: "keys" }, KEYS.map(([key, does]) => h("span", {}, h("kbd", {}, key), ` ${does}`)));
  const root = h("div", { class: "split triplets" },
    h("div", { class: "column" }, h("div", { class: "row" }, search, filters), heading, list, pager, keys),
    h("div", { class: "side" }, detail, summary));

  const current = () => page?.rows[view.at];
  const run = (work) => act(work, load);

  async function load() {
    const first = !page;
    const { at, ...query } = view;
    page = await get("triplets", query);
    view.start = page.start;
    view.at = Math.max(0, Math.min(at, page.rows.length - 1));
    draw();
    if (first) list.focus({ preventScroll: true });
  }

  const filter = (choice) => run(() => Object.assign(view, choice, { start: 0, at: 0 }) && load());

  function item(row, place) {
    const choose = () => run(() => move(place - view.at));
    return h("div", { class: "triplet", role: "option", id: `row-${place}`, "aria-selected": place === view.at, onclick: choose },
      h("span", { class: "soft" }, whole(row[`${view.by}_rank`])),
      h("span", { title: row.event }, row.event),
      h("span", { title: row.label }, row.label),
      miniature(row),
      h("span", { class: "score" }, view.by === "mi" ? fixed(row.mi_score, 3) : fixed(row.effect_score, 1)),
      h("span", { class: `verdict ${row.decision.verdict}` }, verdictText(row.decision)));
  }

  function draw() {
    const row = current();
    sessionStorage.setItem("triplets", JSON.stringify(view));
    fill(filters,
      select("Ranking", [["effect", "By effect score"], ["mi", "By MI"]], view.by, (by) => filter({ by })),
      select("Events", [["", "All events"], ...page.groups.map((group) => [group, `Only ${group}`])], view.group, (group) => filter({ group })),
      select("Answers", [["", "Any answer"], ["open", "Undecided"], ["accepted", "Accepted"], ["rejected", "Rejected"]], view.show, (show) => filter({ show })));
    fill(heading, ["#", "Event", "Concept", "↓\u2003=\u2003↑", view.by === "mi" ? "MI" : "Effect", "Review"].map((text) => h("span", {}, text)));
    fill(list, page.rows.map(item));
    list.setAttribute("aria-activedescendant", row ? `row-${view.at}` : "");
    keepInView(list.children[view.at]);
    const turn = (step) => () => run(() => Object.assign(view, { start: view.start + step * PAGE_ROWS, at: 0 }) && load());
    fill(pager,
      h("span", { class: "soft small" }, page.found ? `${whole(view.start + 1)} to ${whole(view.start + page.rows.length)} of ${whole(page.found)}` : "No triplet matches."),
      button("Undo", () => run(undo), { disabled: !undoable.length }),
      button("Previous", turn(-1), { disabled: !view.start }),
      button("Next", turn(1), { disabled: view.start + PAGE_ROWS >= page.found }));
    fill(detail, row
      ? card(row, (answers) => run(() => answer(row, answers)), (answers) => run(() => answerEvent(row, answers)), () => run(() => saveNote(row)))
      : h("p", { class: "soft" }, page.summary.triplets ? "No triplet matches." : "The last run kept no triplet. Its report says why."));
    fill(summary, totals(page.summary, view.by));
  }

  /** Scrolls the list alone: on a tablet the page itself may have been scrolled to the questions. */
  function keepInView(option) {
    if (!option) return;
    const lowest = option.offsetTop + option.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(option.offsetTop, Math.max(list.scrollTop, lowest));
  }

  async function move(step) {
    const at = view.at + step;
    if (at < 0 && view.start) Object.assign(view, { start: view.start - PAGE_ROWS, at: PAGE_ROWS - 1 });
    else if (at >= page.rows.length && view.start + PAGE_ROWS < page.found) {
      // Under a filter on answers, the rows just answered have left the list, and those after them have moved up.
      const stays = { "": () => true, open: (v) => v === null, accepted: (v) => v, rejected: (v) => v === false }[view.show];
      const kept = page.rows.filter((row) => stays(row.decision.verdict)).length;
      Object.assign(view, kept < PAGE_ROWS ? { at: kept } : { start: view.start + PAGE_ROWS, at: 0 });
    } else {
      view.at = Math.max(0, Math.min(at, page.rows.length - 1));
      return draw();
    }
    await load();
  }

  function take(saved) {
    const decisions = new Map(saved.decisions.map((decision) => [nameOf(decision), decision]));
    for (const [name, { seen }] of decisions) revisions.set(name, seen);
    for (const row of page.rows) row.decision = decisions.get(nameOf(row)) ?? row.decision;
    page.summary = saved.summary;
  }

  async function answer(row, answers) {
    const saved = await save("triplets/decide", { changes: [{ ...row.decision, ...answers }] });
    undoable.push(saved.before);
    take(saved);
    draw();
    say(`Saved: ${row.event} → ${row.label}. ${verdictText(saved.decisions[0])}`);
  }

  /** Draws nothing: that would take the cursor from the note, or a button from under a click. */
  async function saveNote(row) {
    if (row.draft === undefined || row.draft.trim() === row.decision.note) return;
    const saved = await save("triplets/decide", { changes: [{ ...row.decision, note: row.draft }] });
    undoable.push(saved.before);
    take(saved);
    say("Saved the note.");
  }

  async function answerEvent({ event }, { could_affect, matters }) {
    const saved = await save("triplets/decide-event", { event, could_affect, matters });
    if (saved.before.length) undoable.push(saved.before);
    take(saved);
    draw();
    say(`Saved: ${counted(saved.decisions.length, "unanswered triplet")} of ${event}. Earlier answers stand.`);
  }

  async function undo() {
    if (!undoable.length) return say("There is nothing to undo.");
    // Only this tab's own last revision may be undone, not what another tab has saved since.
    const changes = undoable.pop().map((decision) =>
      ({ ...decision, signed: [decision.who, decision.when], seen: revisions.get(nameOf(decision)) }));
    const saved = await save("triplets/decide", { changes });
    const place = page.rows.findIndex((row) => nameOf(row) === nameOf(changes[0]));
    if (place >= 0) view.at = place;
    for (const row of page.rows) delete row.draft;
    take(saved);
    draw();
    say(`Undone: ${counted(changes.length, "triplet")} of ${changes[0].event}.`);
  }

  function command(key, shift) {
    const steps = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
    if (key in steps) return () => move(steps[key]);
    if (key === "u") return undo;
    if (key === "c") return () => answer(current(), { could_affect: null, matters: null });
    if (!(key in ANSWERS)) return null;
    return async () => {
      await (shift ? answerEvent : answer)(current(), ANSWERS[key]);
      await move(1);
    };
  }

  document.addEventListener("keydown", (event) => {
    if (!root.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return list.focus();
    if (event.target.matches("input, select")) return;
    const work = command(event.key.toLowerCase(), event.shiftKey);
    if (work || event.key === "/") event.preventDefault();
    if (event.key === "/") search.select();
    // A key held down moves, but does not answer one triplet after another.
    else if (work && !(event.repeat && /^[ymncu]$/i.test(event.key))) run(() => current() && work());
  });

  return { root, load };
}
