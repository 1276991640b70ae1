// Choosing a move by mouse, touch or keyboard. Every gesture only picks from the list that the engine gave.

/** @import { Board } from "./board.js" */
/** @import { Direction, Move } from "./types.js" */
import { PITCH, cellAt, centre, lineTo, step } from "./geometry.js";

/**
 * @param {string[]} left
 * @param {string[]} right
 */
function sameCells(left, right) {
  return left.length === right.length && left.every((cell) => right.includes(cell));
}

/**
 * The cell that stands for a move: where its leading marble lands. A group's moves all have different ones.
 * @param {Move} move
 */
function targetOf({ marbles, direction }) {
  const way = centre("e5", direction, 1);
  const progress = (/** @type {string} */ cell) => centre(cell).x * way.x + centre(cell).y * way.y;
  return (
    step(
      marbles.reduce((best, cell) => (progress(cell) > progress(best) ? cell : best)),
      direction,
    ) ?? ""
  );
}

/** A cell that the arrow keys move, for a board that has the focus. */
export class Cursor {
  cell = "e5";
  isShown = false;

  /**
   * @param {Board} board
   * @param {(cell: string) => void} onChoose
   * @param {() => void} onChange
   */
  constructor(board, onChoose, onChange) {
    this.board = board;
    board.element.addEventListener("keydown", (event) => {
      // Up and down zigzag, so that they keep to one column on the screen.
      const isOddRow = this.cell.charCodeAt(0) % 2 === 1;
      /** @type {Direction[][]} */
      const [up, down] = isOddRow
        ? [
            ["NE", "NW"],
            ["SE", "SW"],
          ]
        : [
            ["NW", "NE"],
            ["SW", "SE"],
          ];
      /** @type {Direction[][]} */
      const ways = board.flipped ? [["E"], ["W"], down, up] : [["W"], ["E"], up, down];
      const tried = ways[["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"].indexOf(event.key)];
      if (tried) this.cell = tried.map((way) => step(this.cell, way)).find(Boolean) ?? this.cell;
      else if (event.key === "Enter" || event.key === " ") onChoose(this.cell);
      else return;
      event.preventDefault();
      this.isShown = true;
      board.element.ariaLabel = `The board, at ${this.cell}`;
      onChange();
    });
    board.element.addEventListener("blur", () => {
      this.isShown = false;
      onChange();
    });
  }

  marks() {
    return this.isShown ? [this.board.circle(this.cell, 50, "cursor")] : [];
  }
}

export class MoveInput {
  /** @type {Move[]} */
  #legal = [];
  /** @type {string[]} */
  #selection = [];
  /**
   * The marbles that the pointer has swept, and the move that letting go would play.
   * @type {{ swept: string[], move?: Move, hasLeft: boolean } | undefined}
   */
  #drag;
  #board;
  #cursor;
  #play;

