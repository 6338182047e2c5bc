// One explorer on the page: read its controls, ask Python, and show the answer.
//
// Its state, and whether its result is old, are never stored. `render` works them out from what
// the controls say now and what they said for the result on show.

import { Address } from "./address.mjs";
import { draw, followPicks, loadCharts } from "./chart.mjs";
import { findControls, Refusal, valuesOf } from "./controls.mjs";
import { make, write } from "./dom.mjs";
import { Lines } from "./lines.mjs";
import { Player } from "./player.mjs";
import { ask, python, Unavailable } from "./python.mjs";
import { SaveMenu } from "./save.mjs";
import { Status } from "./status.mjs";

const NEAR = "400px";
const GRACE_MS = 250; // an answer that comes sooner needs no announcement, which would flicker
const TYPING_MS = 400;

export class Explorer {
  /** Requests are numbered. `asked` is the newest, and `answered` the one on show. */
  asked = 0;
  answered = 0;

  constructor(element) {
    this.element = element;
    this.name = element.dataset.explorer;
    this.controls = findControls(element);
    this.drawnFor = this.toldFor = this.settings; // the book was built with the defaults
    this.address = new Address(this.name, this.controls, element.id);
    this.status = new Status(this.part("status"), () => this.update());
    this.players = [...element.querySelectorAll(".lnn-play")].map(
      (button) => new Player(button, this.part("reading"), () => this.changed()),
    );
    this.saving = new SaveMenu(element, async (file) => ask(`${this.name}/${file}`, await valuesOf(this.controls)));
    this.lines = "python" in element.dataset ? new Lines() : undefined;
    for (const input of element.querySelectorAll(":disabled")) input.disabled = false;
    element.append(make("div", { className: "lnn-footer" }, this.lines?.button ?? "", this.saving.element));
    element.append(this.lines?.element ?? "");
    this.listen();
    this.follow();
  }

  part(name) {
    return this.element.querySelector(`.lnn-${name}`);
  }

  get settings() {
    return JSON.stringify(this.controls.map(({ text }) => text));
  }

