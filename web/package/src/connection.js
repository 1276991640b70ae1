// The caller's side of the worker. Commands wait here, since a worker that searches can take no message.

/** @import { WorkerMessage, WorkerRequest } from "./runner.js" */
import { Flag } from "./flag.js";

/**
 * A worker, in a browser or in Node.
 * @typedef {object} Thread
 * @property {(request: WorkerRequest) => void} post
 * @property {(isBusy: boolean) => void} setBusy An idle worker does not keep Node running.
 * @property {() => void} end
 */
/** @typedef {(hear: (message: WorkerMessage) => void) => Thread} Spawn */

/**
 * @typedef {object} Command
 * @property {string} line
 * @property {(line: string) => void} hear
 * @property {(error?: Error) => void} settle
 * @property {boolean} [isStopped]
 * @property {boolean} [isHit]
 * @property {WorkerMessage["search"]} [search]
 */

const keyword = (/** @type {string} */ line) => line.trim().split(/\s/, 1)[0].toLowerCase();

export class Connection {
  /** The first is with the worker. @type {Command[]} */
  #queue = [];
  #flags = { stop: new Flag(), ponderhit: new Flag() };
  #hasInputEnded = false;
  /** Why no more commands are taken. @type {Error | undefined} */
  #closure;
  #thread;

  /** @param {Spawn} spawn */
  constructor(spawn) {
    this.#thread = spawn((message) => this.#hear(message));
    this.#thread.setBusy(false);
  }

  /**
   * @param {string} line
   * @param {(line: string) => void} hear
   * @param {AbortSignal} [signal] Stops this command alone.
   * @returns {Promise<void>} It is settled when the command is done.
   */
  send(line, hear, signal) {
    return new Promise((resolve, reject) => {
      if (this.#closure) return reject(this.#closure);
      const abort = () => this.#stop([command]);
      const settle = (/** @type {Error | undefined} */ error) => {
        signal?.removeEventListener("abort", abort);
        return error ? reject(error) : resolve();
      };
      const command = { line, hear, settle, isStopped: signal?.aborted };
      signal?.addEventListener("abort", abort);
      if (keyword(line) === "stop" || line.trim().toLowerCase() === "quit") this.#stop(this.#queue);
      if (keyword(line) === "ponderhit") {
        for (const earlier of this.#queue) earlier.isHit = true;
        this.#flags.ponderhit.raise();
      }
      if (this.#queue.push(command) === 1) this.#dispatch();
      this.#attendToSearch();
    });
  }

  /** The commands that are not done, in order. */
  get pending() {
    return this.#queue.map(({ line }) => line);
  }

  /** Says that no `stop` will come, so that a search which waits for one ends. */
  endInput() {
    this.#hasInputEnded = true;
    this.#attendToSearch();
  }

  close(error = new Error("the engine is closed")) {
    this.#closure ??= error;
    this.#thread.end();
    for (const flag of Object.values(this.#flags)) flag.raise();
    for (const command of this.#queue.splice(0)) command.settle(this.#closure);
  }

  /** @param {Command[]} commands */
  #stop(commands) {
    for (const command of commands) command.isStopped = true;
    if (this.#queue[0]?.isStopped) this.#flags.stop.raise();
  }

  #dispatch() {
    const [next, { stop, ponderhit }] = [this.#queue[0], this.#flags];
    this.#thread.setBusy(Boolean(next));
    if (next)
      this.#thread.post({
        line: next.line,
        stop: next.isStopped || stop.token,
        ponderhit: next.isHit || ponderhit.token,
      });
  }

  /** During a search, `isready` is answered at once. */
  #attendToSearch() {
    const [running] = this.#queue;
    if (!running?.search) return;
    const isPonderingOver = running.isHit && !/\binfinite\b/i.test(running.line);
    if (this.#hasInputEnded && running.search.isEndless && !isPonderingOver) this.#stop([running]);
    const checks = this.#queue.filter(({ line }) => keyword(line) === "isready");
    this.#queue = this.#queue.filter((command) => !checks.includes(command));
    for (const { hear, settle } of checks) {
      hear("readyok");
      settle();
    }
  }

  /** @param {WorkerMessage} message */
  #hear({ lines, search, done, failure }) {
    const [running] = this.#queue;
    if (failure !== undefined) return this.close(new Error(failure));
    if (!running) return;
    if (search) {
      running.search = search;
      this.#attendToSearch();
    }
    // The command is over before its last line is heard, so that whatever that line prompts finds the engine idle.
    if (done) this.#queue.shift();
    if (done === "command") this.#dispatch();
    for (const line of lines ? lines.split("\n") : []) running.hear(line);
    if (done) running.settle();
    if (done === "all") this.close();
  }
}
