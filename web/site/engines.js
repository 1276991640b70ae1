// Engines in workers. One is started for each search that runs beside another, and kept for the next.

import { Engine } from "../package/src/browser.js";

/** @type {Promise<Engine>[]} */
const idle = [];

async function start() {
  const engine = new Engine();
  // This waits until the worker has loaded, so that no clock runs meanwhile.
  await engine.newGame();
  return engine;
}

/** Starts an engine now, so that the first move does not wait for it. */
export function warmUp() {
  const engine = start();
  idle.push(engine);
  // If it fails, the first search starts another and reports the cause.
  engine.catch(() => idle.includes(engine) && idle.splice(idle.indexOf(engine), 1));
}

/**
 * Gives `work` the sole use of an engine that is running. One that has failed is not used again.
 * @template T
 * @param {(engine: Engine) => Promise<T>} work
 */
export async function withEngine(work) {
  const leased = idle.pop() ?? start();
  const engine = await leased;
  try {
    const result = await work(engine);
    idle.push(leased);
    return result;
  } catch (error) {
    engine.close();
    throw error;
  }
}
