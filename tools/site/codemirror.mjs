// The cells' editor, which bundle.mjs packs. Its colours are in book/_static/cells/cells.css.
// Tab is left to the browser, so that the editor is no trap for the keyboard.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const FAULTY = Decoration.line({ class: "lnn-cell-faulty" });

export function createEditor({ text, label, help, onChange, onRun }) {
  const fault = new Compartment();
  const run = () => onRun() ?? true;
  const view = new EditorView({
    doc: text,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      history(),
      lineNumbers(),
      fault.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, "aria-description": help, tabindex: 0 }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && edited(state)),
    ],
  });
  const start = (line) => view.state.doc.line(Math.min(line, view.state.doc.lines)).from;

  function edited(state) {
    mark();
    onChange(state.doc.toString());
  }

  function mark(line) {
    const marks = line ? EditorView.decorations.of(Decoration.set(FAULTY.range(start(line)))) : [];
    view.dispatch({ effects: fault.reconfigure(marks) });
  }

  return {
    element: view.dom,
    mark,
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    goTo(line) {
      view.focus();
      view.dispatch({ selection: { anchor: start(line) }, scrollIntoView: true });
    },
  };
}
