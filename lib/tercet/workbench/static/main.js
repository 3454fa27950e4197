// The frame: the study's title, the pages of its method, and the name that signs each change.

import { fill, h } from "./dom.js";
import { watchRun } from "./rerun.js";
import { act, complain, get } from "./server.js";

const element = (id) => document.getElementById(id);
const study = await get("study").catch((error) => complain(error.message));
const opened = new Map();

/** A page keeps its place and unsaved edits while another is shown. */
async function show() {
  const wanted = location.hash.slice(1).split("?")[0];
  const name = study.pages.includes(wanted) ? wanted : study.pages[0];
  for (const link of element("pages").children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  if (!opened.has(name)) opened.set(name, (await import(`./${name}.js`)).open());
  const page = opened.get(name);
  fill(element("page"), page.root);
  await page.load();
}

if (study) {
  document.title = `${study.title} · Tercet workbench`;
  element("title").textContent = study.title;
  element("synthetic").hidden = !study.synthetic;
  element("who").value = localStorage.getItem("who") ?? study.who;
  element("who").addEventListener("input", (event) => localStorage.setItem("who", event.target.value));
  fill(element("pages"), study.pages.map((name) => h("a", { href: `#${name}` }, name[0].toUpperCase() + name.slice(1))));
  addEventListener("hashchange", () => {
    complain("");
    act(show);
  });
  await act(show);
  watchRun(element("run"), () => act(show));
}
