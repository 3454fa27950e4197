// The frame: the study's title, its pages, and keeping the open page true to the files.
//
// A page is a module with `load()`, which asks the server, `take(answer)` and `view()`. One that has drafts also has
// `shows(subject)`, and may have `reveal(subject)` and `resume()`, which sends what could not be sent before.

import { nameInput } from "./controls.js";
import { h, mount, redraw } from "./dom.js";
import { forgetRefusals, unsaved } from "./drafts.js";
import { footer } from "./footer.js";
import { capitalised } from "./format.js";
import { askAboutRun, run, runControl } from "./run.js";
import { Refusal, get, inTurn, status } from "./server.js";
import { remember, study, user } from "./session.js";
import { explanations } from "./terms.js";

const WATCH_EVERY_MS = 1000;
/** Each save makes the files newer. Looking at them again waits for a rest, so that it does not slow the next save. */
const REST_MS = 1000;
/** By name: the page's `module` once it has loaded, or else the `fault` that kept it from loading. */
const pages = Object.fromEntries(study.pages.map((name) => [name, {}]));
let stamp;

const shownName = () => study.pages.find((name) => location.hash === `#${name}`) ?? study.pages[0];
const shown = () => pages[shownName()];

/** Read the page again. An edit that waits was made on what the screen shows, so nothing may change beneath it. */
function refresh() {
  const [name, page] = [shownName(), shown()];
  return inTurn(async () => {
    try {
      const module = await import(`./${name}.js`).catch(() => get("study").then(() => location.reload()));
      const answer = await module.load();
      if (status.changes && page.module) return void refresh();
      module.take(answer);
      Object.assign(page, { module, fault: null });
      module.resume?.();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.kind !== "offline") page.fault = error.message;
    }
  });
}

/** Notices what other tabs, commands and runs have done, and whether the server is still there. */
async function watch() {
  const wasOffline = status.offline;
  const now = await get("run/stamp").catch((error) => error.message);
  const resting = !status.changes && performance.now() - status.lastChange > REST_MS;
  if (wasOffline && !status.offline) forgetRefusals("offline");
  if (!status.offline && (wasOffline || (now !== stamp && resting))) {
    stamp = now;
    await Promise.all([refresh(), askAboutRun()]);
  } else if (run.running) await askAboutRun();
  redraw();
  setTimeout(watch, WATCH_EVERY_MS);
}

async function reveal({ page, subject }) {
  (await import(`./${page}.js`)).reveal?.(subject);
  if (page === shownName()) refresh();
  else location.hash = page;
}

const header = () =>
  h("header", {},
    h("div", { class: "title" }, h("span", { class: "brand" }, "Tercet workbench"), h("h1", { title: study.title }, study.title)),
    study.synthetic && h("span", { class: "tag" }, "Synthetic data"),
    h("nav", { "aria-label": "Pages" }, study.pages.map((name) =>
      h("a", { href: `#${name}`, "aria-current": name === shownName() ? "page" : null }, capitalised(name)))),
    h("label", { class: "who" }, "Signed as ", nameInput({ size: 10, placeholder: "Your name", class: user.name ? null : "changed" })),
    h("div", { id: "run" }, runControl()));

function frame() {
  const { module, fault } = shown();
  const shows = ({ page, subject }) => page === shownName() && (module ? module.shows(subject) : !fault);
  const content = module && h("div", { key: shownName(), class: "page" }, module.view());
  return [
    header(),
    h("main", { "aria-busy": status.waiting > 0 }, fault && h("p", { class: "problem", role: "alert" }, fault), content, explanations()),
    footer(shows, reveal),
  ];
}

document.title = `${study.title} · Tercet workbench`;
addEventListener("hashchange", refresh);
addEventListener("beforeunload", (event) => (status.changes || unsaved().length) && event.preventDefault());
document.addEventListener("outdated", refresh);
document.addEventListener("signed", () => {
  if (user.name) forgetRefusals("unsigned");
  shown().module?.resume?.();
});
mount(document.body, frame, () => {
  remember();
  shown().module?.drawn?.();
});
await inTurn(async () => (stamp = await get("run/stamp").catch(() => null))).then(refresh);
await askAboutRun();
setTimeout(watch, WATCH_EVERY_MS);
