// Draws a board: marbles, their movement, and marks on top.

/** @import { Point } from "./geometry.js" */
/** @import { Color, MoveDescription as Move } from "./messages.js" */
import { fill, svg } from "./dom.js";
import { CELLS, DIRECTIONS, PITCH, centre, crossing, readFen, step } from "./geometry.js";

/**
 * A move to draw, if there is one, and how. `marbles` marks those that move, and does not show where to.
 * @typedef {[Move | undefined, "advice" | "fault" | "marbles"]} Drawing
 */

const RADIUS = 43;
const MOVE_MILLISECONDS = 260;

/** @param {number} radius */
function hexagon(radius) {
  return DIRECTIONS.map((_, nth) => [Math.cos, Math.sin].map((part) => radius * part((nth * Math.PI) / 3))).join(" ");
}

/**
 * @param {Point} point
 * @param {Color} side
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
  /** An ejected marble has a layer of its own, so that the next move does not cut its fall short. */
  #falling = svg("g");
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
    this.#falling,
    this.#advice,
    this.#marks,
  );

  /** @type {Map<string, SVGGElement>} */
  #pieces = new Map();
  /** The marbles that a drag has carried, and how many steps. */
  #carried = { cells: /** @type {string[]} */ ([]), steps: 0 };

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
      ...CELLS.map((cell) => this.circle(cell, 30, "hole")),
      ...labels,
    );
  }

  /**
   * @param {string} cell
   * @param {number} r
   * @param {string} className
   */
  circle(cell, r, className, direction = "E", steps = 0) {
    const { x, y } = this.turned(centre(cell, direction, steps));
    return svg("circle", { cx: x, cy: y, r, class: className, "data-cell": cell });
  }

  /**
   * @param {string} cell
   * @param {string} direction
   * @param {string} className
   */
  arrow(cell, direction, className, steps = 0) {
    const { x, y } = this.turned(centre(cell, direction, steps));
    const angle = -60 * DIRECTIONS.indexOf(direction) + (this.flipped ? 180 : 0);
    const points = "-22,7 0,7 0,19 26,0 0,-19 0,-7 -22,-7";
    const transform = `translate(${x} ${y}) rotate(${angle})`;
    return svg("polygon", { points, class: `arrow ${className}`, transform });
  }

  /**
   * @param {string} direction
   * @param {number} steps
   */
  #shift(direction, steps) {
    const { x, y } = this.turned(centre("e5", direction, steps));
    return `translate(${x}px, ${y}px)`;
  }

  /**
   * Carries marbles part of a step, and puts back those that were carried before.
   * @param {string[]} cells
   */
  carry(cells, direction = "E", steps = 0) {
    for (const cell of this.#carried.cells) this.#pieces.get(cell)?.style.removeProperty("transform");
    for (const cell of cells) this.#pieces.get(cell)?.style.setProperty("transform", this.#shift(direction, steps));
    this.#carried = { cells, steps };
  }

  /**
   * Shows a position, and the move that led to it, which may be played out.
   * @param {string} fen
   * @param {Move | null} [last]
   */
  show(fen, last, animate = false) {
    const { marbles, turn } = readFen(fen);
    const landed = last ? [...last.marbles, ...last.pushed].map((cell) => step(cell, last.direction)) : [];
    const pieces = new Map([...marbles].map(([cell, side]) => [cell, marble(this.turned(centre(cell)), side)]));
    for (const [cell, piece] of pieces) piece.dataset.marble = cell;
    fill(this.#marbles, ...pieces.values());
    const begun = this.#carried.steps;
    [this.#pieces, this.#carried] = [pieces, { cells: [], steps: 0 }];
    const own = last?.marbles.flatMap((cell) => step(cell, last.direction) ?? []) ?? [];
    const left = last?.marbles.filter((cell) => !marbles.has(cell)) ?? [];
    fill(
      this.#trail,
      ...own.map((cell) => this.circle(cell, 48, "last")),
      ...(last ? left.map((cell) => this.arrow(cell, last.direction, "trail")) : []),
    );
    this.element.dataset.fen = fen;
    if (!last || !animate || matchMedia("(prefers-reduced-motion: reduce)").matches) return;

    const shift = (/** @type {number} */ steps) => this.#shift(last.direction, steps);
    for (const cell of landed)
      pieces
        .get(cell ?? "")
        ?.animate({ transform: [shift(begun - 1), shift(0)] }, { duration: MOVE_MILLISECONDS, easing: "ease-out" });
    if (last.ejected) {
      const falling = this.#falling.appendChild(marble(this.turned(centre(last.ejected)), turn));
      const frames = { transform: [shift(begun), shift(1), shift(1.25)], opacity: [1, 1, 0], offset: [0, 0.35, 1] };
      falling.animate(frames, { duration: 3 * MOVE_MILLISECONDS, easing: "ease-out" }).onfinish = () =>
        falling.remove();
    }
  }

  /** @param {Drawing[]} drawings */
  advise(drawings) {
    const marks = drawings.flatMap(([move, kind]) =>
      (move?.marbles ?? []).flatMap((cell) => [
        this.circle(cell, 45, `ring ${kind}`),
        move && kind !== "marbles" && this.arrow(cell, move.direction, kind),
      ]),
    );
    fill(this.#advice, ...marks);
  }

  /** @param {SVGElement[]} marks The player's selection and choices. */
  mark(marks) {
    fill(this.#marks, ...marks);
  }
}
