// Engines in workers. One is started for each search that runs beside another, and kept for the next.

/** @import { Call } from "./logic.js" */
import { Engine } from "../package/src/browser.js";

const HASH_MEBIBYTES = 16;

/** @type {Promise<Engine>[]} */
const idle = [];

async function start() {
  const engine = new Engine();
  await engine.setOption("Hash", HASH_MEBIBYTES);
  return engine;
}

/** Starts an engine now, so that the first move does not wait for it. */
export function warmUp() {
  const engine = start();
  idle.push(engine);
  // The first search starts another, and says what is wrong.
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

/**
 * Runs the searches of one of the logic's inquiries, and returns its last answer. The first search is always made, however
 * soon it is stopped.
 * @param {Call} call
 * @param {Engine} engine
 * @param {number} inquiry
 * @param {AbortSignal} signal
 * @param {(answer: any) => void} [onAnswer]
 */
export async function conduct(call, engine, inquiry, signal, onAnswer) {
  /** @type {any} */
  let last;
  const onLine = (/** @type {string} */ line) => {
    const answer = call("hear", { inquiry, line });
    if (answer) onAnswer?.(answer);
    last = answer ?? last;
  };
  try {
    for (let errand; (errand = call("errand", { inquiry }));) {
      const commands = [`setoption name UCI_AnalyseMode value ${errand.is_analysis}`, ...errand.commands.split("\n")];
      await Promise.all(commands.map((command) => engine.send(command, { onLine, signal })));
      if (signal.aborted) break;
    }
    return last;
  } finally {
    call("forget", { inquiry });
  }
}
