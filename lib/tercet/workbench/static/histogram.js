// A histogram with edges that move by pointer or by arrow keys.

import { percent, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [760, 320, 24, 24, 46, 52];

/** A round number near a span's `parts`th part. */
function roundStep(span, parts) {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= span / parts);
}

const tidy = (value) => Number(value.toPrecision(10));
export const brief = (value) => String(Number(value.toPrecision(5)));

/** The share of readings in each bin, taking readings to be spread evenly within a cell. */
function binShares({ histogram, histogram_edges: bounds, readings }, edges) {
  const below = (edge) =>
    histogram.reduce((sum, count, cell) => {
      const width = bounds[cell + 1] - bounds[cell];
      return sum + count * (width ? Math.max(0, Math.min(1, (edge - bounds[cell]) / width)) : edge > bounds[cell]);
    }, 0);
  const sums = [0, ...edges.map(below), readings];
  return sums.slice(1).map((sum, bin) => (sum - sums[bin]) / readings);
}

/** Changes `edges` in place, and calls `onMove` each time. */
export function histogram(concept, edges, onMove) {
  const bounds = concept.histogram_edges;
  const [least, most] = [Math.min(bounds[0], ...edges), Math.max(bounds.at(-1), ...edges)];
  const margin = (most - least) * 0.03 || 1;
  const [low, high] = [least - margin, most + margin];
  const step = roundStep(high - low, 250);
  const x = (value) => LEFT + ((value - low) / (high - low)) * (WIDTH - LEFT - RIGHT);
  const floor = HEIGHT - BOTTOM;
  const tallest = Math.max(...concept.histogram);
  const shares = svg("g", { class: "shares" });

  function place() {
    handles.forEach((handle, index) => {
      handle.setAttribute("transform", `translate(${x(edges[index])} 0)`);
      handle.setAttribute("aria-valuenow", edges[index]);
      handle.querySelector("text").textContent = brief(edges[index]);
      const crowded = index % 2 && [index - 1, index + 1].some((other) => Math.abs(x(edges[other]) - x(edges[index])) < 48);
      handle.querySelector("text").setAttribute("y", crowded ? 11 : 25);
    });
    const ends = [low, ...edges, high].map(x);
    shares.replaceChildren(...binShares(concept, edges).flatMap((share, bin) =>
      ends[bin + 1] - ends[bin] < 30 ? [] : svg("text", { x: (ends[bin] + ends[bin + 1]) / 2, y: TOP + 14 }, percent(share))));
  }

  function moveTo(index, value) {
    const edge = tidy(Math.round(value / step) * step);
    if (edge <= (edges[index - 1] ?? low) || edge >= (edges[index + 1] ?? high)) return;
    edges[index] = edge;
    place();
    onMove();
  }

  const handles = edges.map((_, index) =>
    svg("g", {
      class: "edge", role: "slider", tabindex: 0, "data-key": `handle ${index}`, "aria-label": `Edge ${index + 1} on the histogram`,
      "aria-valuemin": tidy(low), "aria-valuemax": tidy(high),
      onkeydown: (event) => {
        const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 }[event.key];
        if (!steps) return;
        event.preventDefault();
        moveTo(index, edges[index] + steps * step);
      },
      onpointerdown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
      onpointermove: (event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse()).x;
        moveTo(index, low + ((at - LEFT) / (WIDTH - LEFT - RIGHT)) * (high - low));
      },
    },
    svg("rect", { x: -10, y: TOP - 18, width: 20, height: floor - TOP + 18 }),
    svg("line", { y1: TOP - 8, y2: floor }), svg("circle", { cy: TOP - 8, r: 7 }), svg("text")));

  const tick = roundStep(high - low, 9);
  const ticks = Array.from({ length: Math.floor(high / tick) - Math.ceil(low / tick) + 1 }, (_, n) => tidy((Math.ceil(low / tick) + n) * tick));
  const drawing = svg("svg", { class: "histogram", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": `Histogram of ${concept.label}` },
    concept.histogram.map((count, cell) => {
      const height = count ? Math.max(1, (count / tallest) * (floor - TOP - 26)) : 0;
      return svg("rect", { class: "cell", x: x(bounds[cell]), y: floor - height, height, width: Math.max(2, x(bounds[cell + 1]) - x(bounds[cell]) - 1) });
    }),
    svg("line", { class: "axis", x1: LEFT, x2: WIDTH - RIGHT, y1: floor, y2: floor }),
    ticks.map((value) => [
      svg("line", { class: "axis", x1: x(value), x2: x(value), y1: floor, y2: floor + 5 }),
      svg("text", { x: x(value), y: floor + 20 }, String(value)),
    ]),
    svg("text", { x: WIDTH / 2, y: HEIGHT - 8 }, concept.unit ?? ""), shares, handles);
  place();
  return drawing;
}
