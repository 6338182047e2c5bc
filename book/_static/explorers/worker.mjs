// Runs lnnlib in Pyodide. Explorers take turns, and each works only on its newest request.
// A cell runs to its end, unless python.mjs ends this worker.

const SLICE_MS = 40;
const READERS_MS = 120_000;
const newest = new Map();
let pyodide, addresses, readers, session;

class NotLoaded extends Error {
  constructor(address, status) {
    super(`The file ${String(address).split("/").at(-1)} did not load${status ? ` (${status})` : ""}.`);
  }
}

self.onmessage = async ({ data: { files, id, explorer, cell } }) => {
  try {
    if (files) await start(files);
    else postMessage({ id, json: await (cell ? run(id, cell) : answer(id, explorer)) });
  } catch (error) {
    const message = String(error.message).trim().split("\n").at(-1) || "Python has crashed.";
    if (files || error instanceof NotLoaded) postMessage({ id, unavailable: message });
    else postMessage({ id, error: message, crashed: !alive() });
  }
};

function alive() {
  try {
    return pyodide.runPython("True");
  } catch {
    return false;
  }
}

/** Read a file to its end, and tell the page that bytes are still coming. */
async function download(address, response = fetch(address)) {
  const chunks = [];
  try {
    response = await response;
    if (!response.ok) throw response;
    const write = (chunk) => postMessage({ chunks: chunks.push(chunk) });
    await response.body.pipeTo(new WritableStream({ write }));
  } catch (error) {
    throw new NotLoaded(address, error.status);
  }
  return new Blob(chunks).arrayBuffer();
}

/** Pyodide only logs a file of its own that fails, and then waits for ever. So watch over it. */
async function startPyodide(address) {
  const script = (file) => import(file).catch(() => Promise.reject(new NotLoaded(file)));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    [address, new URL("pyodide.asm.mjs", address)].map(script),
  );
  const [fetch, instantiate] = [self.fetch.bind(self), WebAssembly.instantiateStreaming];
  return new Promise((resolve, reject) => {
    self.fetch = (file, options) => {
      const response = fetch(file, options);
      download(file, response.then((whole) => whole.clone())).catch(reject);
      return response;
    };
    WebAssembly.instantiateStreaming = (...given) =>
      instantiate(...given).catch(() => new Promise(() => reject(new NotLoaded("pyodide.asm.wasm"))));
    loadPyodide({ indexURL: new URL(".", address).href, createPyodideModule }).then(resolve, reject);
  }).finally(() => {
    self.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiate;
  });
}

function install(archive) {
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(archive, "zip", { extractDir });
}

async function start(files) {
  addresses = files;
  const archives = Promise.all(files.python.map((address) => download(address)));
  [pyodide] = await Promise.all([startPyodide(files.pyodide[0]), archives]);
  (await archives).forEach(install);
  pyodide.pyimport("tools.page.explorers");
  postMessage({ ready: true });
}

/** The packages that read a table, which most pages never need. */
async function loadReaders() {
  const get = (address) => download(address, fetch(address, { signal: AbortSignal.timeout(READERS_MS) }));
  readers ??= Promise.all(addresses.tables.map(get)).then((archives) => archives.forEach(install));
  await readers.catch((error) => {
    readers = undefined;
    throw error;
  });
}

/** Let waiting messages in. A timer would do, but browsers slow those down. */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

async function answer(id, { name, values }) {
  newest.set(name, id);
  await breathe();
  for (const [key, value] of Object.entries(values)) {
    if (value !== undefined && !(value instanceof Blob)) continue;
    await loadReaders();
    values[key] = await value?.arrayBuffer();
  }
  const given = pyodide.toPy(values);
  const job = pyodide.pyimport("tools.page.explorers").answer(name, given);
  try {
    for (let since = performance.now(); newest.get(name) === id; ) {
      const { done, value } = job.next();
      if (done) return value;
      if (performance.now() - since < SLICE_MS) continue;
      postMessage({ id, report: value });
      await breathe();
      since = performance.now();
    }
  } finally {
    job.close();
    job.destroy();
    given.destroy();
  }
}

async function run(id, cell) {
  if (cell.some(({ source }) => source.includes("read_table"))) await loadReaders();
  session ??= pyodide.pyimport("tools.page.session").Session();
  return session.answer(JSON.stringify(cell), (output) => postMessage({ id, report: JSON.parse(output) }));
}
