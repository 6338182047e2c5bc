// One cell on the page: its code, its buttons, and a status that says whose output is shown.

import { button, make, write } from "../explorers/dom.mjs";
import { python, runCell, stop, Stopped, Unavailable } from "../explorers/python.mjs";
import { openEditor } from "./editor.mjs";
import { Output } from "./output.mjs";

const KEYS = "Shift+Enter runs, Ctrl+] indents, and Tab leaves the code.";
const cells = [];
const running = []; // in the order in which Python takes them

python.addEventListener("change", () => running.forEach((cell) => cell.refresh()));

/** Add a cell that needs nothing from the chapter. `id` names its edits in this browser. */
export function addCell(parent, source, id = parent.closest("[id]").id) {
  const element = make("div", { className: "cell" }, make("div", { className: "cell_input" }));
  element.dataset.cell = id;
  parent.append(element);
  const cell = new Cell(element, { id, original: source, label: "these settings as Python" }, []);
  cell.open();
  return cell;
}

export class Cell {
  /** `check` is an exercise's line that judges it. `above` holds the chapter's earlier cells. */
  constructor(element, { id, original, label, check, private: isPrivate }, above) {
    Object.assign(this, { element, original, label, check, private: isPrivate, above });
    this.key = `lnn-cell ${location.pathname.replace(/(index)?(\.html)?$/, "")} ${id}`;
    this.source = stored(this.key) ?? original;
    this.input = element.querySelector(".cell_input");
    this.output = new Output(this);
    this.addTools();
    cells.push(this);
    this.refresh();
    if (this.edited) this.reveal(); // an edit counts below, so it must not hide
  }

  addTools() {
    this.buttons = {
      edit: button("Edit", () => this.reveal(1)),
      run: button("Run", () => this.run()),
      ...(this.check && { check: button("Check", () => this.run(this.check), { className: "lnn-cell-check" }) }),
      stop: button("Stop", stop, { className: "lnn-cell-stop" }),
      reset: button("Reset", () => this.reset()),
    };
    this.status = make("span", { className: "lnn-cell-status", role: "status" });
    const tools = { className: "lnn-cell-tools", role: "group", ariaLabel: `Buttons for ${this.label}` };
    this.tools = make("div", tools, ...Object.values(this.buttons), this.status);
    this.input.append(this.tools);
    this.element.addEventListener("input", (event) => event.stopPropagation()); // not an explorer's
  }

  open() {
    return (this.opening ??= openEditor({
      text: () => this.source,
      label: `Python code of ${this.label}`,
      help: KEYS,
      onChange: (text) => this.changed(text),
      onRun: () => this.run(),
    }).then((editor) => {
      this.input.querySelector(".highlight")?.parentElement.remove();
      this.tools.before(editor.element, make("p", { className: "lnn-cell-keys", ariaHidden: "true" }, KEYS));
      this.editor = editor;
      this.refresh();
    }));
  }

  /** Unfold the cell and open its editor. With a `line`, put the cursor there. */
  async reveal(line) {
    this.input.closest("details")?.setAttribute("open", "");
    if (!this.editor) write(this.status, "Loading the editor…");
    await this.open();
    if (line) this.editor.goTo(line);
  }

  changed(text) {
    this.source = text;
    this.unsaved = !store(this.key, this.edited ? text : null);
    for (const cell of cells) cell.refresh();
  }

  get edited() {
    return this.source !== this.original;
  }

  /** Change our code. The reader's edits stay until they press Reset. */
  setSource(text) {
    const follows = !this.edited && text !== this.original;
    this.original = text;
    if (follows) this.restore();
  }

  async reset() {
    if (running.includes(this)) stop();
    await this.finished;
    this.restore();
  }

  restore() {
    this.last = undefined;
    this.output.restore();
    this.editor?.setText(this.original);
    this.changed(this.original);
  }

  /** Run the cell, and then the line `last` unless the code has such a call already. */
  run(last) {
    if (running.includes(this)) return;
    const chapter = [...this.above, this];
    const sent = chapter.map(({ source, original, private: isPrivate }) => ({ source, original, private: isPrivate }));
    const sources = chapter.map(({ source }) => source);
    if (last && !`\n${this.source}`.includes(`\n${last.split("(")[0]}(`)) sent.at(-1).source += `\n${last}`;
    running.push(this);
    this.output.begin(chapter);
    this.finished = this.attempt(sent).then(({ needs = [], ...outcome }) => {
      const used = [...needs, chapter.length - 1].map((place) => [chapter[place], sources[place]]);
      this.last = { ...outcome, used };
      running.splice(running.indexOf(this), 1);
      for (const cell of [this, ...running]) cell.refresh();
    });
    this.refresh();
  }

  async attempt(sent) {
    try {
      const needs = await runCell(sent, (output) => this.output.add(output));
      const failed = await this.output.end();
      const edited = needs.filter((place) => sent[place].source !== sent[place].original).length;
      const after = needs.length ? `, after ${needs.length === 1 ? "1 cell" : `${needs.length} cells`} above` : "";
      const text = `Ran in your browser${after}${edited ? ` (${edited} edited)` : ""}.`;
      return failed ? { state: "failed", text: "It ended in an error.", needs } : { state: "done", text, needs };
    } catch (error) {
      this.output.abandon();
      if (error instanceof Stopped) return { state: "stopped", text: "Stopped." };
      if (error instanceof Unavailable) return { state: "failed", text: `${error.message} Press Run to try again.` };
      return { state: "failed", text: `Python crashed, and starts afresh (${error.message}).` };
    }
  }

  /** The cell's state, and the words for it. */
  describe() {
    if (running.includes(this)) {
      const turn = running[0] === this ? "Running…" : "Waiting for another cell…";
      return ["running", python.state === "starting" ? "Starting Python in your browser…" : turn];
    }
    const changed = this.last?.used.findLast(([cell, source]) => cell.source !== source)?.[0];
    if (changed) return ["old", `${changed === this ? "The code" : "A cell above"} has changed since it ran.`];
    if (this.last) return [this.last.state, this.last.text];
    return this.edited ? ["old", "Edited, and not yet run."] : ["idle", ""];
  }

  refresh() {
    const [state, words] = this.describe();
    const text = this.unsaved ? `${words} This browser will not keep your edits.` : words;
    this.element.dataset.cellState = state;
    write(this.status, text);
    const hidden = { edit: this.editor, stop: state !== "running", reset: state === "idle" && !this.editor };
    for (const [name, element] of Object.entries(this.buttons)) {
      if (hidden[name] && element === document.activeElement) this.buttons.run.focus();
      element.hidden = Boolean(hidden[name]);
    }
  }
}

// Storage throws where the reader has blocked it, or where it is full.

function stored(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function store(key, text) {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    return true;
  } catch {
    return text === null;
  }
}
