// The package, in a browser.

import { BaseEngine } from "./engine.js";

/** @typedef {import("./engine.js").Limits} Limits */
/** @typedef {import("./engine.js").Outcome} Outcome */
/** @typedef {import("./engine.js").Position} Position */
/** @typedef {import("./replies.js").Analysis} Analysis */
/** @typedef {import("./replies.js").BookMove} BookMove */
/** @typedef {import("./replies.js").Line} Line */
/** @typedef {import("./replies.js").Move} Move */
/** @typedef {import("./replies.js").Score} Score */

/** @type {import("./connection.js").Spawn} */
function spawn(hear) {
  // Bundlers look for exactly this shape.
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = ({ message }) => hear({ failure: message || "the engine's worker could not be loaded" });
  return { post: (request) => worker.postMessage(request), setBusy() {}, end: () => worker.terminate() };
}

/** An engine in a worker of its own. It runs its commands in order. */
export class Engine extends BaseEngine {
  constructor() {
    super(spawn);
  }
}
