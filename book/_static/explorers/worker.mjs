// Runs lnnlib in Pyodide. Explorers take turns, and each works only on its newest request.

const SLICE_MS = 40;
const newest = new Map();
let python;

self.onmessage = async ({ data: { files, id, name, values } }) => {
  try {
    if (files) {
      python = await start(files);
      postMessage({});
    } else {
      newest.set(name, id);
      postMessage({ id, json: await answer(id, name, values) });
    }
  } catch (error) {
    postMessage({ id, error: String(error.message).trim().split("\n").at(-1) });
  }
};

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} did not load (${response.status}).`);
  return response.arrayBuffer();
}

async function start(files) {
  const [pyodide, ...archives] = await Promise.all([
    import(files.pyodide[0]).then(({ loadPyodide }) => loadPyodide()),
    ...files.python.map(download),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  const install = (archive) => pyodide.unpackArchive(archive, "zip", { extractDir });
  archives.forEach(install);
  let readers;
  return {
    pyodide,
    page: pyodide.pyimport("lnnlib.display.page"),
    loadReaders: () => (readers ??= Promise.all(files.tables.map(download)).then((all) => all.forEach(install))),
  };
}

/** Let waiting messages in. A timer would do, but browsers slow those down. */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

async function answer(id, name, values) {
  await breathe();
  for (const [key, value] of Object.entries(values)) {
    if (value !== undefined && !(value instanceof File)) continue;
    await python.loadReaders();
    values[key] = await value?.arrayBuffer();
  }
  const given = python.pyodide.toPy(values);
  const job = python.page.answer(name, given);
  try {
    for (let since = performance.now(); newest.get(name) === id; ) {
      const { done, value } = job.next();
      if (done) return value;
      if (performance.now() - since < SLICE_MS) continue;
      postMessage({ id, share: value });
      await breathe();
      since = performance.now();
    }
  } finally {
    job.close();
    job.destroy();
    given.destroy();
  }
}
