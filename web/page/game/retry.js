// Trying again at each move that the review marked.

/** @import { Color, JudgedMove, MoveDescription as Move, Reply } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { button, changeDetector, div, fill, html } from "../dom.js";
import { titled } from "../words.js";
import { GLYPHS } from "./marks.js";
import { newId } from "./session.js";
import { numbered } from "./tree.js";

/** @typedef {"asking" | "judging" | "right" | "wrong" | "shown"} Stage */

export class Retry {
  element = div("stack retry");
  /** @type {JudgedMove[]} */
  #faults = [];
  #nth = 0;
  /** @type {Stage} */
  #stage = "asking";
  #feedback = "";
  #id = 0;
  #hasChanged = changeDetector();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** The move of the game that is being tried again. */
  get node() {
    return this.#session.quiz && this.#session.tree.nodes.get(this.#faults[this.#nth].at);
  }

  /** @param {Color} side */
  begin(side) {
    this.#faults = this.#session.game.review?.judged.filter(({ mark, mover }) => mark && mover === side) ?? [];
    this.#session.quiz = (move) => this.#try(move);
    this.#ask(0);
  }

  end() {
    [this.#session.quiz, this.#session.preview] = [undefined, undefined];
  }

  /** Leaving the position ends the exercise, and a lost connection takes back a move that waits to be judged. */
  check() {
    const { quiz, node, isConnected, preview } = this.#session;
    if (!quiz) return;
    if (this.node?.parent !== node) this.end();
    else if (!preview || (this.#stage === "judging" && !isConnected))
      [this.#stage, this.#session.preview] = ["asking", undefined];
  }

  /** @param {number} nth */
  #ask(nth) {
    [this.#nth, this.#stage] = [nth, "asking"];
    this.#session.seek(this.node?.parent);
  }

  /** @param {Move} move */
  #try(move) {
    const { link, node } = this.#session;
    if (move.move === this.node?.played?.move) this.#conclude("wrong", "That is the move of the game.");
    else if (move.move === this.#faults[this.#nth].better[0]?.move) this.#conclude("right", "That is the best move.");
    else {
      this.#conclude("judging", "Let’s see…");
      this.#id = newId();
      link.send({ type: "judge", id: this.#id, at: node.key, move: move.move });
    }
    this.#session.showLine([move], 1);
  }

  /** @param {Reply} reply */
  receive(reply) {
    if (!("id" in reply) || reply.id !== this.#id || this.#stage !== "judging") return;
    if (reply.type === "error") this.#conclude("wrong", reply.message);
    if (reply.type !== "judgement") return;
    if (reply.mark) this.#conclude("wrong", `That is ${reply.mark === "inaccuracy" ? "an" : "a"} ${reply.mark}.`);
    else this.#conclude("right", "That is a good move.");
  }

  /**
   * @param {Stage} stage
   * @param {string} feedback
   */
  #conclude(stage, feedback) {
    [this.#stage, this.#feedback] = [stage, feedback];
  }

  show() {
    const { node } = this;
    if (!node || !this.#hasChanged(node.key, this.#stage, this.#feedback)) return;
    const [session, stage, { mark, mover, better }] = [this.#session, this.#stage, this.#faults[this.#nth]];
    const reveal = () => {
      this.#conclude("shown", `The best move is ${better[0].move}.`);
      session.showLine(better, 1);
    };
    const finish = () => {
      this.end();
      session.onChange();
    };
    const isSolved = stage === "right" || stage === "shown";
    const isLast = this.#nth + 1 === this.#faults.length;
    const primary = { className: "primary" };
    const words =
      stage === "asking"
        ? `${numbered(node)}${mark ? GLYPHS[mark] : ""} was played. Find a better move for ${titled(mover)}.`
        : this.#feedback;
    fill(
      this.element,
      html(
        "p",
        { className: stage, ariaLive: "polite" },
        words,
        html("span", { className: "quiet" }, ` (${this.#nth + 1} of ${this.#faults.length})`),
      ),
      div(
        "row tight",
        stage === "wrong" && button("Try again", () => this.#ask(this.#nth), primary),
        stage !== "shown" && button("Show the best", reveal),
        !isLast && button(isSolved ? "Next" : "Skip", () => this.#ask(this.#nth + 1), isSolved ? primary : {}),
        button("Finish", finish, isSolved && isLast ? primary : {}),
      ),
    );
  }
}
