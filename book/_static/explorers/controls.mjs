// Native inputs behind one interface. `value` goes to Python. `text` is the value as the address
// writes it, and `read` takes such a text: it only ever picks among the control's own values.

import { make } from "./dom.mjs";

const number = (text) => (text.trim() ? Number(text) : NaN);

class Control {
  constructor(element, declared) {
    Object.assign(this, declared, { element, name: element.dataset.control });
    this.label = element.querySelector("label, legend").textContent;
    this.input = element.querySelector("input, select");
  }
  get text() {
    return String(this.value);
  }
  /** The value as the reader sees it. */
  get shown() {
    return this.text;
  }
  /** Whether `text` asks for exactly the present value. */
  holds(text) {
    return text === this.text;
  }
  reset() {
    this.input.value = this.input.defaultValue;
  }
  refresh() {}
}

class Slider extends Control {
  get value() {
    return this.values[this.input.value];
  }
  get shown() {
    return this.texts[this.input.value];
  }
  holds(text) {
    return number(text) === this.value;
  }
  read(text) {
    const wanted = number(text);
    if (Math.min(...this.values) <= wanted && wanted <= Math.max(...this.values)) this.moveNear(wanted);
  }
  moveNear(wanted) {
    const gaps = this.values.map((value) => Math.abs(value - wanted));
    this.input.value = gaps.indexOf(Math.min(...gaps));
  }
  refresh() {
    this.element.querySelector(".lnn-value").textContent = this.shown;
    this.input.setAttribute("aria-valuetext", this.shown);
  }
}

class Menu extends Control {
  original = this.options;

  get options() {
    return [...this.input.options].map((option) => option.value);
  }
  get value() {
    return this.input.value;
  }
  read(text) {
    if (this.original.includes(text)) this.input.value = text;
  }
  fill(options, chosen) {
    if (!same(options, this.options)) this.input.replaceChildren(...options.map((name) => new Option(name, name)));
    this.input.value = chosen;
  }
  reset() {
    this.fill(this.original, this.original[0]);
  }
}

class Checks extends Control {
  boxes = [...this.element.querySelectorAll("input")];

  get value() {
    return this.values.filter((_, index) => this.boxes[index].checked);
  }
  holds(text) {
    return same([...new Set(listed(text))].sort(), this.value.sort());
  }
  read(text) {
    const wanted = listed(text);
    if (!wanted.every((value) => this.values.includes(value))) return;
    this.boxes.forEach((box, index) => (box.checked = wanted.includes(this.values[index])));
  }
  reset() {
    for (const box of this.boxes) box.checked = box.defaultChecked;
  }
}

class Subset extends Control {
  list = this.element.querySelector(".lnn-names");

  constructor(element, declared) {
    super(element, declared);
    element.addEventListener("input", () => (this.chosen = true));
    for (const [name, checked] of Object.entries({ all: true, none: false }))
      element.querySelector(`.lnn-${name}`).addEventListener("click", () => {
        for (const box of this.boxes) box.checked = checked;
        if (this.boxes.length) element.dispatchEvent(new Event("input", { bubbles: true }));
      });
  }
  get boxes() {
    return [...this.list.querySelectorAll("input")];
  }
  /** Until the reader changes a tick, the choice is Python's. */
  get value() {
    return this.chosen ? this.boxes.filter((box) => box.checked).map((box) => box.value) : undefined;
  }
  get text() {
    return JSON.stringify(this.value);
  }
  fill(names, ticked) {
    const label = (value) => make("label", {}, make("input", { type: "checkbox", name: this.name, value }), value);
    if (!same(names, this.boxes.map((box) => box.value))) this.list.replaceChildren(...names.map(label));
    const wanted = new Set(ticked);
    for (const box of this.boxes) box.checked = wanted.has(box.value);
  }
  reset() {
    this.chosen = false;
    this.list.replaceChildren();
  }
}

class Box extends Control {
  get value() {
    return this.input.value;
  }
}

class Upload extends Control {
  choices = 0;

  /** Empty the input, which would otherwise ignore a corrected file of the same name. */
  take() {
    [this.file] = this.input.files;
    this.input.value = "";
    this.copy = undefined;
    this.choices++;
  }
  /** A promise of a copy, since a browser cannot read a file again once it has changed on disk. */
  get value() {
    const { file, limit } = this;
    if (!file) return undefined;
    if (file.size > limit) throw new Refusal(`${file.name} is over the limit of ${limit / 1e6} MB for a file here.`);
    return (this.copy ??= file.arrayBuffer().then(
      (content) => new File([content], file.name),
      () => Promise.reject(new Refusal(`${file.name} could not be read. Choose it again.`)),
    ));
  }
  get text() {
    return this.file ? String(this.choices) : "";
  }
  reset() {
    this.file = this.copy = undefined;
  }
  refresh() {
    this.element.querySelector(".lnn-file").textContent = this.file?.name ?? "";
  }
}

/** The settings cannot be used. The message says why. */
export class Refusal extends Error {}

const listed = (text) => (text ? text.split(",").map(number) : []);
const same = (one, other) => one.length === other.length && one.every((item, index) => item === other[index]);

const KINDS = { slider: Slider, menu: Menu, checks: Checks, subset: Subset, box: Box, upload: Upload };

export function findControls(element) {
  const declared = JSON.parse(element.dataset.controls);
  return [...element.querySelectorAll("[data-control]")].map((part) => {
    const about = declared[part.dataset.control];
    const control = new KINDS[about.kind](part, about);
    control.reset();
    return Object.assign(control, { initial: control.text });
  });
}

/** The values for Python. A file's name goes beside its content. */
export async function valuesOf(controls) {
  const values = {};
  for (const [name, pending] of controls.map(({ name, value }) => [name, value])) {
    values[name] = await pending;
    if (values[name] instanceof File) values[`${name}.name`] = values[name].name;
  }
  return values;
}
