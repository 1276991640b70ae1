// The server's values, in words for a person.

/** @import { Ending, Mode, Score, Side } from "./types.js" */

/** @type {Record<Mode, string>} */
export const MODES = {
  computer: "The computer",
  hotseat: "Two at this screen",
  remote: "A friend, by link",
  engines: "Computer against itself",
  analysis: "Analysis",
};

/** @param {string} name */
export function titled(name) {
  return name.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase());
}

/** @param {Ending} ending */
export function endingWords({ winner, reason }) {
  const loser = winner === "black" ? "White" : "Black";
  /** @type {Record<string, string>} */
  const reasons = {
    ejections: winner ? "six marbles are off" : "both have ejected as many",
    nomoves: winner ? `${loser} has no legal move` : "there is no legal move",
    repetition: "the position occurred three times",
    maxplies: "the game reached its length limit",
    resignation: `${loser} resigned`,
    time: `${loser} ran out of time`,
  };
  return `${winner ? `${titled(winner)} wins` : "Draw"}: ${reasons[reason] ?? reason}.`;
}

/**
 * A score for the side to move, in marbles for White, and as text. A forced win is infinite.
 * @param {Score} score
 * @param {Side} turn
 */
export function forWhite({ cp, mate }, turn) {
  const sign = turn === "white" ? 1 : -1;
  const marbles = sign * (mate === undefined ? (cp ?? 0) / 100 : mate > 0 ? Infinity : -Infinity);
  const size = mate === undefined ? Math.abs(marbles).toFixed(2) : `#${Math.abs(mate) || ""}`;
  return { marbles, text: `${marbles > 0 ? "+" : marbles < 0 ? "−" : ""}${size}` };
}
