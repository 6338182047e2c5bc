// Draw a chart, as laid out by lnnlib/charts/layout.py, with Observable Plot.

import { make } from "./dom.mjs";
import { notLoaded, once, runtime } from "./python.mjs";

export const FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const TURNS = { above: 0, right: 90, below: 180, left: 270 };

/** Plot reads d3 as it starts, so it must not run unless d3 has. */
export const loadCharts = once(async () => {
  for (const address of (await runtime()).charts) await loadScript(address);
});

function loadScript(src) {
  return new Promise((onload, reject) => {
    document.head.append(make("script", { src, onload, onerror: () => reject(notLoaded(src)) }));
  });
}

const shifted = (values, by) => values.map((value) => (value === null ? null : value + by));

const MARKS = {
  line: ({ x, y, colour, size, dashed }, common) =>
    Plot.line(x, { x, y, stroke: colour, strokeWidth: size, strokeDasharray: dashed ? "6 4" : null, ...common }),
  dots: ({ x, y, colour, size }, common) => Plot.dot(x, { x, y, fill: colour, r: size, ...common }),
  area: ({ x, y, top, colour }, common) => Plot.areaY(x, { x, y1: y, y2: top, fill: colour, ...common }),
  spans: ({ x, y, top, colour, size }, common) =>
    Plot.ruleX(x, { x, y1: y, y2: top, stroke: colour, strokeWidth: size, ...common }),
  tiles: ({ x, y, fills }, common) => {
    const sides = { x1: shifted(x, -0.5), x2: shifted(x, 0.5), y1: shifted(y, -0.5), y2: shifted(y, 0.5) };
    return Plot.rect(x, { ...sides, fill: { value: fills, scale: null }, ...common });
  },
};

const scale = ({ log, limits }) => ({ type: log ? "log" : "linear", domain: limits, axis: null });
const short = (value) => Number(value.toPrecision(4));

function tips({ marks, x: across, y: up }) {
  const points = marks
    .filter(({ kind }) => kind !== "area")
    .flatMap((mark) => mark.inside.flatMap((inside, i) => (inside && mark.x[i] !== null ? [{ mark, i }] : [])));
  const x = ({ mark, i }) => mark.x[i];
  const y = ({ mark, i }) => (mark.kind === "tiles" ? mark.y : (mark.top ?? mark.y))[i];
  const title = (point) => {
    const { kind, label, top } = point.mark;
    if (kind === "tiles") return `value: ${short(top[point.i])}`;
    return `${label}\n${across.label}: ${short(x(point))}\n${up.label}: ${short(y(point))}`.trim();
  };
  return Plot.tip(points, Plot.pointer({ x, y, title, fill: "white" }));
}

function axes({ x, y, margins: { left, top, bottom, note } }) {
  const lean = x.slanted ? { rotate: -45, textAnchor: "end", dx: 6, dy: 12 } : { dy: 16 };
  return [
    Plot.ruleX(x.ticks, { strokeOpacity: 0.12 }),
    Plot.ruleY(y.ticks, { strokeOpacity: 0.12 }),
    Plot.text(x.ticks, { x: x.ticks, text: x.names, frameAnchor: "bottom", className: "lnn-ticks", ...lean }),
    Plot.text(y.ticks, { y: y.ticks, text: y.names, frameAnchor: "left", textAnchor: "end", dx: -6, className: "lnn-ticks" }),
    Plot.text([x.label], { frameAnchor: "bottom", dy: bottom - note - 5 }),
    Plot.text([y.label], { frameAnchor: "top-left", dx: 2 - left, dy: 4 - top, fontWeight: "bold" }),
  ];
}

function remarks({ strays, note, font, margins: { left, right, bottom } }) {
  const style = { fontSize: font.note, fontStyle: "italic", lineHeight: font.line / font.note, className: "lnn-note" };
  return [
    ...strays.map(({ x, y, side, colour }) =>
      Plot.dot(x, { x, y, fill: colour, r: 3.2, symbol: "triangle", rotate: TURNS[side], className: "lnn-stray" }),
    ),
    note ? Plot.text([note], { frameAnchor: "bottom", dx: (right - left) / 2, dy: bottom - 4, ...style }) : null,
  ];
}

/** An SVG element, which keeps what it was drawn from in `chart`. */
export function draw(chart, { hover = !chart.picks } = {}) {
  const { x, y, size: [width, height], margins: { left, right, top, bottom } } = chart;
  const common = { clip: "frame", className: "lnn-mark" };
  const svg = Plot.plot({
    width, height, marginLeft: left, marginRight: right, marginTop: top, marginBottom: bottom,
    style: { fontSize: `${chart.font.size}px`, fontFamily: FONTS },
    x: scale(x),
    y: scale(y),
    marks: [
      ...axes(chart),
      ...chart.marks.map((mark) => MARKS[mark.kind](mark, { opacity: mark.opacity, ...common })),
      ...remarks(chart),
      hover ? tips(chart) : null,
    ],
  });
  svg.querySelector("style").remove(); // each new one would have the whole page restyled
  for (const part of svg.querySelectorAll("[aria-label]")) part.removeAttribute("aria-label");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", `${chart.alt} ${chart.note}`.trim());
  svg.classList.toggle("lnn-picks", Boolean(chart.picks));
  return Object.assign(svg, { chart });
}

/** Call `pick` with a slider's name and value for each axis, as a pointer is pressed or dragged. */
export function followPicks(charts, pick) {
  let place; // each answer replaces the SVG, so a drag belongs to its place among the charts
  const follow = ({ clientX, clientY }) => {
    const svg = charts.children[place];
    if (!svg?.chart?.picks) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const [across, up] = svg.chart.picks;
    pick({ [across]: svg.scale("x").invert(x), [up]: svg.scale("y").invert(y) });
  };
  charts.addEventListener("pointerdown", (event) => {
    const svg = event.target.closest(".lnn-picks");
    if (!svg || event.button) return;
    place = [...charts.children].indexOf(svg);
    charts.setPointerCapture(event.pointerId);
    follow(event);
  });
  charts.addEventListener("pointermove", follow);
  charts.addEventListener("lostpointercapture", ({ target }) => target === charts && (place = undefined));
}
