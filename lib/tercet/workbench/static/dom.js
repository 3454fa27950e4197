// Pages describe what they show, and `render` changes only what differs. An element is known by its `key`, or else
// by its place in the description, so a field that is being typed in is never rebuilt and never changes its subject.
// Text only ever enters as text nodes and attribute values, never as markup.

const SVG = "http://www.w3.org/2000/svg";
const TEXT = "#text";
/** Attributes that are not the element's: `onnew` is called once, when the element has entered the page. */
const OWN = new Set(["key", "value", "checked", "onnew"]);
const descriptions = new WeakMap();

function flattened(children, path = "") {
  return children.flatMap((child, place) => {
    if (Array.isArray(child)) return flattened(child, `${path}${place}.`);
    if (child == null || child === false || child === "") return [];
    const node = typeof child === "object" ? child : { tag: TEXT, text: String(child), attributes: {} };
    return [[`${node.tag} ${path} ${node.attributes.key == null ? place : `=${node.attributes.key}`}`, node]];
  });
}

export const h = (tag, attributes = {}, ...children) => ({ tag, attributes, children });
export const svg = (tag, attributes = {}, ...children) => ({ tag, attributes, children, namespace: SVG });

function create({ tag, namespace }) {
  if (tag === TEXT) return document.createTextNode("");
  return namespace ? document.createElementNS(namespace, tag) : document.createElement(tag);
}

function dispatch(event) {
  descriptions.get(this).node.attributes[`on${event.type}`]?.(event);
  redraw();
}

function setAttribute(element, name, value) {
  if (name.startsWith("on")) element.addEventListener(name.slice(2), dispatch);
  else if (name === "style") Object.assign(element.style, value);
  else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

/** If text that was selected whole changes, the new text is selected, so that typing still replaces it. */
function setValue(element, value) {
  if (!element.matches("input, select, textarea")) return element.setAttribute("value", value);
  if (element.value === value) return;
  const selected = element === document.activeElement && element.value && element.selectionEnd - element.selectionStart === element.value.length;
  element.value = value;
  if (selected) element.select();
}

function update(element, node, old, created) {
  if (node.tag === TEXT) {
    if (element.data !== node.text) element.data = node.text;
    return;
  }
  for (const name of Object.keys({ ...old, ...node.attributes })) {
    if (!OWN.has(name) && old[name] !== node.attributes[name]) setAttribute(element, name, node.attributes[name]);
  }
  patch(element, node.children, created);
  if (node.attributes.value != null) setValue(element, String(node.attributes.value));
  if (node.attributes.checked != null) element.checked = node.attributes.checked;
}

function patch(parent, children, created) {
  const wanted = new Map(flattened(children));
  const present = new Map();
  for (const element of [...parent.childNodes]) {
    const key = descriptions.get(element)?.key;
    if (wanted.has(key)) present.set(key, element);
    else element.remove();
  }
  let next = parent.firstChild;
  for (const [key, node] of wanted) {
    const element = present.get(key) ?? create(node);
    const old = descriptions.get(element)?.node.attributes ?? {};
    descriptions.set(element, { key, node });
    // Moving an element takes the keyboard from it, so the others move around the one that has it.
    if (element === next || element.contains(document.activeElement)) next = element.nextSibling;
    else parent.insertBefore(element, next);
    update(element, node, old, created);
    if (!present.has(key) && node.attributes.onnew) created.push(() => node.attributes.onnew(element));
  }
}

let draw = () => {};
let due = false;
let pressed = false;

/** Show `view()` in `root`, now and after every event or `redraw`. */
export function mount(root, view, afterwards) {
  draw = () => {
    const created = [];
    patch(root, [view()], created);
    for (const announce of created) announce();
    afterwards();
  };
  redraw();
}

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    if (!pressed) draw();
  });
}

// Nothing moves between pressing a button and letting it go, or the click would land elsewhere.
addEventListener("mousedown", (event) => (pressed = !event.button && Boolean(event.target.closest?.("button, a, [role=option], [type=checkbox]"))), true);
for (const type of ["mouseup", "dragend", "keydown", "contextmenu"]) {
  addEventListener(type, () => {
    if (pressed && type === "mouseup") setTimeout(redraw);
    pressed = false;
  }, true);
}
