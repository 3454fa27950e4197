// The arcs beside a pattern's rows: to the target on the left, and between conditions on the right.

import { svg } from "./dom.js";
import { pValue } from "./format.js";

export const ROW_HEIGHT = 46;
const WIDTH = 64;
const SIGNIFICANT = 0.05;

/** Row 0 is the target, so condition n is in row n + 1. The arcs of the condition `lit` stand out. */
export function arcs({ target, conditions, links }, side, lit) {
  const names = [target, ...conditions.map(({ label }) => label)];
  const y = (row) => (row + 0.5) * ROW_HEIGHT;
  const x = side === "left" ? WIDTH - 5 : 5;
  const drawn = links.filter(({ second, p }) => p < SIGNIFICANT && (second === null) === (side === "left"));
  const ends = ({ first, second }) => [first + 1, second === null ? 0 : second + 1].sort((a, b) => a - b);
  const paths = drawn.map((link) => {
    const [upper, lower] = ends(link);
    const reach = 14 + ((WIDTH - 24) * (lower - upper)) / conditions.length;
    const words = `${names[upper]} and ${names[lower]} go together ${link.together ? "more" : "less"} than by chance, p ${pValue(link.p)}`;
    return svg("path", {
      d: `M ${x} ${y(upper)} A ${reach} ${(y(lower) - y(upper)) / 2} 0 0 ${side === "left" ? 0 : 1} ${x} ${y(lower)}`,
      "stroke-width": link.p < 0.001 ? 2.2 : 1, "stroke-dasharray": link.together ? null : "5 4", role: "img",
      class: [upper, lower].some((row) => row && conditions[row - 1].id === lit) ? "lit" : null,
    }, svg("title", {}, words));
  });
  const dots = [...new Set(drawn.flatMap(ends))].map((row) => svg("circle", { cx: x, cy: y(row), r: 4 }));
  return svg("svg", { class: `arcs ${side}`, width: WIDTH, height: names.length * ROW_HEIGHT }, paths, dots);
}
