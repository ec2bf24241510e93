// Renders the chart nodes. A screen reader gets each chart as one image, labelled with the node's `spoken_text`.

import { createContainer, createElement } from "./dom.js";

const [WIDTH, HEIGHT, BAR_PLOT_LEFT, MARGIN] = [300, 150, 38, 12];
const LABEL_HEIGHT = 11;
const MAX_CHARACTER_WIDTH = 7; // of a label, in viewBox units
const HIT_RADIUS = 22; // horizontal, in viewBox units

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function createSvgElement(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/** @param {string} label */
const createChart = (label) =>
  createSvgElement("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label });

/** @type {(className: string, y: number, left: number) => Element} */
const createGridLine = (className, y, left) =>
  createSvgElement("line", { class: className, x1: left, x2: WIDTH, y1: y, y2: y });

/**
 * @param {Protocol.LineChart} node
 * @param {PressHandler} onPress
 */
export function renderLineChart({ points, grid_lines, reference_value, spoken_text }, onPress) {
  const plotLeft = 6 + MAX_CHARACTER_WIDTH * Math.max(...grid_lines.map(([, label]) => label.length));
  const [minValue, maxValue] = [grid_lines[0][0], grid_lines[grid_lines.length - 1][0]];
  /** @param {number} value */
  const toY = (value) => HEIGHT - MARGIN - ((value - minValue) / (maxValue - minValue)) * (HEIGHT - 2 * MARGIN);
  /** @param {number} index */
  const toX = (index) =>
    plotLeft + 8 + (points.length > 1 ? index / (points.length - 1) : 0.5) * (WIDTH - plotLeft - 16);
  const chart = createChart(spoken_text);
  let labelY = -Infinity;
  for (const [value, label] of [...grid_lines].reverse()) {
    labelY = Math.max(toY(value) + 4, labelY + LABEL_HEIGHT);
    chart.append(
      createGridLine("rule", toY(value), plotLeft),
      createSvgElement("text", { x: plotLeft - 4, y: labelY, "text-anchor": "end" }, label),
    );
  }
  if (reference_value !== null) chart.append(createGridLine("par", toY(reference_value), plotLeft));
  chart.append(
    createSvgElement("polyline", { points: points.map(({ value }, index) => `${toX(index)},${toY(value)}`).join(" ") }),
  );
  for (const [index, { value, is_marked }] of points.entries()) {
    if (is_marked)
      chart.append(createSvgElement("path", { class: "marked", d: `M${toX(index)} ${toY(value) - 6}l6 6-6 6-6-6z` }));
  }
  chart.addEventListener("click", (event) => {
    const bounds = chart.getBoundingClientRect();
    const clickX = ((event.clientX - bounds.left) / bounds.width) * WIDTH;
    const hits = points.filter((point, index) => point.action && Math.abs(toX(index) - clickX) <= HIT_RADIUS);
    if (hits.length) onPress(hits.reduce((best, point) => (point.weight > best.weight ? point : best)).id);
  });
  return chart;
}

/** @param {Protocol.BarChart} node */
export function renderBarChart({ bars, reference_range, spoken_text }) {
  const baseline = HEIGHT - 18;
  const yScale = (baseline - 16) / Math.max(...bars.map(({ count }) => count), reference_range?.[1] ?? 1);
  const spacing = (WIDTH - BAR_PLOT_LEFT) / bars.length;
  const chart = createChart(spoken_text);
  for (const [index, { count, value_text, name, face }] of bars.entries()) {
    const [x, top] = [BAR_PLOT_LEFT + (index + 0.5) * spacing, baseline - count * yScale];
    chart.append(
      createSvgElement("rect", { x: x - spacing * 0.34, y: top, width: spacing * 0.68, height: count * yScale, rx: 3 }),
      createSvgElement("text", { x, y: 11, "text-anchor": "middle" }, value_text),
      createSvgElement("text", { x, y: HEIGHT - 3, "text-anchor": "middle" }, face ? String(face) : name),
    );
  }
  chart.append(
    ...(reference_range ?? []).map((count) => createGridLine("par", baseline - count * yScale, BAR_PLOT_LEFT)),
  );
  return chart;
}

/** @param {Protocol.Gauge} node */
export function renderGauge({ name, value_texts, fill_fractions, spoken_text }) {
  const meter = Object.assign(createElement("meter"), { value: fill_fractions[0] });
  const gauge = createContainer("p", "gauge", [
    createElement("b", "", name),
    meter,
    createElement("b", "", value_texts[0]),
    createElement("small", "", value_texts[1]),
  ]);
  gauge.setAttribute("role", "img");
  gauge.setAttribute("aria-label", spoken_text);
  return gauge;
}
