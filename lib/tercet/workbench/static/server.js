// Talking to the server, and telling the user how it went.

const element = (id) => document.getElementById(id);
let queue = Promise.resolve();
let waiting = 0;
let failures = 0;
let fading;

export class Refusal extends Error {
  constructor(message, conflict = false) {
    super(message);
    this.conflict = conflict;
  }
}

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Refusal("The workbench has stopped, so nothing more can be saved. Start it again with “tercet review”.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).message : await response.text(), response.status === 409);
}

export const get = (path, query = {}) => request(`${path}?${new URLSearchParams(query)}`);

export const post = (path, body = {}) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** Send a change to a file, signed. */
export async function save(path, body) {
  const who = element("who").value.trim();
  if (!who) {
    element("who").focus();
    throw new Refusal("Not saved. Enter your name under “Signed as” first.");
  }
  const answer = await post(path, { ...body, who });
  document.dispatchEvent(new Event("saved"));
  return answer;
}

/** Do things one after another, however fast the keys come. After a conflict, `reload` shows the current state. */
export function act(work, reload) {
  const asked = failures;
  waiting += 1;
  element("page").setAttribute("aria-busy", "true");
  queue = queue.then(async () => {
    try {
      // Keys pressed before a refusal appeared were meant for a state that never came about.
      if (asked === failures) await work();
    } catch (error) {
      complain(error.message);
      if (error.conflict) await reload?.().catch(() => {});
      failures += 1;
      if (!(error instanceof Refusal)) reportError(error);
    } finally {
      waiting -= 1;
      element("page").setAttribute("aria-busy", String(waiting > 0));
    }
  });
  return queue;
}

/** The message stays until something succeeds. */
export function complain(text) {
  element("problem").textContent = text;
  element("problem").hidden = !text;
  if (text) element("said").textContent = "";
}

export function say(text) {
  complain("");
  element("said").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (element("said").textContent = ""), 5000);
}

addEventListener("beforeunload", (event) => waiting > 0 && event.preventDefault());
