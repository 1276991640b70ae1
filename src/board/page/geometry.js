// Where cells are, and what a FEN puts on them. This is all for drawing: the rules are the engine's.

/** @import { Direction, Side } from "./types.js" */

/** From one cell to the next, in the board's units. */
export const PITCH = 100;
/** @type {Side[]} */
export const SIDES = ["black", "white"];
/** @type {Direction[]} */
export const DIRECTIONS = ["E", "NE", "NW", "W", "SW", "SE"];

const LETTERS = "abcdefghi";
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
 * A cell's centre, or a point so many steps from it.
 * @param {string} cell
 * @param {Direction} direction
 */
export function centre(cell, direction = "E", steps = 0) {
  const [rows, diagonals] = STEPS[direction];
  return crossing(LETTERS.indexOf(cell[0]) + rows * steps, Number(cell[1]) - 1 + diagonals * steps);
}

/**
 * @param {{ x: number, y: number }} point
 * @param {number} reach How far from its centre a cell counts.
 */
export function cellAt(point, reach = PITCH / 2) {
  return CELLS.find((cell) => Math.hypot(centre(cell).x - point.x, centre(cell).y - point.y) <= reach);
}

/**
 * @param {string} cell
 * @param {Direction} direction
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

/** @typedef {{ marbles: Map<string, Side>, scores: number[], turn: Side, number: number }} Placement */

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
