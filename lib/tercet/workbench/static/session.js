// What this tab remembers across reloads, and the name that signs each change.

export const study = await (await fetch("api/study")).json();
if (study.message) {
  document.body.textContent = study.message;
  throw new Error("The study file cannot be read.");
}

const remembered = new Map();

/** An object that outlives a reload. Another study, served later on the same port, does not see it. */
export function kept(name, initial = {}) {
  const key = `${study.id} ${name}`;
  const value = { ...initial, ...JSON.parse(sessionStorage.getItem(key)) };
  remembered.set(key, value);
  return value;
}

export function remember() {
  for (const [key, value] of remembered) sessionStorage.setItem(key, JSON.stringify(value));
}

export const user = kept("user", { tab: crypto.randomUUID(), name: localStorage.getItem("who") ?? "" });

export function sign(name) {
  user.name = name.trim();
  localStorage.setItem("who", user.name);
}
