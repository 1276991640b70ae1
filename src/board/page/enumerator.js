// Steps through every legal move of the position on show.

/** @import { Move, Side } from "./types.js" */
import { button, div, fill, html } from "./dom.js";
import { forWhite } from "./words.js";

const DIRECTIONS = { E: "east", NE: "north-east", NW: "north-west", W: "west", SW: "south-west", SE: "south-east" };

/** @param {Move} move */
function describe({ marbles, direction, kind, pushed, ejected }) {
  const effect = ejected
    ? `, ejecting ${ejected}`
    : pushed.length
      ? `, pushing ${pushed.join(" ")}`
      : kind === "broadside"
        ? ", broadside"
        : "";
  return `${marbles.join(" ")} ${marbles.length > 1 ? "go" : "goes"} ${DIRECTIONS[direction]}${effect}.`;
}

export class Enumerator {
  /** @type {Move[]} */
  #moves = [];
  /** @type {Side} */
  #turn = "black";
  #index = 0;
  #fen = "";
  #count = html("span", { className: "grow count", ariaLive: "polite" });
  #details = div("details");
  #buttons;
  #onShow;

  /**
   * @param {() => void} onShow Called when another move is to be drawn.
   * @param {(move: Move) => void} onPlay
   */
  constructor(onShow, onPlay) {
    this.#onShow = onShow;
    this.#buttons = [
      button("Previous", () => this.#step(-1)),
      button("Next", () => this.#step(1)),
      button("Play this move", () => this.current && onPlay(this.current)),
    ];
    this.element = div(
      "stack",
      div("row tight", this.#buttons[0], this.#count, this.#buttons[1]),
      this.#details,
      this.#buttons[2],
    );
  }

  /** @returns {Move | undefined} */
  get current() {
    return this.#moves[this.#index];
  }

  /**
   * @param {string} fen
   * @param {Side} turn
   * @param {Move[]} moves Best first, once they have scores.
   * @param {boolean} canPlay
   */
  show(fen, turn, moves, canPlay) {
    if (fen !== this.#fen) this.#index = 0;
    [this.#fen, this.#turn, this.#moves] = [fen, turn, moves];
    this.#buttons[2].hidden = !canPlay;
    this.#draw();
  }

  /** @param {number} by */
  #step(by) {
    this.#index = (this.#index + by + this.#moves.length) % this.#moves.length;
    this.#draw();
    this.#onShow();
  }

  #draw() {
    const move = this.current;
    for (const control of this.#buttons) control.disabled = !move;
    this.#count.textContent = move ? `Move ${this.#index + 1} of ${this.#moves.length}` : "No legal move";
    const score = move?.score && html("span", { className: "score" }, forWhite(move.score, this.#turn).text);
    fill(
      this.#details,
      move && div("row", html("strong", { className: "move-name" }, move.move), score),
      move && div("quiet", describe(move)),
    );
  }
}
