// A link that carries a whole puzzle, so that it works for a player's own puzzles too.

/** @import { Puzzle, PuzzleKind } from "../messages.js" */

const VERSION = "1";
/** @type {PuzzleKind[]} */
const KINDS = ["win", "marble", "save"];

export const DAMAGED = "This puzzle’s link is damaged. It may have been cut short.";

/** @param {Puzzle} puzzle */
export function puzzleLink({ fen, solution, continuation, rating, kind }) {
  const moves = `solution=${solution.join("-")}&then=${continuation.join("-")}`;
  // The kind comes last, so that a link which has lost its end is never taken for a shorter puzzle.
  return `#puzzle=${VERSION}&fen=${fen.replaceAll(" ", "_")}&${moves}&rating=${rating}&kind=${kind}`;
}

/**
 * @param {URLSearchParams} address
 * @returns {Puzzle}
 */
export function linkedPuzzle(address) {
  if (Number(address.get("puzzle")) > Number(VERSION)) throw new Error("This link is from a later release of Sumito.");
  const [solution, continuation] = ["solution", "then"].map((name) => address.get(name)?.match(/[^-]+/g) ?? []);
  const [kind, rating] = [KINDS.find((known) => known === address.get("kind")), Number(address.get("rating"))];
  if (!kind || !(rating > 0 && rating < 10_000) || solution.length % 2 === 0) throw new Error(DAMAGED);
  return { fen: address.get("fen")?.replaceAll("_", " ") ?? "", solution, continuation, kind, rating };
}
