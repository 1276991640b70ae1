// The line protocol, and promises over it.

/** @import { Spawn } from "./connection.js" */
/** @import { Analysis, BookMove, Move } from "./replies.js" */
import { Router } from "./router.js";
import { readBookMoves, readMove, withInfo } from "./replies.js";

/**
 * A layout's name or a FEN, alone or with the moves that were played from it. Repetitions need the moves.
 * @typedef {string | { start: string, moves?: readonly string[] }} Position
 */
/**
 * A search ends at the first of its limits. Times are in milliseconds.
 * @typedef {object} Limits
 * @property {number} [depth]
 * @property {number} [nodes]
 * @property {number} [movetime]
 * @property {AbortSignal} [signal] Ends it at once, with what it has found.
 */
/**
 * @typedef {object} SearchExtras
 * @property {number} [mate] Look for a win within this number of moves.
 * @property {number} [btime] Black's clock.
 * @property {number} [wtime]
 * @property {number} [binc] Black's increment.
 * @property {number} [winc]
 * @property {number} [multipv] How many lines to find.
 * @property {readonly string[]} [searchmoves] The only first moves to consider.
 * @property {boolean} [threat] Search what the foe would do if the side to move passed. The scores are for the foe.
 * @property {(analysis: Analysis) => void} [onProgress]
 */
/** @typedef {{ winner: "black" | "white" | null, reason: "ejections" | "nomoves" | "repetition" | "maxplies" }} Outcome */

const ERROR = "info string error: ";
const LIMITS = ["depth", "nodes", "movetime"];
const SEARCH_LIMITS = [...LIMITS, "mate", "btime", "wtime", "binc", "winc"];

/** @param {Position} position */
function positionCommand(position) {
  const { start, moves = [] } = typeof position === "string" ? { start: position } : (position ?? {});
  if (typeof start !== "string" || !Array.isArray(moves))
    throw new TypeError("expected a layout's name, a FEN, or { start, moves } with an array of moves");
  return `position fen ${start.trim()} moves ${moves.join(" ")}`;
}

/**
 * @param {Record<string, unknown>} limits
 * @param {string[]} known
 */
function limitWords(limits, known) {
  const words = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of words) {
    if (!known.includes(name)) throw new TypeError(`${name} is not known: expected one of ${known.join(", ")}`);
    if (!Number.isFinite(value)) throw new TypeError(`${name} must be a number`);
  }
  return words.map(([name, value]) => ` ${name} ${Math.round(Number(value))}`).join("");
}

/** An engine in a worker of its own. It runs its commands in order, but questions about the rules do not wait for a search. */
export class BaseEngine {
  /** @type {Set<(line: string) => void>} */
  #listeners = new Set();
  #connection;

  /** @param {Spawn} spawn */
  constructor(spawn) {
    this.#connection = new Router(spawn);
  }

  /**
   * Sends one line of the protocol.
   * @param {string} line
   * @param {{ onLine?: (line: string) => void, signal?: AbortSignal }} [options] The signal stops this command alone.
   * @returns {Promise<string[]>} The lines of its reply, once it is done. A refusal is such a line too.
   */
  async send(line, { onLine, signal } = {}) {
    if (typeof line !== "string" || /[\r\n]/.test(line)) throw new TypeError("expected one line of text");
    /** @type {string[]} */
    const lines = [];
    const hear = (/** @type {string} */ heard) => {
      lines.push(heard);
      // A listener that throws must not keep a line from the others.
      for (const listener of [onLine, ...this.#listeners]) if (listener) queueMicrotask(() => listener(heard));
    };
    await this.#connection.send(line, hear, signal);
    return lines;
  }

  /**
   * Hears every line that the engine says.
   * @param {(line: string) => void} listener
   * @returns {() => void} Ends that.
   */
  onLine(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * @param {string} name
   * @param {string | number | boolean} value
   */
  async setOption(name, value) {
    await this.#ask([`setoption name ${name} value ${value}`]);
  }

  /** Forgets the earlier searches, so that one by depth or nodes is repeatable. */
  async newGame() {
    await this.#ask(["ucinewgame"]);
  }

  /**
   * The FEN after the position's moves.
   * @param {Position} position
   */
  async fen(position) {
    return (await this.#ask([`fen ${positionCommand(position)}`]))[0].slice("fen ".length);
  }

  /**
   * Every legal move with its effect and score, best first. With no limit, the scores are static.
   * @param {Position} position
   * @param {Limits} [limits]
   * @returns {Promise<Move[]>}
   */
  async legalMoves(position, { signal, ...limits } = {}) {
    const [setup, words] = [positionCommand(position), limitWords(limits, LIMITS)];
    const lines = await this.#ask(words ? [setup, `enumerate${words}`] : [`enumerate ${setup}`], { signal });
    return lines.filter((line) => line.startsWith("move ")).map(readMove);
  }

  /**
   * The opening book's moves, best first. `search` plays them with the option `OwnBook`.
   * @param {Position} position
   * @returns {Promise<BookMove[]>}
   */
  async bookMoves(position) {
    return readBookMoves((await this.#ask([`book ${positionCommand(position)}`]))[0]);
  }

  /**
   * How the game has ended, if it has.
   * @param {Position} position
   * @returns {Promise<Outcome | null>}
   */
  async outcome(position) {
    const lines = await this.#ask(["result", "reason"].map((what) => `query ${what} ${positionCommand(position)}`));
    const [result, reason] = lines.map((line) => line.split(" ")[1]);
    const winner = result === "draw" ? null : result === "p1win" ? "black" : "white";
    return result === "none" ? null : { winner, reason: /** @type {Outcome["reason"]} */ (reason) };
  }

  /**
   * With no limit, it goes on until the signal is aborted.
   * @param {Position} position
   * @param {Limits & SearchExtras} options
   * @returns {Promise<Analysis>}
   */
  async search(position, { signal, onProgress, multipv = 1, searchmoves = [], threat = false, ...limits } = {}) {
    const words = limitWords(limits, SEARCH_LIMITS);
    if (!words && !signal) throw new TypeError("a search needs a limit or a signal");
    const go = `go${threat ? " threat" : ""}${words}${searchmoves.length ? ` searchmoves ${searchmoves.join(" ")}` : ""}`;
    /** @type {Analysis} */
    let analysis = { bestMove: null, lines: [], nodes: 0 };
    const onLine = (/** @type {string} */ line) => {
      if (analysis !== (analysis = withInfo(analysis, line))) onProgress?.(analysis);
    };
    const options = ["setoption name ShowPoints value true", `setoption name MultiPV value ${multipv}`];
    await this.#ask([...options, positionCommand(position), go], { onLine, signal });
    return analysis;
  }

  /** Ends the worker. Commands that are not done fail. */
  close() {
    this.#connection.close();
  }

  /**
   * Sends commands with none between them, and fails with the engine's first refusal.
   * @param {string[]} commands
   * @param {Parameters<BaseEngine["send"]>[1]} [options]
   */
  async #ask(commands, { onLine, signal } = {}) {
    if (commands.some((command) => /[\r\n]/.test(command))) throw new TypeError("a text has a line break");
    const refused = new AbortController();
    const hear = (/** @type {string} */ line) => (line.startsWith(ERROR) ? refused.abort() : onLine?.(line));
    const options = { onLine: hear, signal: signal ? AbortSignal.any([signal, refused.signal]) : refused.signal };
    const lines = (await Promise.all(commands.map((command) => this.send(command, options)))).flat();
    const refusal = lines.find((line) => line.startsWith(ERROR));
    if (refusal) throw new Error(refusal.slice(ERROR.length));
    return lines;
  }
}
