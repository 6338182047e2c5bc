// The browser's side of TicksInput: a native box for each name.

const make = (name, properties) => Object.assign(document.createElement(name), properties);

function render({ model, el }) {
  const group = el.appendChild(make("fieldset"));
  const boxes = () => [...group.querySelectorAll("input")];
  const tick = () => boxes().forEach((box) => (box.checked = model.get("ticked").includes(box.value)));
  const fill = () => {
    group.replaceChildren(make("legend", { textContent: model.get("label") }));
    for (const name of model.get("names")) {
      group.appendChild(make("label")).append(make("input", { type: "checkbox", value: name }), name);
    }
    tick();
  };
  model.on("change:names", fill);
  model.on("change:ticked", tick);
  fill();

  group.onchange = () => {
    model.set("ticked", boxes().filter((box) => box.checked).map((box) => box.value));
    model.set("touched", true);
    model.save_changes();
  };
}

export default { render };