  listen() {
    // Not on the whole element: a chart's pointer and a cell's editor fire "input" too.
    this.part("settings").addEventListener("input", ({ target }) => {
      const control = this.controls.find(({ element }) => element.contains(target));
      if (control.kind === "upload") {
        if (!target.files.length) return;
        for (const other of this.controls) if (other.private) other.reset();
        control.take();
      }
      this.changed(control.kind === "box" ? TYPING_MS : 0);
    });
    this.part("reset").addEventListener("click", () => {
      this.pause();
      for (const control of this.controls) control.reset();
      this.changed();
    });
    followPicks(this.part("charts"), (values) => {
      const before = this.settings;
      for (const control of this.controls) if (control.name in values) control.moveNear(values[control.name]);
      if (this.settings !== before) this.changed();
    });
    const wake = () => this.asked || this.update();
    new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && wake(), { rootMargin: NEAR }).observe(this.element);
    addEventListener("popstate", () => this.follow());
    addEventListener("beforeprint", () => this.render());
    python.addEventListener("change", () => this.pythonChanged());
  }

  /** Do as the address says. That cannot wait until the reader comes near, who may print first. */
  follow() {
    const before = this.settings;
    this.remark = this.address.read();
    if (this.settings !== before) {
      this.pause();
      this.update();
    }
    this.render();
  }

  pythonChanged() {
    const started = this.starting && python.state === "ready";
    this.starting = python.state === "starting";
    // A new Python has lost the reader's file, which their cells may open.
    const lostFile = this.answered === this.asked && this.controls.some(({ file }) => file);
    if (started && (this.failure instanceof Unavailable || lostFile)) this.update();
    else if (this.answered < this.asked) this.renderSoon();
  }

  pause() {
    for (const player of this.players) player.pause();
  }

  changed(delay) {
    this.remark = "";
    this.address.writeSoon();
    return this.update(delay);
  }

  async update(delay) {
    const ticket = ++this.asked;
    const { settings } = this;
    const newest = () => ticket === this.asked;
    const hadFailed = this.failure;
    this.failure = undefined;
    this.status.endProgress();
    for (const control of this.controls) control.refresh();
    if (hadFailed || !this.answered) this.render();
    else this.renderSoon();
    try {
      if (delay) await new Promise((resume) => setTimeout(resume, delay));
      const values = await valuesOf(this.controls);
      if (!newest()) return;
      const progress = (share) => newest() && this.status.progress(share);
      const [view] = await Promise.all([ask(this.name, values, progress), loadCharts()]);
      if (!view || ticket < this.answered) return;
      if (newest()) this.settle(view);
      else if (view.charts.length) this.overtaken(view, settings);
      this.answered = ticket;
    } catch (error) {
      if (!newest()) return;
      this.answered = ticket;
      this.fail(error);
    }
    if (!newest()) return;
    this.status.endProgress();
    this.render();
    this.element.dispatchEvent(new Event("drawn"));
  }

  settle(view) {
    for (const control of this.controls) if (view.menus[control.name]) control.fill(...view.menus[control.name]);
    this.present(view, this.settings);
    if (view.charts.length) return;
    this.fail(new Refusal(view.reading));
    for (const { label, element } of this.controls)
      if (view.reading.includes(label)) element.closest(".lnn-settings details")?.setAttribute("open", "");
  }

  /** During a drag, each answer is a little behind the slider. It starts the grace afresh. */
  overtaken(view, settings) {
    this.present(view, settings);
    if (!this.grace) return;
    this.grace = clearTimeout(this.grace);
    this.renderSoon();
  }

  fail(error) {
    this.failure = error;
    this.pause();
  }

  /** A refusal has no charts. The last ones keep their place, unless it has more of its own to show. */
  present(view, settings) {
    this.element.view = view;
    this.toldFor = settings;
    if (view.details !== this.details) this.part("details").innerHTML = this.details = view.details; // escaped by display/markup.py
    write(this.part("reading"), view.charts.length ? view.reading : "");
    if (!view.charts.length && !view.details) return;
    this.drawnFor = view.charts.length ? settings : undefined;
    this.part("charts").replaceChildren(...view.charts.map((chart) => draw(chart)));
    if (view.legend !== this.legend) this.part("legend").innerHTML = this.legend = view.legend;
    this.saving.list(view.files);
    this.source = view.python || this.source;
  }

  get state() {
    if (this.failure) return "failed";
    if (this.answered === this.asked) return this.asked ? "current" : "idle";
    return ["ready", "occupied"].includes(python.state) && window.Plot ? "computing" : "loading";
  }

  renderSoon() {
    this.element.dataset.state = this.state;
    this.saving.disable(this.drawnFor !== this.settings);
    this.grace ??= setTimeout(() => this.render(), GRACE_MS);
  }

  render() {
    this.grace = clearTimeout(this.grace);
    const { state, settings, failure } = this;
    const [oldCharts, oldText] = [this.drawnFor !== settings, this.toldFor !== settings];
    this.element.dataset.state = state;
    for (const name of ["legend", "charts"]) markOld(this.part(name), oldCharts);
    for (const name of ["reading", "details"]) markOld(this.part(name), oldText);
    this.saving.disable(oldCharts);
    this.lines?.show(this.source, oldCharts);
    const age = oldText || (oldCharts && this.part("charts").children.length) ? "The faded result is old." : "";
    const sentences = {
      idle: ["This comes to life as you get near it."],
      loading: ["Starting Python in your browser…", age],
      computing: [python.state === "occupied" ? "Waiting for a cell to finish…" : "Computing…", age],
      current: ["Up to date.", this.address.promise],
      failed: [explain(failure), age],
    };
    const text = [...sentences[state], this.remark].filter(Boolean).join(" ");
    this.status.say(text, { retry: Boolean(failure) && !(failure instanceof Refusal) });
  }
}

function markOld(part, old) {
  part.classList.toggle("lnn-old", old);
  part.ariaDisabled = old ? "true" : null;
}

function explain(error) {
  return error instanceof Refusal || error instanceof Unavailable ? error.message : `This explorer failed: ${error?.message}.`;
}
