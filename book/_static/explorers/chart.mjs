// Draw a chart, as laid out by lnnlib/charts/layout.py, with Observable Plot.

import { runtime } from "./python.mjs";

let loading;

export function loadCharts() {
  return (loading ??= runtime().then(({ charts }) => Promise.all(charts.map(loadScript))));
}

function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${src} did not load.`));
    document.head.append(Object.assign(document.createElement("script"), { src, async: false, onload, onerror }));
  });
}

const MARKS = {
  line: ({ x, y, colour, size, dashed }, common) =>
    Plot.line(x, { x, y, stroke: colour, strokeWidth: size, strokeDasharray: dashed ? "6 4" : null, ...common }),
  dots: ({ x, y, colour, size }, common) => Plot.dot(x, { x, y, fill: colour, r: size, ...common }),
  area: ({ x, y, top, colour }, common) => Plot.areaY(x, { x, y1: y, y2: top, fill: colour, ...common }),
  tiles: ({ x, y, fills }, common) =>
    Plot.rect(x, { x1: (_, i) => x[i] - 0.5, x2: (_, i) => x[i] + 0.5, y1: (_, i) => y[i] - 0.5, y2: (_, i) => y[i] + 0.5, fill: fills, ...common }),
  spans: ({ x, y, top, colour, size }, common) =>
    Plot.ruleX(x, { x, y1: y, y2: top, stroke: colour, strokeWidth: size, ...common }),
};

const scale = ({ log, limits }) => ({ type: log ? "log" : "linear", domain: limits, axis: null });
const short = (value) => Number(value.toPrecision(4));

function tips({ marks, x: across, y: up }) {
  const points = marks
    .filter(({ kind }) => kind !== "area")
    .flatMap(({ x, top, inside, label }) => x.flatMap((_, i) => (inside[i] ? [[x[i], top[i], label]] : [])));
  const title = ([x, y, label]) => `${label}\n${across.label}: ${short(x)}\n${up.label}: ${short(y)}`.trim();
  return Plot.tip(points, Plot.pointer({ x: ([x]) => x, y: ([, y]) => y, title, fill: "white" }));
}

export function draw(chart) {
  const { x, y, size: [width, height], margins: { left, right, top, bottom } } = chart;
  const note = { frameAnchor: "top", dy: 8, lineHeight: 1.2, fill: "currentColor", stroke: "white", strokeWidth: 6 };
  const svg = Plot.plot({
    width, height, marginLeft: left, marginRight: right, marginTop: top, marginBottom: bottom,
    style: { fontSize: `${chart.font}px`, fontFamily: "Helvetica, Arial, 'Liberation Sans', sans-serif" },
    x: scale(x),
    y: scale(y),
    marks: [
      Plot.ruleX(x.ticks, { strokeOpacity: 0.12 }),
      Plot.ruleY(y.ticks, { strokeOpacity: 0.12 }),
      Plot.text(x.ticks, { x: x.ticks, text: x.names, frameAnchor: "bottom", dy: 16 }),
      Plot.text(y.ticks, { y: y.ticks, text: y.names, frameAnchor: "left", textAnchor: "end", dx: -6 }),
      Plot.text([x.label], { frameAnchor: "bottom", dy: bottom - 5 }),
      Plot.text([y.label], { frameAnchor: "top-left", dx: 2 - left, dy: 4 - top, fontWeight: "bold" }),
      ...chart.marks.map((mark) => MARKS[mark.kind](mark, { opacity: mark.opacity, clip: "frame" })),
      chart.note ? Plot.text([chart.note], note) : null,
      tips(chart),
    ],
  });
  for (const part of svg.querySelectorAll("[aria-label]")) part.removeAttribute("aria-label");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", `${chart.alt} ${chart.note}`.trim());
  return svg;
}
