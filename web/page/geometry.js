// Where cells are, and what a FEN puts on them. This is all for drawing: the rules are the engine's.

/** @import { Color } from "./messages.js" */

/** @typedef {{ x: number, y: number }} Point */

/** From one cell to the next, in the board's units. */
export const PITCH = 100;
/** @type {Color[]} */
export const SIDES = ["black", "white"];
/** Anticlockwise from the east. */
export const DIRECTIONS = ["E", "NE", "NW", "W", "SW", "SE"];

const LETTERS = "abcdefghi";
/** @type {Record<string, [rows: number, diagonals: number]>} */
const STEPS = { E: [0, 1], NE: [1, 1], NW: [1, 0], W: [0, -1], SW: [-1, -1], SE: [-1, 0] };

/** The cells of each row, in a FEN's order. */
const ROWS = [...LETTERS]
  .map((letter, row) =>
    [..."123456789"].filter((_, diagonal) => Math.abs(row - diagonal) <= 4).map((digit) => letter + digit),
  )
  .reverse();
export const CELLS = ROWS.flat();

/**
 * Where a row and a diagonal cross, on the board or beside it.
 * @param {number} row
 * @param {number} diagonal
 */
export function crossing(row, diagonal) {
  return { x: PITCH * (diagonal - 4 - (row - 4) / 2), y: (-PITCH * (row - 4) * Math.sqrt(3)) / 2 };
}

/**
 * A cell's centre, or the point `steps` cells from it in a direction.
 * @param {string} cell
 * @param {string} direction
 */
export function centre(cell, direction = "E", steps = 0) {
  const [rows, diagonals] = STEPS[direction];
  return crossing(LETTERS.indexOf(cell[0]) + rows * steps, Number(cell[1]) - 1 + diagonals * steps);
}

/** @type {(from: Point, to: Point) => number} */
export const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/**
 * How many cells a point is ahead of a cell, in a direction, and how many to the side of that line.
 * @param {string} cell
 * @param {string} direction
 * @param {Point} point
 */
export function offset(cell, direction, point) {
  const [from, way] = [centre(cell), centre("e5", direction, 1 / PITCH)];
  const [x, y] = [(point.x - from.x) / PITCH, (point.y - from.y) / PITCH];
  return { ahead: x * way.x + y * way.y, aside: Math.abs(x * way.y - y * way.x) };
}

/**
 * The nearest cell, if it is within reach.
 * @param {Point} point
 * @param {number} reach In cells.
 */
export function cellAt(point, reach = 0.58) {
  const away = (/** @type {string} */ cell) => distance(centre(cell), point) / PITCH;
  const nearest = CELLS.reduce((best, cell) => (away(cell) < away(best) ? cell : best));
  return away(nearest) <= reach ? nearest : undefined;
}

/**
 * Whether a point is on the board, with its rim.
 * @param {Point} point
 */
export function isOnBoard(point) {
  return DIRECTIONS.every((direction) => offset("e5", direction, point).aside <= 4.65);
}

/**
 * @param {string} cell
 * @param {string} direction
 */
export function step(cell, direction, steps = 1) {
  const [rows, diagonals] = STEPS[direction];
  const name = `${LETTERS[LETTERS.indexOf(cell[0]) + rows * steps]}${Number(cell[1]) + diagonals * steps}`;
  return CELLS.includes(name) ? name : undefined;
}

/**
 * The direction of the straight line from one cell to another, and its cells with both ends.
 * @param {string} from
 * @param {string} to
 */
export function lineTo(from, to) {
  for (const direction of DIRECTIONS) {
    const ray = Array.from({ length: 9 }, (_, steps) => step(from, direction, steps) ?? "");
    if (ray.indexOf(to) > 0) return { direction, cells: ray.slice(0, ray.indexOf(to) + 1) };
  }
  return undefined;
}

/** @typedef {{ marbles: Map<string, Color>, scores: number[], turn: Color, number: number }} Placement */

/**
 * @param {string} fen
 * @returns {Placement}
 */
export function readFen(fen) {
  const [rows, black, white, turn, , number] = fen.split(" ");
  const symbols = [...rows.replaceAll("/", "").replace(/\d/g, (run) => ".".repeat(Number(run)))];
  const marbles = new Map();
  symbols.forEach((symbol, nth) => symbol !== "." && marbles.set(CELLS[nth], symbol === "S" ? "black" : "white"));
  return {
    marbles,
    scores: [Number(black), Number(white)],
    turn: turn === "w" ? "white" : "black",
    number: Math.max(1, Number(number)),
  };
}

/** @param {Placement} placement */
export function writeFen({ marbles, scores, turn, number }) {
  const rows = ROWS.map((row) =>
    row.map((cell) => ({ black: "S", white: "s", none: "." })[marbles.get(cell) ?? "none"]).join(""),
  );
  return `${rows.join("/").replace(/\.+/g, (run) => String(run.length))} ${scores.join(" ")} ${turn[0]} 0 ${number}`;
}
