// A chart or a table as the content of a file.

import { draw, FONTS, loadCharts } from "./chart.mjs";
import { make } from "./dom.mjs";

const INK = "#1f2430";
const MARGIN = 8;
const LEGEND_LINE = 18;
const SWATCH = 26;
const PIXELS_A_POINT = 4;

export const CHART_FORMATS = { svg: chartAsSvg, png: chartAsPng, csv: chartAsCsv };

/** Dark on white in any theme, with the legend below. */
async function chartAsSvg(chart) {
  await loadCharts();
  const { entries, width, height } = legend(chart);
  const svg = d3.select(draw(chart, { hover: false }));
  const [x, y, across, down] = [-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN];
  svg.attr("viewBox", [x, y, across, down].join(" ")).attr("width", across).attr("height", down);
  svg.attr("style", null).attr("color", INK).attr("font-family", FONTS).attr("font-size", chart.font.size);
  svg.insert("rect", "*").attr("x", x).attr("y", y).attr("width", across).attr("height", down).attr("fill", "white");
  for (const { mark, left, top } of entries) {
    const entry = svg.append("g").attr("class", "lnn-key").attr("transform", `translate(${left},${top})`);
    swatch(entry, mark).attr("opacity", Math.max(mark.opacity, 0.5));
    entry.append("text").attr("x", SWATCH).attr("y", "0.32em").attr("text-anchor", "start").text(mark.label);
  }
  // XML has no way to write most control characters, which a column's name may hold.
  const text = new XMLSerializer().serializeToString(svg.node()).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
  return new Blob([text], { type: "image/svg+xml" });
}

/** Each label once, in rows under the chart. Also the size of the whole. */
function legend({ marks, font, size }) {
  const pen = Object.assign(make("canvas").getContext("2d"), { font: `${font.size}px ${FONTS}` });
  const named = marks.filter(({ label }, index) => label && marks.findIndex((mark) => mark.label === label) === index);
  let [width, height] = size;
  let left = Infinity;
  const entries = named.map((mark) => {
    const length = SWATCH + pen.measureText(mark.label).width;
    if (left + length > size[0]) [left, height] = [0, height + LEGEND_LINE];
    const entry = { mark, left, top: height - LEGEND_LINE / 3 };
    [left, width] = [left + length + 2 * MARGIN, Math.max(width, Math.ceil(length))];
    return entry;
  });
  return { entries, width, height };
}

function swatch(entry, { kind, colour, dashed }) {
  if (kind === "dots") return entry.append("circle").attr("cx", 10).attr("r", 4).attr("fill", colour);
  const stroke = entry.append("path").attr("d", kind === "spans" ? "M10,-6v12" : "M0,0h20").attr("stroke", colour);
  return stroke.attr("stroke-width", kind === "area" ? 10 : 2.5).attr("stroke-dasharray", dashed ? "5 3" : null);
}

async function chartAsPng(chart) {
  const image = make("img", { src: URL.createObjectURL(await chartAsSvg(chart)) });
  await image.decode();
  const canvas = make("canvas", { width: PIXELS_A_POINT * image.width, height: PIXELS_A_POINT * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** A row for each point. An area or a span has an upper end too, and a tile has a value. */
function chartAsCsv({ marks, x, y }) {
  const last = marks.some(({ kind }) => kind === "tiles") ? "value" : `${y.heading} (upper end)`;
  const header = ["mark", "kind", "series", x.heading, y.heading, ...(marks.some(({ top }) => top) ? [last] : [])];
  const rows = marks.flatMap((mark, index) => {
    // A band or a row of dots has no label of its own beside the line that it goes with.
    const beside = [mark, marks[index + 1], marks[index - 1]];
    const series = beside.find((one) => one?.label && one.colour === mark.colour && (one === mark || one.kind !== mark.kind));
    return mark.x.map((_, i) => {
      const [across, up, top = ""] = mark.moved[i] ?? [mark.x[i], mark.y[i], mark.top?.[i]];
      return [index + 1, mark.kind, series?.label ?? "", across, up, top];
    });
  });
  return csv([header, ...rows.map((row) => row.slice(0, header.length))]);
}

export function tableAsCsv(table) {
  const text = (cell) => cell.textContent.trim();
  return csv([...table.rows].map((row) => [...row.cells].map(text)));
}

/** The byte-order mark tells Excel that this is UTF-8. */
function csv(rows) {
  return new Blob(["\ufeff", ...rows.map((row) => `${row.map(field).join(",")}\r\n`)], { type: "text/csv" });
}

/** A leading apostrophe stops a spreadsheet from running text as a formula. */
function field(value) {
  const number = /^-?(inf|\d[\d,]*\.?\d*(e[-+]?\d+)?%?)$/.test(value);
  const text = number ? String(value) : String(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
