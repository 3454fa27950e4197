// The arcs beside a pattern's rows: to the target on the left, and between conditions on the right.

import { pValue, svg } from "./dom.js";

export const ROW_HEIGHT = 46;
const WIDTH = 104;
const SIGNIFICANT = 0.05;

/** Row 0 is the target, so condition n is in row n + 1. */
export function arcs({ target, conditions, links }, side) {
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
      "data-rows": `${upper} ${lower}`,
    }, svg("title", {}, words));
  });
  const dots = [...new Set(drawn.flatMap(ends))].map((row) => svg("circle", { cx: x, cy: y(row), r: 4 }));
  return svg("svg", { class: `arcs ${side}`, width: WIDTH, height: names.length * ROW_HEIGHT }, paths, dots);
}
