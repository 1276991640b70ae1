// Making puzzles from the positions of a game that has been reviewed.

/** @import { Puzzle, Reply } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { isHost } from "../api.js";
import { button, changeDetector, div, fill, html, messageOf, span } from "../dom.js";
import { addOwnPuzzles } from "../puzzles/record.js";
import { counted } from "../words.js";
import { newId } from "./session.js";

export class PuzzleMaker {
  element = div("row puzzle-maker");
  /** The search that is running. @type {{ id: number, done: number, found: Puzzle[] } | undefined} */
  #search;
  /** What the last search came to. */
  #outcome = { words: "", hasPuzzles: false };
  #hasChanged = changeDetector();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  #start() {
    this.#search = { id: newId(), done: 0, found: [] };
    this.#session.link.send({ type: "find_puzzles", id: this.#search.id });
    this.show();
  }

  /** @param {Reply} reply */
  async receive(reply) {
    const search = this.#search;
    if (!search || !("id" in reply) || reply.id !== search.id) return;
    if (reply.type === "error") return this.#end(reply.message);
    if (reply.type !== "puzzle") return;
    search.done++;
    // The rest of a solution is no puzzle of its own.
    const { puzzle } = reply;
    const isSequel = search.found.at(-1)?.solution.slice(2).join() === puzzle?.solution.join();
    if (puzzle && !isSequel) search.found.push(puzzle);
    if (reply.positions_left) return;
    if (!search.found.length) return this.#end("No position of this game has just one good move.");
    await addOwnPuzzles(search.found).then(
      () => this.#end(`This game has ${counted(search.found.length, "puzzle")}.`, true),
      (error) => this.#end(messageOf(error)),
    );
  }

  /** @param {string} words */
  #end(words, hasPuzzles = false) {
    [this.#search, this.#outcome] = [undefined, { words, hasPuzzles }];
    this.show();
  }

  show() {
    const { game, tree, isConnected } = this.#session;
    if (!isConnected) this.#search = undefined;
    const [done, { words, hasPuzzles }] = [this.#search?.done, this.#outcome];
    this.element.hidden = !isHost() || !game.review?.done || game.review.running;
    if (!this.#hasChanged(done, words, isConnected)) return;
    if (done !== undefined)
      fill(this.element, html("progress", { max: tree.end.ply + 1, value: done, ariaLabel: "The search for puzzles" }));
    else
      fill(
        this.element,
        hasPuzzles
          ? html("a", { href: "#puzzles=own" }, "Solve my puzzles")
          : button("Make puzzles from this game", () => this.#start(), { className: "link", disabled: !isConnected }),
        span("quiet", words),
      );
  }
}
