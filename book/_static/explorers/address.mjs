// An explorer's settings in the page's address, as in ?race.depth=4. Private controls stay out.

const PAUSE_MS = 150; // browsers limit how often the address may change

export class Address {
  constructor(explorer, controls, anchor) {
    Object.assign(this, { anchor, prefix: `${explorer}.`, controls: controls.filter((one) => !one.private) });
    const held = new Intl.ListFormat("en-GB").format(this.controls.map(({ label }) => label));
    this.promise =
      this.controls.length === controls.length
        ? "The address holds these settings."
        : `The address holds ${held ? `only ${held}, and ` : ""}nothing about your file.`;
    // A link must not leave behind an entry of the history that lacks the last move.
    addEventListener("click", () => this.waiting && this.write(this.anchor), true);
  }

  /** Set the controls from the address, and mend it. Returns a sentence on what did not fit. */
  read() {
    const given = new Map([...new URLSearchParams(location.search)].filter(([key]) => key.startsWith(this.prefix)));
    const faults = [];
    for (const control of this.controls) {
      const text = given.get(this.prefix + control.name);
      given.delete(this.prefix + control.name);
      control.reset();
      if (text === undefined) continue;
      control.read(text);
      if (!control.holds(text)) faults.push(`The link's ${control.label} is not on offer, so it is ${control.shown}.`);
    }
    if (given.size) faults.push("The link has a setting that this explorer lacks.");
    this.write(location.hash);
    return faults.join(" ");
  }

  writeSoon() {
    this.waiting ??= setTimeout(() => this.write(this.anchor), PAUSE_MS);
  }

  write(hash) {
    this.waiting = clearTimeout(this.waiting);
    const address = new URL(location);
    const query = address.searchParams;
    const moved = this.controls.filter(({ text, initial }) => text !== initial);
    const wanted = new Map(moved.map(({ name, text }) => [this.prefix + name, text]));
    for (const key of [...query.keys()]) if (key.startsWith(this.prefix) && !wanted.has(key)) query.delete(key);
    for (const [key, text] of wanted) query.set(key, text);
    address.search = address.search.replaceAll("%2C", ",");
    address.hash = hash;
    if (address.href !== location.href) history.replaceState(history.state, "", address);
  }
}
