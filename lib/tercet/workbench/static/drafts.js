// What has been typed and is not saved yet. A draft belongs to its subject, such as one triplet's note, and not to an
// element or a row. It outlives reloads, runs and refusals, and goes only when it is saved or discarded.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { change, complain, status } from "./server.js";
import { kept, remember } from "./session.js";

/**
 * By id: `text`; `over`, the saved texts that it may replace; `settled` once it means what is saved, though it may
 * be spelt otherwise; and `about`, with which the foot of the page names it and leads to it.
 */
const drafts = kept("drafts");
const refusals = new Map();
/** By id, the texts that are on their way to the server. */
const sending = new Map();

export const unsaved = () => Object.entries(drafts).filter(([, draft]) => !draft.settled).map(([id, draft]) => ({ id, ...draft }));
export const isSending = (id) => sending.get(id)?.length > 0;

export function discard(id) {
  delete drafts[id];
  refusals.delete(id);
}

/** One editable value. It is made anew at each drawing, from the text that is saved now. */
export class Field {
  /** `about` has the `page`, the `subject` on it, and a `label`. Texts with the same `meaning` are the same value. */
  constructor(id, saved, about, meaning = (text) => text.trim()) {
    Object.assign(this, { id: `${about.page} ${id}`, saved, about, meaning });
    const { draft } = this;
    if (!draft || isSending(this.id)) return;
    if (meaning(draft.text) === meaning(saved)) this.#settle();
    else if (draft.settled) discard(this.id);
  }

  #settle() {
    Object.assign(this.draft, { settled: true, over: [this.saved] });
    refusals.delete(this.id);
  }

  get draft() {
    return drafts[this.id];
  }

  get text() {
    return this.draft?.text ?? this.saved;
  }

  get changed() {
    return Boolean(this.draft) && !this.draft.settled;
  }

  /** Someone else has saved another value since the typing began. */
  get clashes() {
    return this.changed && !this.draft.over.some((text) => this.meaning(text) === this.meaning(this.saved));
  }

  /** Why the present text was not saved. */
  get refusal() {
    return refusals.get(this.id);
  }

  type(text) {
    drafts[this.id] = { text, over: this.draft?.over ?? [this.saved], settled: false, about: this.about };
    refusals.delete(this.id);
    remember();
  }

  discard() {
    discard(this.id);
  }

  /** Let the draft replace what someone else has saved. */
  insist() {
    this.draft.over = [this.saved];
    refusals.delete(this.id);
  }

  /** Save the present text with `work(save, text, over)`. */
  send(work) {
    if (!this.changed || this.clashes) return;
    const [text, over] = [this.text, [...this.draft.over]];
    sendTogether([this], (save) => work(save, text, over));
  }

  /** The attributes that tie an input to this field and to its remark. */
  input(label, fault = this.refusal) {
    return {
      key: this.id, value: this.text, autocomplete: "off", "aria-label": label, class: this.changed ? "changed" : null,
      "aria-invalid": this.clashes || Boolean(fault), "aria-describedby": this.changed ? this.remarkId : null,
    };
  }

  get remarkId() {
    return encodeURIComponent(this.id);
  }

  /** Says why the field is not saved, and offers the ways on. `commit(sure)` tries again. */
  remark(commit, { named = false, show = (text) => text } = {}) {
    if (!this.changed) return null;
    const say = (kind, text, ...buttons) =>
      h("div", { key: this.id, id: this.remarkId, class: `remark ${kind}` },
        h("span", { key: kind, role: kind === "waiting" ? null : "alert" }, named && `${this.about.label}: `, text), buttons);
    const giveUp = (label) => button(label, () => this.discard());
    if (this.clashes) {
      const keep = () => {
        this.insist();
        commit(false);
      };
      const theirs = this.saved ? `“${show(this.saved)}”` : "nothing";
      return say("fault", `Not saved. It was changed elsewhere to ${theirs}.`, button("Keep mine", keep), giveUp("Take theirs"));
    }
    if (isSending(this.id)) return say("waiting", "Saving…");
    if (!this.refusal) return say("waiting", "Not saved yet. Enter saves it.");
    const { kind, message } = this.refusal;
    if (kind === "doubt") return say("doubt", `Not saved yet. ${message}`, button("Save anyway", () => commit(true)), giveUp("Discard"));
    return say("fault", `Not saved. ${message}`, kind !== "error" && button("Try again", () => commit(false)), giveUp("Discard"));
  }
}

/** Save several fields as one change, with `work(save)`. Whatever is typed meanwhile stays a draft. */
export function sendTogether(fields, work) {
  const sent = fields.map(({ id, text }) => [id, text]);
  if (sent.every(([id, text]) => sending.get(id)?.at(-1) === text)) return;
  for (const [id, text] of sent) {
    // If the answer is lost, in a reload for instance, the text may have been saved all the same.
    drafts[id].over.push(text);
    sending.set(id, [...(sending.get(id) ?? []), text]);
    refusals.delete(id);
  }
  remember();
  change(null, async (save) => {
    try {
      await work(save);
      for (const [id, text] of sent) if (drafts[id]) Object.assign(drafts[id], { settled: drafts[id].text === text, over: [...sending.get(id)] });
    } catch (refusal) {
      for (const [id, text] of sent) if (drafts[id]?.text === text) refusals.set(id, refusal);
      throw refusal;
    } finally {
      for (const [id] of sent) sending.get(id).shift();
    }
  });
}

/** The cause of these refusals has gone. */
export function forgetRefusals(kind) {
  for (const [id, refusal] of refusals) if (refusal.kind === kind) refusals.delete(id);
  for (const [subject, problem] of status.problems) if (problem.kind === kind) complain(subject, `Not saved: ${subject}. Please repeat it.`);
}
