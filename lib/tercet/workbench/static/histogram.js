// A histogram with edges that move by pointer, by touch or by arrow keys.

import { svg } from "./dom.js";
import { percent, rounded, tidy } from "./format.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [760, 320, 24, 24, 46, 52];
const FLOOR = HEIGHT - BOTTOM;
const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
/** In the drawing's units: the room that a label needs, and how near to an edge a finger must land. */
const [LABEL_ROOM, GRIP] = [40, 22];
/** The edge that is being dragged. */
let dragged = null;

/** A round number near a span's `parts`th part. */
function roundStep(span, parts) {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= span / parts);
}

/** It covers the bars and the saved edges only, so that it stands still while an edge moves. */
export function scaleOf({ bars, edges }) {
  const [first, last] = [bars[0][0], bars.at(-1)[1]];
  const near = edges.filter((edge) => edge > 2 * first - last && edge < 2 * last - first);
  const [least, most] = [Math.min(first, ...near), Math.max(last, ...near)];
  const [low, high] = [least - (most - least) * 0.03, most + (most - least) * 0.03];
  const perUnit = (WIDTH - LEFT - RIGHT) / (high - low);
  return {
    low, high, step: roundStep(high - low, 250),
    x: (value) => LEFT + (Math.max(low, Math.min(high, value)) - low) * perUnit,
    valueAt: (x) => low + (x - LEFT) / perUnit,
  };
}

/** Never 0% or 100% for a share that is neither. */
export const shareText = (share) => (share > 0 && share < 0.005 ? "<1%" : share < 1 && share >= 0.995 ? ">99%" : percent(share));

function axis({ low, high, x }, unit) {
  const tick = roundStep(high - low, 9);
  const ticks = Array.from({ length: Math.floor(high / tick) - Math.ceil(low / tick) + 1 }, (_, n) => tidy((Math.ceil(low / tick) + n) * tick));
  return [
    svg("line", { class: "axis", x1: LEFT, x2: WIDTH - RIGHT, y1: FLOOR, y2: FLOOR }),
    ticks.map((value) => [
      svg("line", { class: "axis", x1: x(value), x2: x(value), y1: FLOOR, y2: FLOOR + 5 }),
      svg("text", { x: x(value), y: FLOOR + 20 }, String(value)),
    ]),
    svg("text", { x: WIDTH / 2, y: HEIGHT - 8 }, unit),
  ];
}

function barsOf({ bars }, { x }) {
  const tallest = Math.max(...bars.map(([, , count]) => count));
  return bars.map(([from, to, count]) => {
    const height = Math.max(1, (count / tallest) * (FLOOR - TOP - 26));
    return svg("rect", { class: "cell", x: x(from), y: FLOOR - height, height, width: Math.max(2, x(to) - x(from) - 1) });
  });
}

/** `edges` has nothing in the place of one that is no number yet. `shares` is absent until the server has counted. */
export function histogram(concept, edges, shares, onMove) {
  const scale = scaleOf(concept);
  const { low, high, step, x } = scale;

  function moveTo(index, value) {
    const edge = tidy(Math.round(Math.max(low, Math.min(high, value)) / step) * step);
    if (edge > (edges[index - 1] ?? -Infinity) && edge < (edges[index + 1] ?? Infinity)) onMove(index, edge);
  }

  function handle(edge, index) {
    const crowded = index % 2 && [index - 1, index + 1].some((other) => Math.abs(x(edges[other]) - x(edge)) < LABEL_ROOM);
    const onkeydown = (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      moveTo(index, edge + KEY_STEPS[event.key] * step);
    };
    return svg("g", {
      class: "edge", role: "slider", tabindex: 0, transform: `translate(${x(edge)} 0)`, onkeydown,
      "aria-label": `Edge ${index + 1} on the histogram`, "aria-valuenow": edge,
      "aria-valuemin": tidy(Math.min(low, edge)), "aria-valuemax": tidy(Math.max(high, edge)),
    },
    svg("rect", { x: -10, y: TOP - 18, width: 20, height: FLOOR - TOP + 18 }),
    svg("line", { y1: TOP - 8, y2: FLOOR }), svg("circle", { cy: TOP - 8, r: 7 }),
    svg("text", { y: crowded ? 11 : 25 }, edge < low && "← ", String(rounded(edge, 5)), edge > high && " →"));
  }

  const pointerX = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse()).x;
  const onpointerdown = (event) => {
    const distances = edges.map((edge) => (edge == null ? Infinity : Math.abs(x(edge) - pointerX(event))));
    if (Math.min(...distances) > GRIP) return;
    dragged = distances.indexOf(Math.min(...distances));
    event.currentTarget.setPointerCapture(event.pointerId);
  };
  const onpointermove = (event) => dragged !== null && moveTo(dragged, scale.valueAt(pointerX(event)));
  const drop = () => (dragged = null);
  const ends = [low, ...edges, high].map(x);
  return svg("svg", {
    class: "histogram", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": `Histogram of ${concept.label}`,
    onpointerdown, onpointermove, onpointerup: drop, onpointercancel: drop,
  },
  barsOf(concept, scale), axis(scale, concept.unit),
  shares?.map((share, bin) => ends[bin + 1] - ends[bin] >= LABEL_ROOM && svg("text", { x: (ends[bin] + ends[bin + 1]) / 2, y: TOP + 14 }, shareText(share))),
  edges.map((edge, index) => edge != null && handle(edge, index)));
}
