// A line chart. The lines stretch with the screen, and the labels are HTML so that they do not.

import { h, svg } from "../dom.js";
import { classTag, colourOf } from "./blocks.js";

const GRID_STEPS = 4;
const TWIN_GAP = 1.3; // In percent of the height: one line's width.

/** `series` are `{label, points}` with points `[x, y]`, and `ticks` are `[x, text]`, from first to last. */
export function chart(description, series, ticks) {
  const [first, last] = [ticks[0][0], ticks.at(-1)[0]];
  const step = roundStep(Math.max(...series.map(({ points }) => Math.max(...points.map(([, y]) => y)))));
  const across = (x) => (100 * (x - first)) / (last - first || 1);
  const down = (y) => 100 - (100 * y) / (step * GRID_STEPS);
  const levels = Array.from({ length: GRID_STEPS + 1 }, (_, index) => step * (GRID_STEPS - index));
  // Classes that grew alike are drawn side by side, or the last would hide the others.
  const line = ({ label, points }, index) =>
    svg(`polyline.${colourOf(label)}`, {
      points: points.map(([x, y]) => `${across(x)},${down(y)}`).join(" "),
      style: {
        translate: `0 ${TWIN_GAP * series.slice(0, index).filter((other) => `${other.points}` === `${points}`).length}%`,
      },
    });
  const plot = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": description },
    levels.map((y) => svg("line", { x1: 0, x2: 100, y1: down(y), y2: down(y) })),
    series.map(line),
  );
  return h(
    "figure.chart",
    h(
      "div.levels",
      levels.map((y) => h("span", y.toLocaleString("en", { notation: "compact" }))),
    ),
    plot,
    h(
      "div.ticks",
      ticks.map(([x, text]) => h("span", { style: { left: `${across(x)}%` } }, text)),
    ),
    h(
      "figcaption.row",
      series.map(({ label }) => classTag(label)),
    ),
  );
}

function roundStep(highest) {
  const least = Math.max(highest / GRID_STEPS, 1);
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * [1, 2, 3, 4, 5, 6, 8, 10].find((factor) => factor * unit >= least);
}
