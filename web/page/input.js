// Choosing a move on a board, by mouse, touch or keyboard.

/** @import { Board } from "./board.js" */
/** @import { MoveDescription as Move } from "./messages.js" */
import { Cursor } from "./cursor.js";
import { changeDetector } from "./dom.js";
import { cellAt } from "./geometry.js";
import { Drag, tap, targets } from "./gesture.js";

export class MoveInput {
  /** @type {Move[]} */
  #legal = [];
  /** @type {string[]} */
  #selection = [];
  /** @type {Drag | undefined} */
  #drag;
  #pointer = 0;
  #hasChanged = changeDetector();
  #board;
  #cursor;
  #onMove;

  /**
   * @param {Board} board
   * @param {(move: Move) => void} onMove
   * @param {AbortSignal} signal
   */
  constructor(board, onMove, signal) {
    this.#board = board;
    this.#onMove = onMove;
    this.#cursor = new Cursor(
      board,
      (cell) => this.#settle(tap(this.#legal, this.#selection, cell)),
      () => this.draw(),
    );
    // Keeping the focus off the board leaves the arrow keys to the move list.
    board.element.addEventListener("mousedown", (event) => event.preventDefault());
    board.element.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#follow(event), { signal });
    addEventListener("pointerup", (event) => this.#release(event), { signal });
    addEventListener("pointercancel", () => this.#settle({ selection: this.#selection }), { signal });
    addEventListener("keydown", (event) => event.key === "Escape" && this.#settle({ selection: [] }), { signal });
  }

  /**
   * A gesture that is under way is called off if the position changes, or the game ends.
   * @param {Move[]} legal The moves that may be chosen now.
   * @param {boolean} isStudy
   */
  offer(legal, isStudy) {
    if (this.#hasChanged(legal[0]?.fen, isStudy)) [this.#selection, this.#drag] = [[], undefined];
    this.#legal = legal;
    this.#board.element.classList.toggle("playable", legal.length > 0);
    this.draw();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const point = this.#board.pointOf(event);
    const cell = cellAt(point);
    // A second finger calls the drag off.
    if (!cell || event.button !== 0 || !event.isPrimary) return this.#settle({ selection: [] });
    [this.#drag, this.#pointer] = [new Drag(this.#legal, this.#selection, cell, point), event.pointerId];
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    if (!this.#drag || event.pointerId !== this.#pointer) return;
    // A busy page gets one event for many, and the corner of a sweep may be among them.
    for (const part of [...(event.getCoalescedEvents?.() ?? []), event]) this.#drag.moveTo(this.#board.pointOf(part));
    this.draw();
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const drag = this.#drag;
    if (!drag || event.pointerId !== this.#pointer) return;
    this.#follow(event);
    if (drag.isTap) this.#settle(tap(this.#legal, this.#selection, drag.cell));
    else this.#settle({ move: drag.reading?.move, selection: drag.reading ? drag.group : [] });
  }

  /** @param {{ move?: Move, selection: string[] }} outcome */
  #settle({ move, selection }) {
    [this.#drag, this.#selection] = [undefined, move ? [] : selection];
    // The move is shown first, so that its marbles go on from where they were let go.
    if (move) this.#onMove(move);
    this.draw();
  }

  draw() {
    const board = this.#board;
    const drag = this.#drag?.isTap ? undefined : this.#drag;
    const { cells = [], direction = "E", steps = 0, move = undefined } = drag?.reading ?? {};
    board.carry(cells, direction, steps);
    const group = move?.marbles ?? drag?.group ?? this.#selection;
    const rings = group.map((cell) => board.circle(cell, 45, "ring choice", direction, steps));
    const arrows = move
      ? group.map((cell) => board.arrow(cell, direction, "choice", steps))
      : [...targets(this.#legal, group)].flatMap(([cell, next]) =>
          next ? board.arrow(cell, next.direction, "choice") : [],
        );
    board.mark([...rings, ...arrows, ...this.#cursor.marks()]);
  }
}
