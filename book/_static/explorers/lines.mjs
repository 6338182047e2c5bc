// "Show as Python": an explorer's lines in a cell. They follow its controls until they are edited.

import { button, make, write } from "./dom.mjs";

const REMARKS = {
  none: "The lines come with the explorer's next result.",
  old: "These lines are for earlier settings.",
  current: "Until you edit them, these lines follow the controls.",
};

export class Lines {
  constructor() {
    this.remark = make("p", { className: "lnn-remark" });
    this.element = make("div", { className: "lnn-lines", hidden: true }, this.remark);
    this.button = button("Show as Python", () => this.toggle(), { ariaExpanded: "false" });
  }

  async toggle() {
    this.element.hidden = !this.element.hidden;
    this.button.ariaExpanded = String(!this.element.hidden);
    try {
      this.addCell ??= (await import("../cells/cell.mjs")).addCell;
    } catch {
      return this.remark.replaceChildren("The editor did not load. ", button("Try again", () => location.reload()));
    }
    this.show(this.source, this.old);
  }

  show(source, old) {
    Object.assign(this, { source, old });
    if (this.element.hidden || !this.addCell) return;
    write(this.remark, REMARKS[!source ? "none" : old ? "old" : "current"]);
    if (this.cell) this.cell.setSource(source);
    else if (source) this.cell = this.addCell(this.element, source);
  }
}
