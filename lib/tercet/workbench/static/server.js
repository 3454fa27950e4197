// Talking to the server, one request after another, and keeping what there is to tell the user.

import { redraw } from "./dom.js";
import { user } from "./session.js";

const KINDS = { 409: "conflict", 422: "doubt" };
const SAID_FOR_MS = 8000;
let queue = Promise.resolve();
let fading;

export const status = {
  /** Requests that have not been answered yet, and the changes among them. */
  waiting: 0,
  changes: 0,
  lastChange: -Infinity,
  offline: false,
  said: "",
  /** By subject. Each stays until its subject is saved, its cause has gone, or it is dismissed. */
  problems: new Map(),
};

/** `kind` is conflict, doubt, offline, unsigned or error. */
export class Refusal extends Error {
  constructor(message, kind = "error") {
    super(message);
    this.kind = kind;
  }
}

async function request(path, options) {
  const stopped = () => {
    status.offline = true;
    throw new Refusal("The workbench did not answer.", "offline");
  };
  const response = await fetch(`api/${path}`, options).catch(stopped);
  const body = await response.text().catch(stopped);
  if (response.status === 403) stopped(); // Another workbench has taken the port.
  status.offline = false;
  if (response.ok) return JSON.parse(body);
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? JSON.parse(body).message : body, KINDS[response.status]);
}

export function get(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  return request(`${path}?${new URLSearchParams(pairs)}`);
}

export const post = (path, body = {}) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** Count some work as unanswered until it ends. */
export async function awaited(work) {
  status.waiting += 1;
  redraw();
  try {
    return await work;
  } finally {
    status.waiting -= 1;
    redraw();
  }
}

/** Do things in the order in which they were asked for, however fast the keys come. */
export function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return awaited(done);
}

/**
 * Change a file, in turn. `work` gets a function that posts under the name that stood when the change was asked for.
 * Resolves to the refusal, if there is one. Unless `subject` is null, the refusal is also shown at the foot of the page.
 */
export function change(subject, work) {
  const who = user.name;
  const save = (path, body) => {
    if (!who) throw new Refusal("Enter your name under “Signed as” first.", "unsigned");
    return post(path, { ...body, who });
  };
  status.changes += 1;
  return inTurn(async () => {
    try {
      await work(save);
      status.problems.delete(subject);
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      if (subject !== null) complain(subject, `Not saved: ${subject}. ${error.message}`, { kind: error.kind });
      if (["conflict", "doubt"].includes(error.kind)) document.dispatchEvent(new Event("outdated"));
      return error;
    } finally {
      status.changes -= 1;
      status.lastChange = performance.now();
    }
  });
}

/** `kind` is the refusal's. `action` is a label and a function, offered beside the message. */
export function complain(subject, text, { kind, action } = {}) {
  status.problems.set(subject, { text, kind, action });
  status.said = "";
  redraw();
}

export function say(text) {
  status.said = text;
  clearTimeout(fading);
  if (text) fading = setTimeout(() => say(""), SAID_FOR_MS);
  redraw();
}
