// The controls that the pages share.

import { h } from "./dom.js";
import { numberText, readNumber, tidy } from "./format.js";
import { sign, user } from "./session.js";

/**
 * A double click or a held key presses once: the second press would meet whatever the first had put in its place.
 * A button that is `disabled` can still hold the keyboard, which would otherwise be thrown back to the page's start.
 */
export const button = (label, press, { disabled = false, repeats = false, ...attributes } = {}) =>
  h("button", {
    type: "button", "aria-disabled": disabled || null,
    onclick: (event) => !disabled && (repeats || event.detail < 2) && press(),
    onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    ...attributes,
  }, label);

export const select = (label, choices, chosen, choose, attributes = {}) =>
  h("select", { "aria-label": label, value: chosen, oninput: (event) => choose(event.target.value), ...attributes },
    choices.map(([value, text]) => h("option", { key: value, value }, text)));

/** A table whose first column names the rows. */
export const table = (headers, rows, attributes = {}) =>
  h("table", attributes,
    h("thead", {}, h("tr", {}, headers.map((text) => (text ? h("th", { scope: "col" }, text) : h("td"))))),
    h("tbody", {}, rows.map(([name, ...cells]) =>
      h("tr", {}, h("th", { scope: "row" }, name), cells.map((cell) => h("td", {}, cell))))));

export const meter = (share) => h("span", { class: "meter" }, h("i", { style: { width: `${100 * (share ?? 0)}%` } }));

/** A column that scrolls by itself, and so must be reachable by keyboard. */
export const side = (label, ...children) => h("div", { class: "side", role: "group", "aria-label": label, tabindex: 0 }, children);

export const numberMeaning = (text) => readNumber(text).number ?? text;

/** Text, since a browser's own number field drops a comma that it does not expect. The arrows step the last digit. */
export function numberInput(attributes, type, { onEnter, onStep } = {}) {
  const onkeydown = (event) => {
    if (event.key === "Enter") onEnter?.();
    const [direction, { number }] = [{ ArrowUp: 1, ArrowDown: -1 }[event.key], readNumber(event.target.value)];
    if (!direction || number == null) return;
    event.preventDefault();
    const decimals = event.target.value.trim().split(/[.,]/)[1]?.length ?? 0;
    const next = tidy(number + direction / 10 ** decimals);
    type(readNumber(next.toFixed(decimals)).error ? numberText(next) : next.toFixed(decimals));
    onStep?.();
  };
  return h("input", { inputmode: "decimal", maxlength: 30, oninput: (event) => type(event.target.value), onkeydown, ...attributes });
}

/** Leaving a field for another window is a look elsewhere, and not the end of the typing. */
export const onLeaving = (work) => (event) => document.activeElement !== event.target && work();

let typedName = null;

/** The name counts once it is typed whole. */
export function nameInput(attributes) {
  const onchange = () => {
    sign(typedName ?? user.name);
    typedName = null;
    document.dispatchEvent(new Event("signed"));
  };
  const oninput = (event) => (typedName = event.target.value);
  return h("input", { value: typedName ?? user.name, maxlength: 100, autocomplete: "name", oninput, onchange, ...attributes });
}
