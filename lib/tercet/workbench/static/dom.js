// Building the page. Text only ever enters as text nodes and attribute values, never as markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's content. The keyboard stays on the control that has the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

export const select = (label, choices, chosen, onchange) =>
  h(
    "select",
    { "aria-label": label, "data-key": label, onchange: (event) => onchange(event.target.value) },
    choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

/** A table whose first column names the rows. */
export const table = (headers, rows, attributes = {}) =>
  h(
    "table",
    attributes,
    h("thead", {}, h("tr", {}, headers.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, rows.map(([name, ...cells]) =>
      h("tr", {}, h("th", { scope: "row" }, name), cells.map((cell) => h("td", {}, cell))))),
  );

export const whole = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const fixed = (number, digits) => (number == null ? "–" : number.toFixed(digits).replace("-", "−"));
export const percent = (share, digits = 0) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);
export const pValue = (p) => (p < 0.001 ? "< 0.001" : fixed(p, 3));

/** How a figure has moved, with an arrow. */
export function moved(now, before, format) {
  if (now == null || before == null || format(now) === format(before)) return "";
  return `${now > before ? "▲" : "▼"} ${format(Math.abs(now - before))}`;
}

/** Who made a change and when. Times typed by people are shown as they were typed. */
export function signature({ who, when }) {
  const exact = /^\d{4}-\d\d-\d\dT.*(Z|[-+]\d\d:\d\d)$/.test(when ?? "");
  const time = exact ? new Date(when).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : when;
  return [who, time].filter(Boolean).join(", ");
}
