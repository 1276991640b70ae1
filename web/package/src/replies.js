// The protocol's replies, as objects.

/**
 * For the side to move. In `cp`, 100 is about one marble. `mate` is the moves to a forced win, or to a loss if negative.
 * @typedef {{ cp: number } | { mate: number }} Score
 */
/**
 * A first move, with the play that is expected to follow.
 * @typedef {object} Line
 * @property {Score} score
 * @property {number} points What the side to move can expect, from 0 for a loss to 1 for a win.
 * @property {number} depth
 * @property {string[]} moves
 * @property {[win: number, draw: number, loss: number]} [wdl] Per mille, with the option `UCI_ShowWDL`.
 */
/**
 * @typedef {object} Analysis
 * @property {string | null} bestMove There is none if no move is legal.
 * @property {Line[]} lines The best first.
 * @property {number} nodes
 */
/**
 * A legal move, with its effect.
 * @typedef {object} Move
 * @property {string} move
 * @property {string[]} marbles The mover's own: tail first when in line.
 * @property {"E" | "NE" | "NW" | "W" | "SW" | "SE"} direction
 * @property {"single" | "inline" | "broadside" | "push" | "eject"} kind
 * @property {string[]} pushed The foes that move, nearest first.
 * @property {string | null} ejected
 * @property {Score} score For the mover.
 * @property {string} fen The position after it.
 */

/** @type {(words: string[], name: string) => string[]} */
const after = (words, name) => (words.includes(name) ? words.slice(words.indexOf(name) + 1) : []);

/** @param {string[]} words */
function scoreIn(words) {
  const [unit, number] = after(words, "score");
  return /** @type {Score} */ ({ [unit]: Number(number) });
}

/** @type {(line: string) => Move} */
export function readMove(line) {
  const words = line.split(" ");
  const cells = (/** @type {string} */ name) => after(words, name)[0].match(/\w+/g) ?? [];
  return {
    move: words[1],
    marbles: cells("marbles"),
    direction: /** @type {Move["direction"]} */ (after(words, "direction")[0]),
    kind: /** @type {Move["kind"]} */ (after(words, "kind")[0]),
    pushed: cells("pushed"),
    ejected: cells("ejected")[0] ?? null,
    score: scoreIn(words),
    fen: after(words, "fen").join(" "),
  };
}

/**
 * A move of the opening book, with its score for the mover.
 * @typedef {{ move: string, score: Score }} BookMove
 */

/** @type {(line: string) => BookMove[]} */
export function readBookMoves(line) {
  const matches = [...line.matchAll(/(\S+) (cp|mate) (\S+)/g)];
  return matches.map(([, move, unit, number]) => ({ move, score: scoreIn(["score", unit, number]) }));
}

/**
 * The analysis after one more line of a search. Other lines than `info` with a score leave it as it is.
 * @type {(analysis: Analysis, line: string) => Analysis}
 */
export function withInfo(analysis, line) {
  const words = line.split(" ");
  if (words[0] !== "info" || words[1] !== "depth") return analysis;
  const number = (/** @type {string} */ name) => Number(after(words, name)[0]);
  /** @type {Line} */
  const read = { score: scoreIn(words), points: number("points"), depth: number("depth"), moves: after(words, "pv") };
  const [win, draw, loss] = after(words, "wdl").map(Number);
  if (win !== undefined) read.wdl = [win, draw, loss];
  const lines = [...analysis.lines];
  lines[(number("multipv") || 1) - 1] = read;
  return { bestMove: lines[0].moves[0] ?? null, lines, nodes: number("nodes") };
}
