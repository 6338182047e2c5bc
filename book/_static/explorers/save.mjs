// The "Save" menu of a figure, a table or an explorer. A file is made only when it is asked for.

import { button, make } from "./dom.mjs";
import { CHART_FORMATS, tableAsCsv } from "./formats.mjs";
import { notLoaded } from "./python.mjs";

const LONGEST_NAME = 60;
const DOWNLOAD_MS = 60_000;

/** What a drawn chart was drawn from. For a picture that is a file of its own. */
export async function chartOf(element) {
  const address = element.dataset.chart;
  return element.chart ?? fetch(address).then((response) => response.json()).catch(() => Promise.reject(notLoaded(address)));
}

export class SaveMenu {
  files = [];

  /** `fetchFile` asks Python for one of an explorer's own files. */
  constructor(source, fetchFile) {
    Object.assign(this, { source, fetchFile });
    this.choices = make("fieldset", { ariaLabel: "Files to save" });
    this.fault = make("p", { className: "lnn-fault", ariaLive: "polite" });
    const summary = make("summary", { onclick: () => this.element.open || this.fill() }, "Save");
    this.element = make("details", { className: "lnn-save" }, summary, this.choices, this.fault);
  }

  /** The charts and tables on show, without those that a cell inside an explorer has made. */
  get things() {
    const found = [this.source, ...this.source.querySelectorAll(".lnn-charts > *, table")];
    const cell = this.source.querySelector(".lnn-lines");
    return found.filter((one) => (one.chart || one.matches("[data-chart], table")) && !cell?.contains(one));
  }

  list(files) {
    this.files = files;
    if (this.element.open) this.fill();
  }

  disable(old) {
    this.choices.disabled = old;
  }

  fill() {
    const { things } = this;
    const rows = [
      ...numbered("Chart", things.filter((one) => !one.matches("table"))).map(([title, one]) => this.chartRow(title, one)),
      ...numbered("Table", things.filter((one) => one.matches("table"))).map(([title, one]) => this.tableRow(title, one)),
    ];
    if (this.files.length) rows.push(row("Results", this.files.map((name) => this.choice(name, name, () => this.ownFile(name)))));
    this.choices.replaceChildren(...rows);
  }

  chartRow(title, element) {
    const choices = Object.entries(CHART_FORMATS).map(([format, convert]) =>
      this.choice(format.toUpperCase(), `${title} as ${format.toUpperCase()}`, async () => {
        const chart = await chartOf(element);
        return [fileName(`${chart.y.label} by ${chart.x.label}`, format), await convert(chart)];
      }),
    );
    return row(title, choices);
  }

  tableRow(title, table) {
    const name = () => fileName(table.closest(".lnn-table")?.ariaLabel ?? `table of ${table.rows[0].innerText}`, "csv");
    return row(title, [this.choice("CSV", `${title} as CSV`, () => [name(), tableAsCsv(table)])]);
  }

  async ownFile(name) {
    const answer = await this.fetchFile(name);
    if (!answer) return []; // a second click overtook this one
    if (answer.chart) return [name, await CHART_FORMATS[name.split(".").at(-1)](answer.chart)];
    return [name, await (await fetch(`data:application/octet-stream;base64,${answer.base64}`)).blob()];
  }

  /** `file` gives a name and a blob. */
  choice(text, what, file) {
    const save = async () => {
      this.fault.textContent = "";
      try {
        const [name, blob] = await file();
        if (blob) download(name, blob);
      } catch (error) {
        this.fault.textContent = `Not saved. ${error.message} Press the button to try again.`;
      }
    };
    return button(text, save, { ariaLabel: `Save ${what}` });
  }
}

const row = (title, choices) => make("div", {}, make("span", {}, title), ...choices);
const numbered = (kind, things) => things.map((one, index) => [things.length > 1 ? `${kind} ${index + 1}` : kind, one]);

function fileName(text, format) {
  const words = text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${words.join("-").slice(0, LONGEST_NAME)}.${format}`;
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
