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

export const nameOf = ({ event, label }) => `${event} → ${label}`;

export function takeReview({ decisions, summary, can_undo }) {
  for (const entry of Object.entries(decisions)) review.decisions.set(...entry);
  Object.assign(review, { summary, canUndo: can_undo });
}

const savedAnswers = ({ id }) => {
  const { could_affect, matters } = review.decisions.get(id);
  return { could_affect, matters };
};

/** What all these triplets have in common on the screen. A question on which they differ has no answer. */
export function answersOf(triplets) {
  const each = triplets.map((triplet) => ({ ...savedAnswers(triplet), ...sending.get(triplet.id) }));
  const common = (name) => (each.every((answers) => answers[name] === each[0][name]) ? each[0][name] : null);
  return { could_affect: common("could_affect"), matters: common("matters") };
}

export function verdictText(triplets) {
  if (triplets.some(({ id }) => sending.has(id))) return "Saving…";
  const texts = new Set(triplets.map(({ id }) => {
    const { verdict, could_affect, matters } = review.decisions.get(id);
    if (verdict !== null) return verdict ? "✓ Accepted" : "✗ Rejected";
    return could_affect || matters ? "… Half done" : "";
  }));
  return texts.size > 1 ? "… Mixed" : [...texts][0];
}

/** Give all these triplets one or both answers. */
export function answer(triplets, given) {
  const name = nameOf(triplets[0]) + (triplets.length > 1 ? ` and ${triplets.length - 1} more` : "");
  const own = new Map(triplets.map(({ id }) => [id, { ...sending.get(id), ...given }]));
  notePause.end();
  for (const entry of own) sending.set(...entry);
  change(`the answer on ${name}`, async (save) => {
    try {
      // Since the key was pressed, only this tab's own changes can have reached `decisions`.
      const changes = triplets.map((triplet) => ({ triplet: triplet.id, seen: savedAnswers(triplet), answers: { ...savedAnswers(triplet), ...given } }));
      takeReview(await save("triplets/answer", { tab: user.tab, changes }));
    } finally {
      for (const [id, answers] of own) if (sending.get(id) === answers) sending.delete(id);
    }
    say(`Saved: ${name}. ${verdictText(triplets)}`);
  });
}

/** Answer for every unanswered triplet that shares an event with these. */
export function answerEvents(triplets, answers) {
  const events = [...new Set(triplets.map(({ event }) => event))];
  notePause.end();
  change(`the answers on ${events[0]}`, async (save) => {
    const saved = await save("triplets/answer-events", { tab: user.tab, events, answers });
    takeReview(saved);
    say(`Saved: ${counted(saved.answered, "unanswered triplet")} of ${events.join(" and ")}. Earlier answers stand.`);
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
export const noteOf = (triplet) => fieldAbout({ page: "triplets", subject: triplet.id, label: `the note on ${nameOf(triplet)}` });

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
