// The line beside an explorer's controls, which tells its state.

import { button, make, write } from "./dom.mjs";

const MEASURED_MS = 700; // the time left is a guess until the job has run this long

export class Status {
  constructor(element, retry) {
    this.text = element.querySelector("p");
    this.time = make("span", { className: "lnn-time" }); // outside the text that is read aloud
    this.retry = button("Try again", retry, { hidden: true });
    this.bar = make("progress", { max: 1, hidden: true, ariaLabel: "Progress" });
    element.append(this.time, this.retry, this.bar);
  }

  say(text, { retry = false } = {}) {
    write(this.text, text);
    // A button that hides itself would drop the keyboard's place.
    if (!retry && document.activeElement === this.retry) Object.assign(this.text, { tabIndex: -1 }).focus();
    this.retry.hidden = !retry;
  }

  progress(share) {
    const now = performance.now();
    if (!this.first || share < this.first.share) this.first = { share, now };
    const [done, spent] = [share - this.first.share, now - this.first.now];
    if (spent < MEASURED_MS || !done) return;
    Object.assign(this.bar, { value: share, hidden: false });
    write(this.time, timeLeft(((1 - share) * spent) / done / 1000));
  }

  endProgress() {
    this.first = undefined;
    this.bar.hidden = true;
    write(this.time, "");
  }
}

function timeLeft(seconds) {
  const [count, unit] = seconds < 90 ? [seconds, "s"] : seconds < 5400 ? [seconds / 60, "min"] : [seconds / 3600, "h"];
  return `About ${Math.ceil(count)} ${unit} left.`;
}
