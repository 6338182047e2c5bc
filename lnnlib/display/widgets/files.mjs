// The browser's side of files.py: it sends the pieces of a file that Python asks for, and saves one.

const make = (name, properties) => Object.assign(document.createElement(name), properties);
const button = (textContent, onclick) =>
  make("button", { textContent, onclick, className: "jupyter-button", style: "width: auto; margin: 2px" });

function upload({ model, el }) {
  let file, token;
  const input = make("input", { type: "file", hidden: true });
  const inUse = make("span", { style: "margin: 0 8px; overflow-wrap: anywhere" });
  el.append(input, button(`${model.get("label")}…`, () => input.click()), inUse);

  const name = () => (inUse.textContent = model.get("in_use") ? `In use: ${model.get("in_use")}` : "No file chosen");
  model.on("change:in_use", name);
  name();

  input.onchange = () => {
    if (!input.files.length) return;
    [file, token] = [input.files[0], Math.random()];
    input.value = ""; // or a corrected file of the same name would be no change
    model.send({ token, name: file.name, size: file.size });
  };
  model.on("msg:custom", async (wanted) => {
    if (wanted.token !== token) return; // for an earlier file, or for another view of this widget
    const piece = await file.slice(wanted.start, wanted.end).arrayBuffer().catch(() => null);
    model.send({ token: wanted.token }, undefined, piece ? [piece] : []);
  });
}

function downloads({ model, el }) {
  const token = Math.random();
  const offer = () =>
    el.replaceChildren(...model.get("names").map((name) => button(`Save ${name}`, () => model.send({ token, name }))));
  model.on("change:names", offer);
  offer();

  model.on("msg:custom", (made, buffers) => {
    if (made.token !== token) return;
    const href = URL.createObjectURL(new Blob(buffers));
    make("a", { href, download: made.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export default { render: (view) => ({ upload, downloads })[view.model.get("kind")](view) };
