// The player's record of puzzles: a rating, how each puzzle went, and the puzzles from the player's own games.

/** @import { Puzzle } from "../messages.js" */
import { readPuzzleRecord, writePuzzleRecord } from "../api.js";

/** @typedef {"solved" | "hinted" | "failed" | "skipped"} Result */
/**
 * @typedef {object} PuzzleRecord
 * @property {number} version
 * @property {number} rating
 * @property {Record<string, Result>} results By FEN, from the puzzle that was tried longest ago.
 * @property {Puzzle[]} own
 */

const VERSION = 1;
const FIRST_RATING = 1000;
const MOST_OWN_PUZZLES = 2000;

/** @returns {Promise<PuzzleRecord>} */
export async function loadRecord() {
  const text = await readPuzzleRecord();
  if (!text) return { version: VERSION, rating: FIRST_RATING, results: {}, own: [] };
  const record = await new Response(text).json().catch(() => undefined);
  if (record?.version > VERSION) throw new Error("Your puzzle record is from a later Sumito, and is left as it is.");
  const isWhole = record?.version === VERSION && record.rating > 0 && record.results && Array.isArray(record.own);
  if (!isWhole) throw new Error("Your puzzle record is damaged, and is left as it is.");
  return record;
}

/** Changes are made one at a time. @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * The record is read again for each change, since another tab may have changed it.
 * @param {(record: PuzzleRecord) => void} change
 */
function update(change) {
  const done = queue.then(loadRecord).then(async (record) => {
    change(record);
    await writePuzzleRecord(JSON.stringify(record));
    return record;
  });
  queue = done.catch(() => {});
  return done;
}

/**
 * Only the first try at a puzzle changes the rating, by Elo's formula. A success with a hint does not.
 * @param {Puzzle} puzzle
 * @param {Result} result
 */
export function recordResult({ fen, rating }, result) {
  return update((record) => {
    if (!Object.hasOwn(record.results, fen) && (result === "solved" || result === "failed")) {
      const expected = 1 / (1 + 10 ** ((rating - record.rating) / 400));
      // A newcomer's rating is a guess, so it moves faster at first.
      const step = Math.max(32, 160 - 8 * Object.keys(record.results).length);
      record.rating = Math.max(100, Math.round(record.rating + step * (Number(result === "solved") - expected)));
    }
    delete record.results[fen];
    record.results[fen] = result;
  });
}

/** @param {Puzzle[]} puzzles */
export function addOwnPuzzles(puzzles) {
  return update(({ own }) => {
    own.push(...puzzles.filter(({ fen }) => !own.some((known) => known.fen === fen)));
    if (own.length > MOST_OWN_PUZZLES) throw new Error(`The limit of ${MOST_OWN_PUZZLES} own puzzles is reached.`);
  });
}

/**
 * The new puzzle that is nearest to the player's rating. Once none is new, those that were not solved come again, and
 * then the others, each time the one that was tried longest ago.
 * @param {Puzzle[]} puzzles
 * @param {PuzzleRecord} record
 * @param {Puzzle} [last] This one is chosen only if there is no other.
 * @returns {Puzzle | undefined}
 */
export function nextPuzzle(puzzles, { rating, results }, last) {
  const ages = new Map(Object.keys(results).map((fen, nth) => [fen, nth]));
  const order = (/** @type {Puzzle} */ puzzle) => {
    const age = ages.get(puzzle.fen);
    if (puzzle.fen === last?.fen) return [3, 0];
    return age === undefined ? [0, Math.abs(puzzle.rating - rating)] : [results[puzzle.fen] === "solved" ? 2 : 1, age];
  };
  const ordered = puzzles.map((puzzle) => ({ puzzle, keys: order(puzzle) }));
  return ordered.sort((left, right) => left.keys[0] - right.keys[0] || left.keys[1] - right.keys[1])[0]?.puzzle;
}
