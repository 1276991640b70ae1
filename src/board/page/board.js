// Draws a board: marbles, their movement, and marks on top.

/** @import { Direction, Move, Side } from "./types.js" */
import { fill, svg } from "./dom.js";
import { CELLS, DIRECTIONS, PITCH, centre, crossing, readFen, step } from "./geometry.js";

const RADIUS = 43;
const MOVE_MILLISECONDS = 260;

/** @typedef {{ x: number, y: number }} Point */

/** @param {number} radius */
function hexagon(radius) {
  return DIRECTIONS.map((_, nth) => [Math.cos, Math.sin].map((part) => radius * part((nth * Math.PI) / 3))).join(" ");
}

/**
 * @param {Point} point
 * @param {Side} side
 */
export function marble({ x, y }, side) {
  const circle = { cx: x, cy: y, r: RADIUS };
  return svg("g", { class: `marble ${side}` }, svg("circle", circle), svg("circle", { ...circle, class: "shine" }));
}

/**
 * A small picture of a position.
 * @param {string} fen
 */
export function preview(fen) {
  const { marbles } = readFen(fen);
  const dots = CELLS.map((cell) => {
    const side = marbles.get(cell);
    return svg("circle", { cx: centre(cell).x, cy: centre(cell).y, r: side ? 46 : 12, class: side ?? "hole" });
  });
  const plate = svg("polygon", { points: hexagon(4.7 * PITCH), class: "plate" });
  return svg("svg", { viewBox: "-490 -430 980 860", class: "preview", "aria-hidden": "true" }, plate, ...dots);
}

export class Board {
  flipped = false;
  #ground = svg("g");
  #trail = svg("g");
  #marbles = svg("g");
  #advice = svg("g");
  #marks = svg("g");
  element = svg(
    "svg",
    {
      viewBox: "-540 -478 1080 956",
      class: "board",
      tabindex: 0,
      role: "application",
      "aria-label": "The board. Arrow keys move, and Enter chooses.",
    },
    this.#ground,
    this.#trail,
    this.#marbles,
    this.#advice,
    this.#marks,
  );

  constructor() {
    this.orient(false);
  }

  /**
   * From the board's own coordinates to the screen's, or back.
   * @param {Point} point
   */
  turned({ x, y }) {
    return this.flipped ? { x: -x, y: -y } : { x, y };
  }

  /** @param {PointerEvent} event */
  pointOf(event) {
    return this.turned(
      new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM()?.inverse()),
    );
  }

  /** @param {boolean} flipped Whether row i is at the bottom. */
  orient(flipped) {
    this.flipped = flipped;
    const labels = [..."abcdefghi"].flatMap((letter, line) => {
      const outside = Math.max(0, line - 4) - 0.86;
      return [
        svg("text", { ...this.turned(crossing(line, outside)), class: "coordinate" }, letter),
        svg("text", { ...this.turned(crossing(outside, line)), class: "coordinate" }, String(line + 1)),
      ];
    });
    fill(
      this.#ground,
      svg("polygon", { points: hexagon(5.12 * PITCH), class: "rim" }),
      svg("polygon", { points: hexagon(4.56 * PITCH), class: "plate" }),
      ...CELLS.map((cell) => this.circle(cell, 30, "hole", { "data-cell": cell })),
      ...labels,
    );
  }

  /**
   * @param {string} cell
   * @param {number} r
   * @param {string} className
   */
  circle(cell, r, className, attributes = {}) {
    const { x, y } = this.turned(centre(cell));
    return svg("circle", { cx: x, cy: y, r, class: className, ...attributes });
  }

  /**
   * @param {string} cell
   * @param {Direction} direction
   * @param {string} className
   */
  arrow(cell, direction, className, steps = 0) {
    const { x, y } = this.turned(centre(cell, direction, steps));
    const angle = -60 * DIRECTIONS.indexOf(direction) + (this.flipped ? 180 : 0);
    const points = "-22,7 0,7 0,19 26,0 0,-19 0,-7 -22,-7";
    return svg("polygon", { points, class: `arrow ${className}`, transform: `translate(${x} ${y}) rotate(${angle})` });
  }

  /**
   * Shows a position, and the move that led to it, which may be played out.
   * @param {string} fen
   * @param {Move} [last]
   */
  show(fen, last, animate = false) {
    const { marbles, turn } = readFen(fen);
    const landed = last ? [...last.marbles, ...last.pushed].map((cell) => step(cell, last.direction)) : [];
    const pieces = new Map([...marbles].map(([cell, side]) => [cell, marble(this.turned(centre(cell)), side)]));
    for (const [cell, piece] of pieces) piece.dataset.marble = cell;
    fill(this.#marbles, ...pieces.values());
    const own = last?.marbles.flatMap((cell) => step(cell, last.direction) ?? []) ?? [];
    const left = last?.marbles.filter((cell) => !marbles.has(cell)) ?? [];
    fill(
      this.#trail,
      ...own.map((cell) => this.circle(cell, 48, "last")),
      ...(last ? left.map((cell) => this.arrow(cell, last.direction, "trail")) : []),
    );
    this.element.dataset.fen = fen;
    if (!last || !animate || matchMedia("(prefers-reduced-motion: reduce)").matches) return;

    const { x, y } = this.turned(centre("e5", last.direction, 1));
    const shift = (/** @type {number} */ steps) => `translate(${x * steps}px, ${y * steps}px)`;
    for (const cell of landed)
      pieces
        .get(cell ?? "")
        ?.animate({ transform: [shift(-1), shift(0)] }, { duration: MOVE_MILLISECONDS, easing: "ease-out" });
    if (last.ejected) {
      const falling = this.#marbles.appendChild(marble(this.turned(centre(last.ejected)), turn));
      const frames = { transform: [shift(0), shift(1), shift(1.25)], opacity: [1, 1, 0], offset: [0, 0.35, 1] };
      falling.animate(frames, { duration: 3 * MOVE_MILLISECONDS, easing: "ease-out" }).onfinish = () =>
        falling.remove();
    }
  }

  /**
   * Draws a move that is being suggested or listed.
   * @param {Move} [move]
   */
  advise(move) {
    const marks = move?.marbles.flatMap((cell) => [
      this.circle(cell, 45, "advised"),
      this.arrow(cell, move.direction, "advice"),
    ]);
    fill(this.#advice, ...(marks ?? []));
  }

  /** @param {SVGElement[]} marks The player's selection and choices. */
  mark(marks) {
    fill(this.#marks, ...marks);
  }
}
