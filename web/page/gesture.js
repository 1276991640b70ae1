// What a tap or a drag means. A gesture only picks from the legal moves, and when it is in doubt it picks none.

/** @import { Point } from "./geometry.js" */
/** @import { MoveDescription as Move } from "./messages.js" */
import { DIRECTIONS, PITCH, cellAt, centre, distance, isOnBoard, lineTo, offset, step } from "./geometry.js";

// Distances are in cells.
/** A press that strays less than this is a tap. */
const TAP_REACH = 0.3;
/** A sweep takes in a marble when it comes this near, and has left its line when it is this far to the side. */
const SWEEP_REACH = 0.45;
/** A drag must go this far to be a move. */
const SHORTEST_DRAG = 0.5;
/** How far from a direction a drag may point. Two directions are 60° apart, so between them is a gap. */
const WIDEST_SLANT = Math.tan((24 * Math.PI) / 180);
/** A fast pointer is reported seldom, so its path is filled in with points this far apart. */
const STRIDE = 0.1;

/** @type {(left: string[], right: string[]) => boolean} */
const sameCells = (left, right) => left.length === right.length && left.every((cell) => right.includes(cell));

/** @type {(legal: Move[], cells: string[]) => boolean} */
const canMoveTogether = (legal, cells) => legal.some((move) => cells.every((cell) => move.marbles.includes(cell)));

/**
 * A group's moves. A single marble also stands for the lines that it can push from behind.
 * @param {Move[]} legal
 * @param {string[]} group
 */
function movesOf(legal, group) {
  const isTail = (/** @type {Move} */ move) =>
    group.length === 1 && move.kind !== "broadside" && move.marbles[0] === group[0];
  return legal.filter((move) => sameCells(move.marbles, group) || isTail(move));
}

/**
 * The cells that can be tapped to move a group, each with its move. They are where the leading marble lands, and for a
 * broadside where any does. A cell where two broadsides land goes to the one that is centred nearer, or to neither.
 * @param {Move[]} legal
 * @param {string[]} group
 */
export function targets(legal, group) {
  /** @type {Map<string, { move: Move, away: number }[]>} */
  const claims = new Map();
  for (const move of movesOf(legal, group)) {
    const landing = move.marbles.flatMap((cell) => step(cell, move.direction) ?? []);
    for (const cell of move.kind === "broadside" ? landing : landing.slice(-1)) {
      const away = landing.reduce((sum, other) => sum + Math.round(distance(centre(cell), centre(other))), 0);
      claims.set(cell, [...(claims.get(cell) ?? []), { move, away }]);
    }
  }
  return new Map(
    [...claims].map(([cell, rivals]) => {
      const [nearest, next] = rivals.toSorted((left, right) => left.away - right.away);
      return [cell, nearest.away === next?.away ? undefined : nearest.move];
    }),
  );
}

/**
 * The move that a tap plays, or else the selection after it.
 * @param {Move[]} legal
 * @param {string[]} selection
 * @param {string} cell
 * @returns {{ move?: Move, selection: string[] }}
 */
export function tap(legal, selection, cell) {
  const choices = targets(legal, selection);
  if (choices.has(cell)) return { move: choices.get(cell), selection };
  if (selection.includes(cell)) {
    const isEnd = cell === selection[0] || cell === selection.at(-1);
    return { selection: isEnd ? selection.filter((other) => other !== cell) : [cell] };
  }
  const extended = selection
    .map((end) => lineTo(end, cell)?.cells ?? [])
    .find((line) => selection.every((chosen) => line.includes(chosen)) && canMoveTogether(legal, line));
  return { selection: extended ?? (canMoveTogether(legal, [cell]) ? [cell] : []) };
}

/** One press of a pointer on a cell, until it is let go. */
export class Drag {
  isTap = true;
  /** The marbles in hand: a selection that was picked up, or those that were swept, in order. @type {string[]} */
  group;
  /** The direction of the sweep, once it has two marbles. @type {string | undefined} */
  #axis;
  #hasLeftLine = false;
  #isPickedUp;
  #legal;
  #pressed;
  #point;

  /**
   * @param {Move[]} legal
   * @param {string[]} selection
   * @param {string} cell
   * @param {Point} point
   */
  constructor(legal, selection, cell, point) {
    this.cell = cell;
    this.#legal = legal;
    this.#pressed = point;
    this.#point = point;
    this.#isPickedUp = selection.length > 1 && selection.includes(cell);
    this.group = this.#isPickedUp ? selection : canMoveTogether(legal, [cell]) ? [cell] : [];
  }

  /** @param {Point} point */
  moveTo(point) {
    const from = this.#point;
    const strides = Math.ceil(distance(from, point) / PITCH / STRIDE);
    for (let nth = 1; nth <= strides && !this.#isPickedUp && !this.#hasLeftLine; nth++)
      this.#sweep({
        x: from.x + ((point.x - from.x) * nth) / strides,
        y: from.y + ((point.y - from.y) * nth) / strides,
      });
    this.#point = point;
    this.isTap &&= distance(this.#pressed, point) < TAP_REACH * PITCH || cellAt(point, SWEEP_REACH) === this.cell;
  }

  /** @param {Point} point */
  #sweep(point) {
    this.#hasLeftLine = this.#axis !== undefined && offset(this.cell, this.#axis, point).aside > SWEEP_REACH;
    const cell = cellAt(point, SWEEP_REACH);
    if (this.#hasLeftLine || !cell || !this.group.length) return;
    if (cell === this.cell) [this.group, this.#axis] = [[cell], undefined];
    const line = lineTo(this.cell, cell);
    if (line && canMoveTogether(this.#legal, line.cells)) [this.group, this.#axis] = [line.cells, line.direction];
  }

  /**
   * Where the marbles are being taken, and the move that letting go would play.
   * @returns {{ cells: string[], direction: string, steps: number, move?: Move } | undefined}
   */
  get reading() {
    if (this.isTap || !isOnBoard(this.#point)) return undefined;
    const isInLine = this.#axis !== undefined && !this.#hasLeftLine;
    const held = this.#hasLeftLine ? this.group[this.group.length - 1] : this.cell;
    const [{ direction, ahead, aside }] = DIRECTIONS.map((way) => ({
      direction: way,
      ...offset(held, way, this.#point),
    })).sort((left, right) => right.ahead - left.ahead);
    const move = movesOf(this.#legal, isInLine ? [this.cell] : this.group).find(
      (listed) => listed.direction === direction && (!this.#hasLeftLine || listed.kind === "broadside"),
    );
    if (!move || aside > ahead * WIDEST_SLANT) return { cells: this.group, direction, steps: Math.min(ahead, 1) / 8 };
    // A sweep may yet turn sideways, so its marbles only lean until the pointer has passed them.
    const steps = isInLine ? Math.max(0.2, ahead - move.marbles.length + 1) : ahead;
    const cells = [...move.marbles, ...move.pushed];
    return { cells, direction, steps: Math.min(steps, 1), move: ahead >= SHORTEST_DRAG ? move : undefined };
  }
}
