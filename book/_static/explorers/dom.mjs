/** An element with these properties and children. A child that is a string stays text. */
export function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

/** Change a text only if it differs, since a screen reader would otherwise repeat it. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
