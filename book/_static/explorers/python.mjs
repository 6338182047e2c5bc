// The page's one Python, for explorers and cells. It lives in a worker, so that the page never
// freezes. A request starts it if need be, so after any failure, asking again is the retry.

const MANIFEST = new URL("../runtime.json", import.meta.url);
const SILENCE_MS = 60_000; // a download that sends nothing for this long has failed

/** Python, or something else that the page needs, did not load. The message is for the reader. */
export class Unavailable extends Error {}

/** A cell was ended by `stop`. */
export class Stopped extends Error {}

/** `state` is idle, starting, ready, occupied (by a cell) or failed. A new one fires "change". */
export const python = Object.assign(new EventTarget(), { state: "idle" });

/** `load`, but called only until it succeeds. */
export function once(load) {
  let loading;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    }));
}

export function notLoaded(address) {
  return new Unavailable(`The file ${String(address).split(/[?#]/)[0].split("/").at(-1)} did not load.`);
}

/** The addresses in runtime.json: a list for each key. */
export const runtime = once(async () => {
  const files = await fetch(MANIFEST, { signal: AbortSignal.timeout(SILENCE_MS) })
    .then((response) => response.json())
    .catch(() => Promise.reject(notLoaded(MANIFEST)));
  const resolve = (file) => new URL(file, MANIFEST).href;
  return Object.fromEntries(Object.entries(files).map(([key, file]) => [key, [file].flat().map(resolve)]));
});

const requests = new Map();
let count = 0;
let worker, watchdog;

/** The explorer's view of these values, or undefined if a newer request overtook this one. */
export function ask(name, values, progress) {
  return request({ explorer: { name, values } }, progress);
}

/** Run a cell, and hand each of its outputs to `show`. See tools/page/session.py. */
export function runCell(cell, show) {
  return request({ cell }, show);
}

/** End every cell. Only ending the worker can, so a new one takes over the explorers' requests. */
export function stop() {
  const running = python.state === "occupied";
  refuse(new Stopped(), ({ message }) => message.cell);
  if (running) start();
}

function request(message, report) {
  const id = ++count;
  return new Promise((resolve, reject) => {
    requests.set(id, { message: { id, ...message }, report, resolve, reject });
    if (["idle", "failed"].includes(python.state)) start();
    else sendWaiting();
  });
}

/** Cells go one at a time, and only to a Python that is ready, so that `stop` can take them back. */
function sendWaiting() {
  for (const waiting of requests.values()) {
    if (python.state !== "ready" || waiting.sentTo === worker) continue;
    waiting.sentTo = worker;
    worker.postMessage(waiting.message);
    if (waiting.message.cell) enter("occupied");
  }
}

function enter(state) {
  python.state = state;
  python.dispatchEvent(new Event("change"));
  sendWaiting();
}

function refuse(error, chosen = () => true) {
  for (const [id, waiting] of requests) {
    if (!chosen(waiting)) continue;
    requests.delete(id);
    waiting.reject(error);
  }
}

function end() {
  clearTimeout(watchdog);
  worker?.terminate();
  worker = undefined;
}

function fail(error) {
  end();
  refuse(error);
  enter("failed");
}

function expectNews() {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => fail(new Unavailable("The download has stalled.")), SILENCE_MS);
}

async function start() {
  end();
  enter("starting");
  try {
    const files = await runtime();
    const address = new URL("worker.mjs", import.meta.url);
    const mine = (worker = new Worker(address, { type: "module" }));
    worker.onerror = () => worker === mine && python.state === "starting" && fail(notLoaded(address));
    worker.onmessage = ({ data }) => worker === mine && (data.id ? receiveAnswer(data) : receiveNews(data));
    worker.postMessage({ files });
    expectNews();
  } catch (error) {
    fail(new Unavailable(error.message));
  }
}

function receiveNews({ ready, unavailable }) {
  if (python.state !== "starting") return;
  if (unavailable) return fail(new Unavailable(unavailable));
  if (!ready) return expectNews();
  clearTimeout(watchdog);
  enter("ready");
}

function receiveAnswer({ id, report, json, error, unavailable, crashed }) {
  const waiting = requests.get(id);
  if (report !== undefined) return waiting.report?.(report);
  requests.delete(id);
  if (unavailable) waiting.reject(new Unavailable(unavailable));
  else if (error) waiting.reject(new Error(error));
  else waiting.resolve(json && JSON.parse(json));
  if (crashed) start();
  else if (waiting.message.cell) enter("ready");
}
