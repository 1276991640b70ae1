// The game that is open. Every change is checked, saved, and only then shown. The room also does what the game waits for:
// the computer's moves, its review, and the passing of time.

/** @import { Reply, Request } from "../page/messages.js" */
/** @import { Call } from "./logic.js" */
import { messageOf } from "../page/dom.js";
import { conduct, withEngine } from "./engines.js";
import { logic } from "./logic.js";
import { create, get, newId, put } from "./store.js";

// Times are in milliseconds.
/** The computer's reply comes no sooner than this, so that the move before it can be followed. */
const SHORTEST_THOUGHT = 450;
/** A running clock is saved this often, so that a reload gives no more time back. */
const CLOCK_SAVING = 1000;
const REVIEW_SHOWING = 200;

const otherTabs = new BroadcastChannel("sumito-games-1");

/**
 * Has other tabs close a game.
 * @param {string} id
 * @param {string} message
 */
export const announce = (id, message) => otherTabs.postMessage({ id, message });

/** The logic holds one game, so all rooms take turns. @type {Promise<unknown>} */
let turns = Promise.resolve();

export class Room {
  #closing = new AbortController();
  #revision = 0;
  /** The turn that the computer is working on, and what stops or hurries it. @type {{ turn: number, stop: AbortController } | undefined} */
  #search;
  /** What stops each question to the engine. */
  #questions = { long: new AbortController(), brief: new AbortController() };
  #hasReviewer = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #id;
  #onReply;

  /**
   * @param {string} id
   * @param {(reply: Reply) => void} onReply
   * @param {AbortSignal} leaving
   */
  constructor(id, onReply, leaving) {
    this.#id = id;
    this.#onReply = onReply;
    leaving.addEventListener("abort", () => this.#close());
    otherTabs.addEventListener("message", ({ data }) => data.id === id && this.#refuse(data.message), {
      signal: this.#closing.signal,
    });
    announce(id, "The game has been opened in another tab, and goes on there.");
    this.#inTurn(async (call) => {
      const entry = await get("games", id);
      if (!entry) throw new Error("There is no such game in this browser. To show one to somebody else, use “Share…”.");
      this.#revision = entry.revision;
      call("open", { game: entry.game, draft: Boolean(entry.draft) });
      this.#carryOn(call);
    }).catch((error) => this.#refuse(messageOf(error)));
  }

  /** @param {Request} request */
  send(request) {
    const id = "id" in request ? request.id : undefined;
    this.deliver(request).catch((error) => this.#tell({ type: "error", message: messageOf(error), id }));
  }

  /**
   * @param {Request} request
   * @param {string} [ref]
   * @returns {Promise<void>}
   */
  async deliver(request, ref) {
    await this.#inTurn(async (call) => {
      const rematch = newId();
      const { reply, changed, question, stop } = call("request", { request: { ...request, ref }, rematch });
      if (changed?.rematch) await create("games", changed.rematch, rematch);
      if (changed) await this.#keep(call, changed);
      if (reply) this.#tell(reply);
      if (question) this.#ask(call, question);
      if (stop) this.#questions.long.abort();
    });
  }

  /**
   * Work that comes after the room has closed is not done.
   * @template T
   * @param {(call: Call) => T} work
   * @returns {Promise<Awaited<T> | undefined>}
   */
  async #inTurn(work) {
    const done = turns.then(() => logic).then((call) => (this.#closing.signal.aborted ? undefined : work(call)));
    turns = done.catch(() => {});
    return await done;
  }

  /** @param {Reply} reply */
  #tell(reply) {
    if (!this.#closing.signal.aborted) this.#onReply(reply);
  }

  /** @param {string} message */
  #refuse(message) {
    this.#tell({ type: "refused", message });
    this.#close();
  }

  #close() {
    for (const running of [this.#closing, this.#search?.stop, ...Object.values(this.#questions)]) running?.abort();
    clearTimeout(this.#timer);
  }

  /** @param {object | string} event */
  #apply(event, isShown = true) {
    return this.#inTurn((call) => this.#keep(call, call("apply", { event }), isShown));
  }

  /**
   * @param {Call} call
   * @param {{ stored?: object }} changed
   */
  async #keep(call, { stored }, isShown = true) {
    if (stored) {
      const revision = await put("games", { ...stored, id: this.#id, revision: this.#revision });
      if (revision === undefined) return this.#refuse("The game has been changed or deleted in another tab.");
      this.#revision = revision;
    }
    this.#carryOn(call, isShown);
  }

  /**
   * Starts what the game waits for, stops what it no longer does, and shows it.
   * @param {Call} call
   */
  #carryOn(call, isShown = true) {
    if (this.#closing.signal.aborted) return;
    const { turn, is_hurried, is_reviewing, time_left, help, plies } = call("wants");
    if (this.#search?.turn !== turn) {
      this.#search?.stop.abort();
      this.#search = turn === null ? undefined : { turn, stop: new AbortController() };
      if (this.#search) this.#think(call, turn, this.#search.stop.signal, plies ? SHORTEST_THOUGHT : 0);
    }
    if (is_hurried) this.#search?.stop.abort();
    // A take-back can revive a finished game.
    if (!help) for (const question of Object.values(this.#questions)) question.abort();
    if (is_reviewing && !this.#hasReviewer) this.#review(call);
    clearTimeout(this.#timer);
    if (time_left !== null)
      this.#timer = setTimeout(() => this.#apply("tick", time_left <= CLOCK_SAVING), Math.min(time_left, CLOCK_SAVING));
    if (isShown || (time_left === null && !is_reviewing)) this.#tell(call("view"));
  }

  /**
   * @param {Call} call
   * @param {{ id: number, inquiry: number, is_long: boolean }} question
   */
  #ask(call, { id, inquiry, is_long }) {
    const desk = is_long ? "long" : "brief";
    this.#questions[desk].abort();
    const { signal } = (this.#questions[desk] = new AbortController());
    withEngine((engine) => conduct(call, engine, inquiry, signal, (reply) => this.#tell(reply))).catch((error) =>
      this.#tell({ type: "error", message: messageOf(error), id }),
    );
  }

  /**
   * @param {Call} call
   * @param {number} turn
   * @param {AbortSignal} signal
   * @param {number} shortest
   */
  async #think(call, turn, signal, shortest) {
    const earliest = new Promise((done) => setTimeout(done, shortest));
    try {
      const choice = await withEngine(async (engine) => {
        await this.#apply({ searching: { turn, is_on: true } });
        const inquiry = await this.#inTurn((call) => call("think"));
        return inquiry && conduct(call, engine, inquiry, signal);
      });
      await this.#apply({ searching: { turn, is_on: false } });
      await earliest;
      await this.#apply({ chosen: { turn, choice } });
    } catch (error) {
      await this.#apply({ failed: { turn, trouble: messageOf(error) } });
    }
  }

  /** @param {Call} call */
  async #review(call) {
    this.#hasReviewer = true;
    const trouble = await withEngine(async (engine) => {
      for (let next, shown = 0; (next = await this.#inTurn((call) => call("review")));) {
        const { Ok: judgement, Err } = await conduct(call, engine, next.inquiry, this.#closing.signal);
        if (Err) return Err;
        const isDue = performance.now() - shown >= REVIEW_SHOWING;
        if (isDue) shown = performance.now();
        await this.#apply({ judged: { at: next.at, judgement } }, isDue);
      }
      return null;
    }).catch(messageOf);
    await this.#inTurn((call) => {
      this.#hasReviewer = false;
      return this.#keep(call, call("apply", { event: { review_ended: trouble } }));
    });
  }
}
