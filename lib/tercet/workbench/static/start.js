// The first page: what the study is, who she is, and what is asked of her.

import { nameInput } from "./controls.js";
import { h } from "./dom.js";
import { capitalised } from "./format.js";
import { get } from "./server.js";
import { study, user } from "./session.js";
import { inWords } from "./task.js";
import { term } from "./terms.js";

let overview;

export const load = () => get("start");
export const take = (answer) => (overview = answer);

const job = (page, asked, progress) =>
  h("li", {}, h("a", { class: "button", href: `#${page}` }, `Open ${capitalised(page)}`), h("div", {}, h("p", {}, asked), h("p", { class: "soft" }, progress)));

export const view = () =>
  h("div", { class: "reading" },
    h("section", { class: "panel" }, h("h2", {}, study.title), inWords(overview.words)),
    h("section", { class: "panel" },
      h("label", { class: "row" }, h("strong", {}, "Your name"), nameInput({ onnew: (input) => user.name || input.focus() }),
        h("span", { class: "soft small" }, "It is saved with each change, so that colleagues know whom to ask."))),
    h("section", { class: "panel" },
      h("h2", {}, "What is asked of you"),
      h("ol", { class: "jobs" },
        overview.jobs.map(({ page, asked, progress }) => job(page, asked, progress)),
        job("results",
          ["Press Run now to take your changes into the results. After the ", term("run"), ", read what it changed."],
          "When nobody will change anything more, evaluate and open the report.")),
      h("p", { class: "soft small" }, "All figures here are from ", term("training", "training patients"), ". Press a dotted word to have it explained.")));
