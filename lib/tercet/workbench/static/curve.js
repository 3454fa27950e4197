// A measurement in the hours around an event, beside what was expected without the event.

import { h, svg } from "./dom.js";
import { amount } from "./format.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 132, 46, 8, 8, 22];
const [EARLIEST, LATEST] = [-24, 48];
/** A mean of fewer patients is drawn as a ring. */
const FEW_PATIENTS = 10;
const TICKS = [-24, -12, 0, 12, 24, 36];

const middle = (span) => (span.from_hours + span.to_hours) / 2;

/** The two lines, within a box of the drawing. */
function lines(spans, [left, top, right, bottom]) {
  const values = spans.flatMap(({ observed, expected }) => [observed, expected ?? observed]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (hours) => left + ((hours - EARLIEST) / (LATEST - EARLIEST)) * (right - left);
  const y = (value) => bottom - (high > low ? (value - low) / (high - low) : 0.5) * (bottom - top);
  const line = (name) => {
    const points = spans.filter((span) => span[name] != null).map((span) => `${x(middle(span)).toFixed(1)},${y(span[name]).toFixed(1)}`);
    return svg("polyline", { class: name, points: points.join(" ") });
  };
  return { x, y, low, high, drawn: [svg("line", { class: "axis", x1: x(0), x2: x(0), y1: 0, y2: bottom + top }), line("expected"), line("observed")] };
}

/** The picture at the size of a word. */
export const miniature = (spans) =>
  svg("svg", { class: "curve", width: 64, height: 20, "aria-hidden": true }, spans?.length > 0 && lines(spans, [0, 2, 64, 18]).drawn);

export function picture({ event, label, unit }, spans) {
  if (!spans?.length) return h("p", { class: "soft small" }, "There is no picture of this triplet.");
  const { x, y, low, high, drawn } = lines(spans, [LEFT, TOP, WIDTH - RIGHT, HEIGHT - BOTTOM - TOP]);
  const words = ({ from_hours, to_hours, observed, expected, patients }) =>
    `Hours ${from_hours} to ${to_hours}: ${amount(observed)}${expected == null ? "" : `, expected ${amount(expected)}`}, in ${patients} patients`;
  return h("figure", {},
    svg("svg", { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${label} around ${event}. ${spans.map(words).join(". ")}` },
      [...new Set([low, high])].map((value) => [
        svg("line", { class: "grid", x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
        svg("text", { class: "value", x: LEFT - 6, y: y(value) + 4 }, amount(value)),
      ]),
      TICKS.map((hours) => svg("text", { x: x(hours), y: HEIGHT - 6 }, hours ? `${hours > 0 ? "+" : "−"}${Math.abs(hours)} h` : "event")),
      drawn,
      spans.map((span) => svg("circle", { class: span.patients < FEW_PATIENTS ? "few" : null, cx: x(middle(span)), cy: y(span.observed), r: 3 }, svg("title", {}, words(span))))),
    h("figcaption", { class: "soft small" }, h("i", { class: "observed" }), `Mean${unit ? `, in ${unit}` : ""}`, h("i", { class: "expected" }), "Expected without the event",
      spans.some((span) => span.patients < FEW_PATIENTS) && ` · ○ Fewer than ${FEW_PATIENTS} patients`));
}
