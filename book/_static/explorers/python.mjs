// The page's one Python, which lives in a worker so that the page never freezes.

const MANIFEST = new URL("../runtime.json", import.meta.url);

export const runtime = fetch(MANIFEST)
  .then((response) => response.json())
  .then((files) => {
    const resolve = (file) => new URL(file, MANIFEST).href;
    return Object.fromEntries(Object.entries(files).map(([key, file]) => [key, [file].flat().map(resolve)]));
  });

const waiting = new Map();
let requests = 0;

const started = runtime.then(
  (files) =>
    new Promise((resolve, reject) => {
      const worker = new Worker(new URL("worker.mjs", import.meta.url), { type: "module" });
      worker.onerror = () => reject(new Error("The browser would not start a worker."));
      worker.onmessage = ({ data: { id, share, json, error } }) => {
        const request = waiting.get(id) ?? { resolve: () => resolve(worker), reject };
        if (share !== undefined) return request.progress(share);
        waiting.delete(id);
        if (error) request.reject(new Error(error));
        else request.resolve(json && JSON.parse(json));
      };
      worker.postMessage({ files });
    }),
);

/** The explorer's view of these values, or undefined if a newer request overtook this one. */
export async function ask(name, values, progress) {
  const id = ++requests;
  const worker = await started;
  worker.postMessage({ id, name, values });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject, progress }));
}
