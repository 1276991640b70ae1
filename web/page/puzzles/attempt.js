// One try at a puzzle: which of its positions is on the board, and how the player is doing.

/** @import { LineStep, MoveDescription as Move, Puzzle } from "../messages.js" */
/** @import { Result } from "./record.js" */

/** The foe's reply waits this long, so that the move before it can be followed. */
const REPLY_MILLISECONDS = 550;
/** A wrong move stays on the board this long before it is taken back. */
const WRONG_MILLISECONDS = 900;

export class Attempt {
  /** How many of the steps have been played. */
  ply = 0;
  /** @type {"solving" | "right" | "wrong" | "solved" | "shown"} */
  stage = "solving";
  /** A wrong move that is on the board. @type {Move | undefined} */
  wrong;
  /** 1 marks the marbles to move, and 2 draws the move. */
  hints = 0;
  /** How the try counts, once that is decided. @type {Result | undefined} */
  result;
  #wasHinted = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #listener;

  /**
   * @param {Puzzle} puzzle
   * @param {LineStep[]} steps Those of the solution, and then those of the continuation.
   * @param {{ onChange: () => void, onResult: (result: Result) => void }} listener
   */
  constructor(puzzle, steps, listener) {
    this.puzzle = puzzle;
    this.steps = steps;
    this.#listener = listener;
  }

  get isOver() {
    return this.stage === "solved" || this.stage === "shown";
  }

  /** The moves that the player may choose now. */
  get legal() {
    return this.isOver || this.wrong || this.ply % 2 ? [] : this.steps[this.ply].legal;
  }

  /** The position on the board, the move that led to it, and the position before that. */
  get shown() {
    const step = this.wrong ? { ...this.steps[this.ply], played: this.wrong } : this.steps[this.ply - 1];
    return { fen: step?.played.fen ?? this.steps[0].fen, last: step?.played, before: step?.fen };
  }

  /** @param {Move} move */
  play(move) {
    if (move.move !== this.steps[this.ply].played.move) {
      [this.stage, this.wrong] = ["wrong", move];
      this.#conclude("failed");
      return this.#later(WRONG_MILLISECONDS, () => (this.wrong = undefined));
    }
    [this.ply, this.hints] = [this.ply + 1, 0];
    this.stage = this.ply < this.puzzle.solution.length ? "right" : "solved";
    if (this.stage === "solved") this.#conclude(this.#wasHinted ? "hinted" : "solved");
    this.#playOn(this.isOver ? this.steps.length : this.ply + 1);
  }

  hint() {
    [this.hints, this.#wasHinted] = [this.hints + 1, true];
    this.#listener.onChange();
  }

  showSolution() {
    [this.stage, this.wrong, this.hints] = ["shown", undefined, 0];
    this.#conclude("failed");
    this.#playOn(this.steps.length);
  }

  /** Once the puzzle is over, any of its positions can be looked at. @param {number} ply */
  seek(ply) {
    this.stop();
    this.ply = Math.max(0, Math.min(ply, this.steps.length));
    this.#listener.onChange();
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** Plays the steps up to `end`, one at a time. @param {number} end */
  #playOn(end) {
    if (this.ply >= end) return this.seek(this.ply);
    this.#later(REPLY_MILLISECONDS, () => {
      this.ply++;
      this.#playOn(end);
    });
  }

  /**
   * Shows the present state, and changes it after a while.
   * @param {number} milliseconds
   * @param {() => void} change
   */
  #later(milliseconds, change) {
    this.stop();
    this.#timer = setTimeout(() => {
      change();
      this.#listener.onChange();
    }, milliseconds);
    this.#listener.onChange();
  }

  /** @param {Result} result */
  #conclude(result) {
    if (!this.result) this.#listener.onResult((this.result = result));
  }
}
