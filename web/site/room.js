// Hosts the open game's room in the browser: carries out its effects with the database, workers and a timer.
// src/board/game/room.rs describes the inputs and the effects.

/** @import { Reply, Request } from "../page/messages.js" */
/** @import { Call } from "./logic.js" */
import { messageOf } from "../page/dom.js";
import { withEngine } from "./engines.js";
import { logic } from "./logic.js";
import { create, get, isUnstored, newId, put } from "./store.js";

/** The page is the room's only client. */
const CLIENT = 1;
const ANSWER_MILLISECONDS = 500;

const otherTabs = new BroadcastChannel("sumito-games-1");

/**
 * Has other tabs close a game.
 * @param {string} id
 * @param {string} message
 */
export const announce = (id, message) => otherTabs.postMessage({ id, message });

// A tab that has the only copy of a game keeps it, whether or not the game is on its screen.
otherTabs.addEventListener("message", ({ data: { id, isOpening } }) => {
  if (isOpening && isUnstored(id))
    announce(id, "The game stays in another tab, which has moves that could not be stored.");
});

/** The logic holds one room, and a save must end before its next input, so all work is queued. @type {Promise<unknown>} */
let queue = Promise.resolve();

export class RoomHost {
  #closing = new AbortController();
  #revision = 0;
  /** @type {Map<number, AbortController>} */
  #searches = new Map();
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
    const onMessage = (/** @type {MessageEvent} */ { data }) =>
      data.id === id && !(data.isOpening && isUnstored(id)) && this.#refuse(data.message);
    otherTabs.addEventListener("message", onMessage, { signal: this.#closing.signal });
    otherTabs.postMessage({
      id,
      message: "The game has been opened in another tab, and goes on there.",
      isOpening: true,
    });
    this.#enqueue(async (call) => {
      const entry = await get("games", id);
      // Another tab may be about to say that it has the game.
      if (!entry) await new Promise((done) => setTimeout(done, ANSWER_MILLISECONDS));
      if (!entry) throw new Error("There is no such game in this browser. To show one to somebody else, use “Share…”.");
      this.#revision = entry.revision;
      call("open", { game: entry.game, draft: Boolean(entry.draft) });
    });
    this.#handle({ type: "join", client: CLIENT, role: "host" });
  }

  /** @param {Request & { ref?: string }} request */
  send(request) {
    this.#handle({ type: "request", client: CLIENT, request, unused_id: newId() });
  }

  /**
   * Work that is still queued when the room closes is not done.
   * @param {(call: Call) => unknown} work
   */
  #enqueue(work) {
    const run = async () => this.#closing.signal.aborted || work(await logic);
    queue = queue.then(run).catch((error) => this.#refuse(messageOf(error)));
  }

  /** @param {object} input */
  #handle(input) {
    this.#enqueue(async (call) => {
      const effects = call("handle", { input });
      for (const effect of effects) {
        if (effect.type === "save") await this.#save(effect);
        if (this.#closing.signal.aborted) return;
        if (effect.type === "save") effects.push(...call("handle", { input: { type: "saved" } }));
        else if (effect.type === "show") this.#onReply(call("view"));
        else if (effect.type === "reply") this.#onReply(effect.reply);
        else if (effect.type === "search") this.#search(effect.search, effect.request.commands);
        else if (effect.type === "stop_search") this.#searches.get(effect.search)?.abort();
        else if (effect.type === "set_timer") this.#setTimer(effect.millis);
      }
    });
  }

  /**
   * This never fails: a game that the database refuses is kept in memory, and the store warns of that.
   * @param {{ game: object, is_draft: boolean, rematch: [id: string, game: object] | null }} effect
   */
  async #save({ game, is_draft, rematch }) {
    if (rematch) await create("games", { game: rematch[1], draft: false }, rematch[0]);
    const revision = await put("games", { game, draft: is_draft, id: this.#id, revision: this.#revision });
    if (revision === undefined) this.#refuse("The game has been changed or deleted in another tab.");
    else this.#revision = revision;
  }

  /** @param {number | null} millis */
  #setTimer(millis) {
    clearTimeout(this.#timer);
    if (millis !== null) this.#timer = setTimeout(() => this.#handle({ type: "timer" }), millis);
  }

  /**
   * @param {number} search
   * @param {string[]} commands
   */
  async #search(search, commands) {
    const stop = new AbortController();
    this.#searches.set(search, stop);
    const onLine = (/** @type {string} */ line) => this.#handle({ type: "search_output", search, line });
    const error = await withEngine(async (engine) => {
      this.#handle({ type: "search_started", search });
      await Promise.all(commands.map((command) => engine.send(command, { onLine, signal: stop.signal })));
    }).catch(messageOf);
    this.#searches.delete(search);
    this.#handle({ type: "search_ended", search, error });
  }

  /** @param {string} message */
  #refuse(message) {
    if (!this.#closing.signal.aborted) this.#onReply({ type: "refused", message });
    this.#close();
  }

  #close() {
    for (const running of [this.#closing, ...this.#searches.values()]) running.abort();
    this.#setTimer(null);
  }
}
