// Native inputs behind one interface. `text` is how a value is written in the address;
// setting it only ever picks among the control's own values.

class Slider {
  constructor([input], { values, texts }) {
    Object.assign(this, { input, values, texts });
    this.readout = input.closest(".lnn-control").querySelector(".lnn-value");
  }
  get value() {
    return this.values[this.input.value];
  }
  get text() {
    return String(this.value);
  }
  set text(text) {
    const index = text.trim() ? this.values.indexOf(Number(text)) : -1;
    if (index >= 0) this.input.value = index;
  }
  reset() {
    this.input.value = this.input.defaultValue;
  }
  refresh() {
    this.readout.textContent = this.texts[this.input.value];
    this.input.setAttribute("aria-valuetext", this.readout.textContent);
  }
}

class Menu {
  constructor([select]) {
    this.select = select;
    this.original = [...select.options].map((option) => option.value);
  }
  get value() {
    return this.select.value;
  }
  get text() {
    return this.value;
  }
  set text(text) {
    if (this.original.includes(text)) this.select.value = text;
  }
  fill(options, chosen) {
    this.select.replaceChildren(...options.map((name) => new Option(name, name)));
    this.select.value = chosen;
  }
  reset() {
    this.fill(this.original, this.original[0]);
  }
}

class Checks {
  constructor(boxes, { values }) {
    Object.assign(this, { boxes, values });
  }
  get value() {
    return this.values.filter((_, index) => this.boxes[index].checked);
  }
  get text() {
    return this.value.join(",");
  }
  set text(text) {
    const wanted = text.split(",").map((word) => (word.trim() ? Number(word) : NaN));
    if (!wanted.every((value) => this.values.includes(value))) return;
    this.boxes.forEach((box, index) => (box.checked = wanted.includes(this.values[index])));
  }
  reset() {
    for (const box of this.boxes) box.checked = box.defaultChecked;
  }
}

class Upload {
  constructor([input], { limit }) {
    Object.assign(this, { input, limit });
  }
  get value() {
    return this.input.files[0];
  }
  get fault() {
    return this.value?.size > this.limit && `The limit for a file here is ${this.limit / 1e6} MB.`;
  }
  reset() {
    this.input.value = "";
  }
}

const KINDS = { slider: Slider, menu: Menu, checks: Checks, upload: Upload };

export function findControls(element) {
  return Object.entries(JSON.parse(element.dataset.controls)).map(([name, declared]) => {
    const control = new KINDS[declared.kind]([...element.querySelectorAll(`[name="${name}"]`)], declared);
    control.reset();
    return Object.assign(control, { name, private: declared.private, initial: control.text });
  });
}

export function readAddress(explorer, controls) {
  const query = new URLSearchParams(location.search);
  for (const control of controls) {
    const text = query.get(`${explorer}.${control.name}`);
    if (text !== null && !control.private) control.text = text;
  }
}

export function writeAddress(explorer, controls, anchor) {
  const address = new URL(location);
  for (const { name, text, initial } of controls.filter((control) => !control.private)) {
    if (text === initial) address.searchParams.delete(`${explorer}.${name}`);
    else address.searchParams.set(`${explorer}.${name}`, text);
  }
  address.hash = anchor;
  history.replaceState(history.state, "", address);
}
