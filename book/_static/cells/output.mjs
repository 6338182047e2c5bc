// What a cell printed and drew. It takes the place of the book's output until Reset.

import { button, make } from "../explorers/dom.mjs";
import { completeFigures } from "../explorers/figures.mjs";

const VERDICTS = { "✓": "right", "✗": "wrong" }; // how lnnlib/exercises.py begins its line

export class Output {
  constructor(cell) {
    this.cell = cell;
    this.ours = cell.element.querySelector(".cell_output");
    this.element = make("div", { className: "cell_output lnn-cell-output tex2jax_ignore", ariaLive: "polite" });
    (this.ours ?? cell.input).after(this.element);
  }

  /** The last output stays until there is a new one, so that the page does not jump. */
  begin(chapter) {
    Object.assign(this, { chapter, started: false, failed: false, drawings: [] });
    this.element.ariaBusy = "true";
    this.element.classList.remove("lnn-cell-fresh");
    this.cell.editor?.mark();
  }

  clear() {
    this.started = true;
    this.element.replaceChildren();
    this.element.classList.add("lnn-cell-fresh");
    delete this.element.dataset.verdict;
    if (this.ours) this.ours.hidden = true;
  }

  restore() {
    this.clear();
    this.cell.editor?.mark();
    if (this.ours) this.ours.hidden = false;
  }

  add(output) {
    if (!this.started) this.clear();
    this[output.kind](output);
  }

  /** Resolves, once all is drawn, to whether the cell raised an error. */
  async end() {
    if (!this.started) this.clear();
    await Promise.all(this.drawings);
    const verdict = Array.from(this.element.children, (part) => part.textContent).join("\n").match(/^[✓✗]/m);
    if (verdict) this.element.dataset.verdict = VERDICTS[verdict[0]];
    this.element.ariaBusy = "false";
    return this.failed;
  }

  abandon() {
    if (!this.started) this.clear();
    this.element.ariaBusy = "false";
  }

  text({ text }) {
    if (!this.element.lastChild?.matches("pre")) this.element.append(make("pre"));
    this.element.lastChild.append(text);
  }

  remark({ text }) {
    this.element.append(make("p", { className: "lnn-cell-remark" }, text));
  }

  error({ text, places }) {
    this.failed = true;
    const lines = places.map(({ cell: place, line, code }) => {
      const cell = this.chapter[place];
      const where = `Line ${line}${cell === this.cell ? "" : " of a cell above"}`;
      const link = cell.reveal ? button(where, () => cell.reveal(line)) : where;
      return make("p", {}, link, " ", make("code", {}, code));
    });
    this.element.append(make("div", { className: "lnn-cell-error" }, ...lines, make("pre", {}, text)));
    this.cell.editor?.mark(places.findLast(({ cell }) => this.chapter[cell] === this.cell)?.line);
  }

  figure({ html }) {
    const figure = make("div", { innerHTML: html }); // escaped by display/markup.py
    this.element.append(figure);
    const drawing = completeFigures(figure);
    drawing.catch(() => {}); // `end` reports it, unless the cell is stopped first
    this.drawings.push(drawing);
  }
}
