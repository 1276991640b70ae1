import { Worker } from "node:worker_threads";

/** @type {import("./connection.js").Spawn} */
export function spawn(hear) {
  // Flags of the caller's, such as --input-type, would keep the worker from starting.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", hear);
  worker.on("error", ({ message }) => hear({ failure: message }));
  return {
    post: (request) => worker.postMessage(request),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    end: () => void worker.terminate(),
  };
}
