// The server's values, in words for a person.

/** @import { Color, Ending, Mode, ReportedScore } from "./messages.js" */
import { readFen } from "./geometry.js";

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

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/**
 * A game's length as players count it, where a move is one by each side.
 * @param {number} plies
 */
export function lengthWords(plies) {
  return plies ? counted(Math.ceil(plies / 2), "move") : "No moves";
}

/**
 * Why a game ended, if that is known.
 * @param {Ending} ending
 */
export function reasonWords({ winner, reason }) {
  const loser = winner === "black" ? "White" : "Black";
  /** @type {Record<string, string>} */
  const reasons = {
    ejections: winner ? "six marbles are off" : "both have ejected as many",
    nomoves: winner ? `${loser} has no legal move` : "there is no legal move",
    repetition: "the position occurred three times",
    maxplies: "the game reached its length limit",
    resignation: `${loser} resigned`,
    time: `${loser} ran out of time`,
    agreement: "both sides agreed",
    recorded: "",
  };
  return Object.hasOwn(reasons, reason) ? reasons[reason] : `the file says “${reason}”`;
}

/** @param {Ending} ending */
export const winnerWords = ({ winner }) => (winner ? `${titled(winner)} wins` : "Draw");

/** @param {Ending} ending */
export function endingWords(ending) {
  const reason = reasonWords(ending);
  return `${winnerWords(ending)}${reason && `: ${reason}`}.`;
}

/**
 * A score for the side to move, as text in which plus is good for White.
 * @param {ReportedScore} score
 * @param {Color} turn
 */
export function scoreWords(score, turn) {
  const forMover = "cp" in score ? score.cp : score.mate || -1;
  const forWhite = turn === "white" ? forMover : -forMover;
  const size = "cp" in score ? (Math.abs(score.cp) / 100).toFixed(2) : `#${Math.abs(score.mate) || ""}`;
  return `${forWhite > 0 ? "+" : forWhite < 0 ? "−" : ""}${size}`;
}

/** @param {number} chances White's, from 0 to 1. */
export function chancesWords(chances) {
  const percent = Math.round(100 * chances);
  return percent === 50 ? "Even" : percent > 50 ? `White ${percent}%` : `Black ${100 - percent}%`;
}

/**
 * The number of the move that is played from a position: `12.` for Black's, and `12…` for White's.
 * @param {string} fen
 */
export function moveNumber(fen) {
  const { turn, number } = readFen(fen);
  return `${number}${turn === "black" ? "." : "…"}`;
}

/** Whether a tag's value says anything. @param {string} value */
export const isKnown = (value) => !/^[?.\-*\s]*$/.test(value);

/** A tag's date, without the parts that are not known. @param {string} date */
export const dateWords = (date) => date.replace(/\.\?+/g, "").replaceAll(".", "-");
