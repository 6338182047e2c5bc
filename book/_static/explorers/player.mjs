// The Play button, which moves a slider one stop at a time.

const FRAME_MS = 90;
const CALM_FRAME_MS = 700;

export class Player {
  /** `step` shows the slider's new value, and resolves when it has. */
  constructor(button, reading, step) {
    Object.assign(this, { button, reading, step, slider: button.nextElementSibling });
    button.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
    this.slider.addEventListener("input", () => this.pause());
  }

  async play() {
    const { slider } = this;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const playing = (this.playing = Symbol());
    this.button.textContent = "Pause";
    this.reading.ariaLive = "off"; // a screen reader would otherwise read every frame
    let frame = slider.value === slider.max || !this.played ? 0 : slider.valueAsNumber;
    this.played = true;
    for (; frame <= slider.max && this.playing === playing; frame++) {
      slider.value = frame;
      const pause = new Promise((resume) => setTimeout(resume, calm ? CALM_FRAME_MS : FRAME_MS));
      await Promise.all([this.step(), pause]);
    }
    if (this.playing === playing) this.pause();
  }

  pause() {
    if (!this.playing) return;
    this.playing = undefined;
    this.button.textContent = "Play";
    this.reading.ariaLive = "polite";
  }
}
