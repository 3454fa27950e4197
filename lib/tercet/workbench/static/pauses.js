// Waiting for the typing to pause.

import { redraw } from "./dom.js";
import { Refusal, awaited } from "./server.js";

/** A held key repeats within this time. An open menu can swallow the key's release. */
const REPEATS_WITHIN_MS = 1500;
let heldUntil = 0;
addEventListener("keydown", () => (heldUntil = performance.now() + REPEATS_WITHIN_MS), true);
addEventListener("keyup", () => (heldUntil = 0), true);

/** Work that is put off while keys come or one is held. Asking again replaces what was asked on the same subject. */
export class Pause {
  constructor(milliseconds) {
    this.milliseconds = milliseconds;
  }

  after(work, subject) {
    if (subject !== this.subject) this.end();
    this.subject = subject;
    if (!this.work) awaited(new Promise((resolve) => (this.resolve = resolve)));
    this.work = work;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (performance.now() < heldUntil ? this.after(work, subject) : this.end()), this.milliseconds);
  }

  /** Do the waiting work now. */
  end() {
    const { work, resolve } = this;
    clearTimeout(this.timer);
    this.work = null;
    work?.();
    resolve?.();
  }
}

/** The server's view of values that are not saved. An answer is shown only beside the very values that it is about. */
export class Trial {
  #pause = new Pause(150);
  #asked;
  #answered;

  constructor(ask) {
    this.ask = ask;
  }

  /** The answer for `values`, or nothing until it has come. `version` stands for whatever else it depends on. */
  of(values, version) {
    const key = JSON.stringify([values, version]);
    if (key !== this.#asked) {
      this.#asked = key;
      this.#pause.after(() => awaited(this.#answer(values, key)));
    }
    return this.#answered?.key === key ? this.#answered.answer : undefined;
  }

  async #answer(values, key) {
    const answer = await this.ask(values).catch((refusal) => {
      if (!(refusal instanceof Refusal)) throw refusal;
      return { errors: {}, doubts: {}, refusal };
    });
    if (key === this.#asked) this.#answered = { key, answer };
    redraw();
  }
}
