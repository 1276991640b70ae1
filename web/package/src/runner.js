// The worker's side: it runs one command at a time.

/** @import { Token } from "./flag.js" */
import { Flag, isRaised, watch } from "./flag.js";
import { instantiate } from "./wasm.js";

/** @typedef {{ line: string, stop: Token, ponderhit: Token }} WorkerRequest */
/**
 * @typedef {object} WorkerMessage
 * @property {string} [lines]
 * @property {{ isEndless: boolean }} [search] The command has begun, and is a search.
 * @property {"command" | "all"} [done]
 * @property {string} [failure]
 */

// The bits of the number that the module's `read` returns for a command.
const [SEARCH, INFINITE, PONDER, QUIT] = [1, 2, 4, 8];
const NAP_MILLISECONDS = 2;

/**
 * @param {() => Promise<BufferSource>} load
 * @param {(message: WorkerMessage) => void} tell
 * @returns {(request: WorkerRequest) => void}
 */
export function runner(load, tell) {
  let [lastLines, signals] = ["", () => 0];
  const ready = (async () => {
    const probe = new Flag();
    if (isRaised(probe.token)) throw new Error("the page's content security policy must allow connect-src blob:");
    probe.raise();
    const send = (/** @type {string} */ lines) => tell({ lines });
    return instantiate(await load(), { reply: (lines) => (lastLines = lines), send, signals: () => signals() });
  })();
  const fail = (/** @type {unknown} */ error) => tell({ failure: error instanceof Error ? error.message : `${error}` });
  ready.catch(fail);

  /** @param {WorkerRequest} request */
  async function run({ line, stop, ponderhit }) {
    const call = await ready;
    const kind = call("read", line);
    if (kind & SEARCH) tell({ search: { isEndless: (kind & (INFINITE | PONDER)) !== 0 } });
    const [isStopped, isHit] = [watch(stop), watch(ponderhit)];
    let clockStarted = kind & PONDER ? Infinity : performance.now();
    signals = () => {
      if (clockStarted === Infinity && isHit()) clockStarted = performance.now();
      return Number(isStopped()) + 2 * Number(clockStarted < Infinity);
    };
    lastLines = "";
    const hold = call("run");
    // A search that ends early holds back its `bestmove` until `movetime`, `ponderhit` or `stop` allows it.
    while (hold >= 0 && !(signals() & 1) && performance.now() < clockStarted + hold)
      await new Promise((done) => setTimeout(done, NAP_MILLISECONDS));
    tell({ lines: lastLines, done: kind & QUIT ? "all" : "command" });
  }
  return (request) => void run(request).catch(fail);
}
