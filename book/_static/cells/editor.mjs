// A cell's text box: CodeMirror, or a plain one where the site has none or it does not load.

import { make } from "../explorers/dom.mjs";
import { runtime } from "../explorers/python.mjs";

/** Resolves to `{ element, setText(text), goTo(line), mark(line) }`. See tools/site/codemirror.mjs. */
export async function openEditor({ text, ...options }) {
  const { createEditor } = await runtime()
    .then(({ editor: [address] }) => (address ? import(address) : Promise.reject()))
    .catch(() => ({ createEditor: plainEditor }));
  return createEditor({ text: text(), ...options });
}

function plainEditor({ text, label, help, onChange, onRun }) {
  const element = make("textarea", { ariaLabel: label, ariaDescription: help, spellcheck: false, autocapitalize: "off" });
  const setText = (text) => Object.assign(element, { value: text, rows: text.split("\n").length + 1 });
  setText(text);
  element.oninput = () => onChange(element.value);
  element.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onRun();
  };
  const goTo = (line) => {
    const start = element.value.split("\n", line - 1).reduce((sum, before) => sum + before.length + 1, 0);
    element.setSelectionRange(start, start);
    element.focus();
  };
  return { element, setText, goTo, mark() {} };
}
