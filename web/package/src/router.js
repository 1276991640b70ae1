// Sends a query that brings its own position to a second worker while the first one searches, so that it need not wait.

/** @import { Spawn } from "./connection.js" */
import { Connection } from "./connection.js";

const IS_QUERY = /^\s*(legalmoves|movelist|actions|enumerate|eval|fen|d|book|query\s+\w+)\s+position\b/i;
const IS_JOB = /^\s*(go|perft|split|puzzle|bench|enumerate(?!\s+position))\b/i;
/** Captures an option's name. The second worker never searches, so it needs no hash table of the first one's size. */
const OPTION = /^\s*setoption\s+name\s+(?!hash\b|clear)(.+?)\s+value\b/i;

export class Router {
  /** It is started when it is first needed. @type {Connection | undefined} */
  #helper;
  /** The `setoption` commands that the first worker has accepted, by name. @type {Map<string, string>} */
  #options = new Map();
  /** The options that the helper has been sent, as one text. */
  #helpersOptions = "";
  #main;
  #spawn;

  /** @param {Spawn} spawn */
  constructor(spawn) {
    this.#spawn = spawn;
    this.#main = new Connection(spawn);
  }

  /** @type {Connection["send"]} */
  send(line, hear, signal) {
    // Only a query needs this list, which can be long.
    const pending = IS_QUERY.test(line) ? this.#main.pending : undefined;
    // A query also follows those that the helper still has, so that their replies keep their order.
    if (pending && (this.#helper?.pending.length || pending.some((it) => IS_JOB.test(it))))
      return this.#readyHelper(pending).send(line, hear, signal);
    const name = OPTION.exec(line)?.[1].toLowerCase().replace(/[\s_]/g, "");
    if (!name) return this.#main.send(line, hear, signal);
    let isRefused = false;
    const check = (/** @type {string} */ reply) => {
      isRefused ||= reply.startsWith("info string error: ");
      hear(reply);
    };
    return this.#main.send(line, check, signal).then(() => void (isRefused || this.#options.set(name, line)));
  }

  /**
   * The helper, with the options that the first search among the `pending` commands has.
   * @param {string[]} pending
   */
  #readyHelper(pending) {
    const helper = (this.#helper ??= new Connection(this.#spawn));
    const job = pending.findIndex((line) => IS_JOB.test(line));
    const options = [
      ...this.#options.values(),
      ...pending.slice(0, job < 0 ? undefined : job).filter((it) => OPTION.test(it)),
    ];
    // If the helper fails, the query that follows these says so.
    if (this.#helpersOptions !== (this.#helpersOptions = options.join("\n")))
      for (const option of options) helper.send(option, () => {}).catch(() => {});
    return helper;
  }

  endInput() {
    this.#main.endInput();
  }

  close() {
    for (const connection of [this.#main, this.#helper]) connection?.close();
  }
}
