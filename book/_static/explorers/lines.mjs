// "Show as Python": an explorer's lines in a cell. They follow its controls until they are edited.

import { button, make } from "./dom.mjs";

export class Lines {
  /** `wake` asks the explorer for its first answer, which brings the lines. */
  constructor(wake) {
    this.remark = make("p", { className: "lnn-remark", ariaLive: "polite" });
    this.place = make("div");
    this.element = make("div", { className: "lnn-lines", hidden: true }, this.remark, this.place);
    this.button = button("Show as Python", () => (wake(), this.toggle()), { ariaExpanded: "false" });
  }

  async toggle() {
    this.element.hidden = !this.element.hidden;
    this.button.ariaExpanded = String(!this.element.hidden);
    try {
      this.addCell ??= (await import("../cells/cell.mjs")).addCell;
    } catch {
      return this.remark.replaceChildren("The editor did not load. ", button("Reload the page", () => location.reload()));
    }
    this.refresh();
  }

  set(source) {
    this.source = source;
    this.refresh();
  }

  disable(old) {
    this.old = old;
    this.refresh();
  }

  refresh() {
    if (this.element.hidden || !this.addCell) return;
    if (this.source && !this.cell) this.cell = this.addCell(this.place, (this.given = this.source));
    else if (this.given !== this.source && !this.cell.edited) this.cell.setSource((this.given = this.source));
    const overwrite = () => (this.cell.setSource((this.given = this.source)), this.button.focus(), this.refresh());
    if (!this.cell) this.remark.replaceChildren("The lines come with the explorer's next result.");
    else if (this.old) this.remark.replaceChildren("These lines are for earlier settings.");
    else if (this.given === this.source) this.remark.replaceChildren();
    else this.remark.replaceChildren("Your lines began from earlier settings. ", button("Replace them", overwrite));
  }
}
