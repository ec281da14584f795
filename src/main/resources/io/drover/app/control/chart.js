import { count, duration } from "./dom.js";

const LEFT = 44;
const TOP = 8;
const BOTTOM = 20;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.textContent = text;
  return node;
}

/** The next round number whose half is round too. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value);
}

/** Draws one field of the history. A null value, such as a depth during an outage, leaves a gap. */
export function drawChart(svg, name, history, field) {
  const { width, height } = svg.getBoundingClientRect();
  const now = history.at(-1)?.at ?? 0;
  const span = Math.max(30000, now - (history[0]?.at ?? 0));
  const top = ceiling(Math.max(2, ...history.map((point) => point[field] ?? 0)));
  const x = (at) => width - ((now - at) / span) * (width - LEFT);
  const y = (value) => height - BOTTOM - (value / top) * (height - BOTTOM - TOP);

  const shapes = [0, top / 2, top].flatMap((value) => [
    shape("line", { x1: LEFT, x2: width, y1: y(value), y2: y(value) }),
    shape("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, compact.format(value)),
  ]);
  shapes.push(shape("text", { x: LEFT, y: height - 3 }, `${duration(span / 1000)} ago`));
  shapes.push(shape("text", { x: width, y: height - 3, "text-anchor": "end" }, "now"));

  const runs = [[]];
  history.forEach((point) => (point[field] === null ? runs.push([]) : runs.at(-1).push(point)));
  for (const run of runs.filter((points) => points.length > 1)) {
    const curve = `M${run.map((point) => `${x(point.at)} ${y(point[field])}`).join("L")}`;
    shapes.push(shape("path", { class: "area", d: `${curve}V${y(0)}H${x(run[0].at)}Z` }));
    shapes.push(shape("path", { class: "curve", d: curve }));
  }
  svg.replaceChildren(...shapes);
  svg.setAttribute("aria-label", `${name}: now ${count(history.at(-1)?.[field] ?? null)}`);
}
