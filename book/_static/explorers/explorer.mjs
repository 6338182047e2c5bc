// One explorer on the page: read its controls, ask Python, and show the answer.

import { draw, loadCharts } from "./chart.mjs";
import { findControls, readAddress, writeAddress } from "./controls.mjs";
import { ask } from "./python.mjs";

const FRAME_MS = 90;
const CALM_FRAME_MS = 700;
const ADDRESS_MS = 120; // browsers limit how often the address may change

export class Explorer {
  constructor(element) {
    this.element = element;
    this.name = element.dataset.explorer;
    this.controls = findControls(element);
    this.asked = this.shown = 0;
    readAddress(this.name, this.controls);
    for (const input of element.querySelectorAll(":disabled")) input.disabled = false;
    element.addEventListener("input", (event) => {
      if (event.target.closest(".lnn-track")?.querySelector(".lnn-play")) this.pause();
      this.changed();
    });
    this.part("reset").addEventListener("click", () => {
      this.pause();
      for (const control of this.controls) control.reset();
      this.changed();
    });
    this.part("play")?.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
    this.say("loading", "Starting Python in your browser…");
    this.update();
  }

  part(name) {
    return this.element.querySelector(`.lnn-${name}`);
  }

  say(state, text) {
    this.element.dataset.state = state;
    this.part("status").textContent = text;
  }

  progress(share) {
    const bar = this.element.querySelector("progress");
    bar.style.visibility = share === undefined ? "hidden" : "visible";
    bar.value = share ?? 0;
  }

  changed() {
    this.saving ??= setTimeout(() => {
      this.saving = undefined;
      writeAddress(this.name, this.controls, this.element.id);
    }, ADDRESS_MS);
    return this.update();
  }

  async update() {
    for (const control of this.controls) control.refresh?.();
    const ticket = ++this.asked;
    const values = Object.fromEntries(this.controls.map(({ name, value }) => [name, value]));
    const fault = this.controls.find((control) => control.fault)?.fault;
    if (this.element.dataset.state === "live") this.element.dataset.state = "busy";
    try {
      const answer = fault
        ? { charts: [], legend: "", reading: fault, details: "", menus: {} }
        : ask(this.name, values, (share) => this.progress(share));
      const [view] = await Promise.all([answer, loadCharts()]);
      if (view && ticket > this.shown) this.present(view, ticket);
    } catch (error) {
      this.pause();
      this.progress();
      this.say("failed", `Python could not run, so this figure stays as it was. ${error.message}`);
    }
  }

  present(view, ticket) {
    this.shown = ticket;
    this.element.view = view;
    const charts = this.part("charts");
    // With nothing to draw, the last charts keep their place but are marked as out of date.
    charts.classList.toggle("lnn-stale", !view.charts.length);
    if (view.charts.length) {
      charts.replaceChildren(...view.charts.map(draw));
      this.part("legend").innerHTML = view.legend; // escaped by display/markup.py
    }
    this.part("details").innerHTML = view.details;
    this.part("reading").textContent = view.reading;
    if (ticket < this.asked) return;
    for (const control of this.controls)
      if (view.menus[control.name]) control.fill(...view.menus[control.name]);
    this.progress();
    this.say("live", "Running in your browser. The address holds these settings.");
    this.element.dispatchEvent(new Event("drawn"));
  }

  async play() {
    const slider = this.part("play").nextElementSibling;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const playing = (this.playing = Symbol());
    this.part("play").textContent = "Pause";
    this.part("reading").ariaLive = "off"; // a screen reader would otherwise read every frame
    let frame = slider.value === slider.max || !this.played ? 0 : slider.valueAsNumber;
    this.played = true;
    for (; frame <= slider.max && this.playing === playing; frame++) {
      slider.value = frame;
      const pause = new Promise((resume) => setTimeout(resume, calm ? CALM_FRAME_MS : FRAME_MS));
      await Promise.all([this.changed(), pause]);
    }
    if (this.playing === playing) this.pause();
  }

  pause() {
    if (!this.playing) return;
    this.playing = undefined;
    this.part("play").textContent = "Play";
    this.part("reading").ariaLive = "polite";
  }
}