  /**
   * @param {Board} board
   * @param {(move: Move) => void} onMove
   */
  constructor(board, onMove) {
    this.#board = board;
    this.#play = (/** @type {Move} */ move) => {
      this.#selection = [];
      onMove(move);
    };
    this.#cursor = new Cursor(
      board,
      (cell) => this.#choose(cell),
      () => this.draw(),
    );
    /** @type {<T extends keyof SVGElementEventMap>(type: T, handler: (event: SVGElementEventMap[T]) => void) => void} */
    const on = (type, handler) =>
      board.element.addEventListener(type, (event) => {
        handler(event);
        this.draw();
      });
    // Keeping the focus off the board leaves the arrow keys to the move list.
    on("mousedown", (event) => event.preventDefault());
    on("pointerdown", (event) => {
      if (event.button !== 0) return;
      const cell = cellAt(board.pointOf(event), 0.58 * PITCH);
      this.#drag = cell ? { swept: [cell], hasLeft: false } : undefined;
      if (!cell) this.#selection = [];
      board.element.setPointerCapture(event.pointerId);
    });
    // The small reach keeps a drag from catching the corner of a cell that it passes.
    board.element.addEventListener(
      "pointermove",
      (event) => this.#drag && this.#dragTo(cellAt(board.pointOf(event), 0.4 * PITCH)),
    );
    on("pointerup", () => {
      const drag = this.#drag;
      this.#drag = undefined;
      if (drag?.move) this.#play(drag.move);
      else if (drag && !drag.hasLeft) this.#choose(drag.swept[0]);
      else if (drag && drag.swept.length > 1) this.#selection = drag.swept;
    });
    on("pointercancel", () => (this.#drag = undefined));
    on("keydown", (event) => event.key === "Escape" && (this.#selection = []));
  }

  /** @param {Move[]} legal The moves that may be chosen now. */
  offer(legal) {
    if (legal[0]?.fen !== this.#legal[0]?.fen) [this.#selection, this.#drag] = [[], undefined];
    this.#legal = legal;
    this.#board.element.classList.toggle("playable", legal.length > 0);
    this.draw();
  }

  /**
   * A group's moves. A single marble also stands for the lines that it can push from behind.
   * @param {string[]} group
   */
  #movesOf(group) {
    const isTail = (/** @type {Move} */ move) =>
      group.length === 1 && move.kind !== "broadside" && move.marbles[0] === group[0];
    return this.#legal.filter((move) => sameCells(move.marbles, group) || isTail(move));
  }

  /** @param {string[]} cells */
  #canMoveTogether(cells) {
    return this.#legal.some((move) => cells.every((cell) => move.marbles.includes(cell)));
  }

  /** @param {string} cell */
  #choose(cell) {
    const selection = this.#selection;
    const move = this.#movesOf(selection).find((move) => targetOf(move) === cell);
    if (move) return this.#play(move);
    if (selection.includes(cell)) {
      const isEnd = cell === selection[0] || cell === selection.at(-1);
      this.#selection = isEnd ? selection.filter((other) => other !== cell) : [cell];
      return;
    }
    const lines = selection.map((end) => lineTo(end, cell)?.cells ?? []);
    const extended = lines.find(
      (line) => selection.every((chosen) => line.includes(chosen)) && this.#canMoveTogether(line),
    );
    this.#selection = extended ?? (this.#canMoveTogether([cell]) ? [cell] : []);
  }

  /** @param {string} [cell] */
  #dragTo(cell) {
    const drag = this.#drag;
    if (!drag || !cell) return;
    const [first] = drag.swept;
    const line = lineTo(first, cell);
    const toward = (/** @type {string[]} */ group, /** @type {Direction | undefined} */ direction) =>
      this.#movesOf(group).find((move) => move.direction === direction);
    const turn = lineTo(drag.swept.at(-1) ?? first, cell);
    const sideways = drag.swept.length > 1 && turn?.cells.length === 2 ? toward(drag.swept, turn.direction) : undefined;
    drag.hasLeft ||= cell !== first;
    if (this.#selection.length > 1 && this.#selection.includes(first)) {
      drag.move = toward(this.#selection, line?.direction);
    } else if (sideways?.kind === "broadside") {
      drag.move = sideways;
    } else {
      if (cell === first) drag.swept = [first];
      else if (line && this.#canMoveTogether(line.cells)) drag.swept = line.cells;
      drag.move = toward([first], line?.direction);
    }
    this.draw();
  }

  draw() {
    const [board, drag] = [this.#board, this.#drag];
    const group = drag?.move?.marbles ?? (drag && drag.swept.length > 1 ? drag.swept : this.#selection);
    const rings = group.map((cell) => board.circle(cell, 45, "selected"));
    const dragged = drag?.move;
    const arrows = dragged
      ? group.map((cell) => board.arrow(cell, dragged.direction, "choice", 0.5))
      : this.#movesOf(group).map((move) => board.arrow(targetOf(move), move.direction, "choice"));
    board.mark([...rings, ...arrows, ...this.#cursor.marks()]);
  }
}
