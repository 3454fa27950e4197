// The review as this tab knows it, and the changes that it sends. Everything is keyed by triplet, never by row.

import { Field, unsaved } from "./drafts.js";
import { counted } from "./format.js";
import { Pause } from "./pauses.js";
import { change, complain, say } from "./server.js";
import { user } from "./session.js";

export const review = { decisions: new Map(), summary: null, canUndo: false };
/** By triplet, the answers that are on their way. */
const sending = new Map();
const notePause = new Pause(600);

export const nameOf = (row) => `${row.event} → ${row.label}`;
export const isSending = (id) => sending.has(id);

export function takeReview({ decisions, summary, can_undo }) {
  for (const entry of Object.entries(decisions)) review.decisions.set(...entry);
  Object.assign(review, { summary, canUndo: can_undo });
}

/** The answers that the screen shows. */
export function answersOf(id) {
  const { could_affect, matters } = sending.get(id) ?? review.decisions.get(id);
  return { could_affect, matters };
}

export function verdictText(id) {
  const { verdict, could_affect, matters } = review.decisions.get(id);
  if (isSending(id)) return "Saving…";
  if (verdict !== null) return verdict ? "✓ Accepted" : "✗ Rejected";
  return could_affect || matters ? "… Half done" : "";
}

export function answer(row, given) {
  const shown = answersOf(row.id);
  const answers = { ...shown, ...given };
  notePause.end();
  sending.set(row.id, answers);
  change(`the answer on ${nameOf(row)}`, async (save) => {
    try {
      // Since the key was pressed, only this tab's own changes can have reached `decisions`.
      const { could_affect, matters } = review.decisions.get(row.id);
      const seen = { could_affect, matters };
      takeReview(await save("triplets/answer", { tab: user.tab, triplet: row.id, answers: { ...seen, ...given }, seen }));
    } finally {
      if (sending.get(row.id) === answers) sending.delete(row.id);
    }
    say(`Saved: ${nameOf(row)}. ${verdictText(row.id)}`);
  });
}

export function answerEvent({ event }, answers) {
  notePause.end();
  change(`the answers on ${event}`, async (save) => {
    const saved = await save("triplets/answer-event", { tab: user.tab, event, answers });
    takeReview(saved);
    say(`Saved: ${counted(saved.answered, "unanswered triplet")} of ${event}. Earlier answers stand.`);
  });
}

/** `show(id)` goes to the triplet that the undo was about. */
export async function undo(show, sure = false) {
  notePause.end();
  const refusal = await change("the undo", async (save) => {
    if (!review.canUndo) return say("There is nothing to undo.");
    const saved = await save("triplets/undo", { tab: user.tab, sure });
    takeReview(saved);
    say(`Undone: ${counted(saved.undone, "triplet")}.${saved.left ? ` Left as changed elsewhere: ${saved.left}.` : ""}`);
    show(saved.triplet);
  });
  if (refusal?.kind === "doubt") complain("the undo", `Not undone. ${refusal.message}`, { action: ["Skip this step", () => undo(show, true)] });
}

const fieldAbout = (about) => new Field(about.subject, review.decisions.get(about.subject).note, about);
export const noteOf = (row) => fieldAbout({ page: "triplets", subject: row.id, label: `the note on ${nameOf(row)}` });

export function saveNote({ about }) {
  fieldAbout(about).send(async (save, note, seen) => {
    takeReview(await save("triplets/note", { tab: user.tab, triplet: about.subject, note, seen }));
    say("Saved the note.");
  });
}

export function typeNote(field, text) {
  field.type(text);
  notePause.after(() => saveNote(field), field.id);
}

/** Send the notes that a reload, a missing name or a stopped server has kept back. */
export function resumeNotes() {
  const waiting = unsaved().filter(({ about }) => about.page === "triplets" && review.decisions.has(about.subject));
  for (const { about } of waiting) if (!fieldAbout(about).refusal) saveNote({ about });
}
