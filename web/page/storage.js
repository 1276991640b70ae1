// What this browser remembers. If its storage is full or refused, things are remembered only until the page is left.

/** @import { Action } from "./messages.js" */

/** @type {Map<string, string>} */
const unstored = new Map();

/**
 * @param {string} name
 * @param {string} fallback
 */
export function recall(name, fallback) {
  try {
    return unstored.get(name) ?? localStorage.getItem(`sumito-${name}`) ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} name
 * @param {string} value
 * @returns {boolean} Whether it will outlast the page.
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`sumito-${name}`, value);
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
  return !unstored.has(name);
}

/**
 * How a game was left.
 * @typedef {object} Bookmark
 * @property {number} [at] The position on show.
 * @property {boolean} [flipped]
 * @property {string} [tab]
 * @property {number} [read] How many remarks have been seen.
 * @property {{ ref: string, action: Action }[]} [unconfirmed] The actions that the server has not confirmed.
 * @property {{ ref: string, text: string }[]} [unsent] Release 0.1 kept unconfirmed remarks here.
 */

/** The name carries the format's version. */
const BOOKMARKS = "bookmarks-1";
const MOST_BOOKMARKS = 100;

/** @returns {[string, Bookmark][]} */
function bookmarks() {
  try {
    return Object.entries(JSON.parse(recall(BOOKMARKS, "{}")));
  } catch {
    return [];
  }
}

/**
 * @param {string} seat
 * @returns {Bookmark}
 */
export function bookmarkOf(seat) {
  return bookmarks().find(([name]) => name === seat)?.[1] ?? {};
}

/**
 * @param {string} seat
 * @param {Bookmark} changes
 */
export function bookmark(seat, changes) {
  const others = bookmarks().filter(([name]) => name !== seat);
  const latest = [...others.slice(1 - MOST_BOOKMARKS), [seat, { ...bookmarkOf(seat), ...changes }]];
  remember(BOOKMARKS, JSON.stringify(Object.fromEntries(latest)));
}

/** The game that was made to show a file's `nth` game. @typedef {{ file: string, nth: number, id: string, token: string }} OpenedGame */

const OPENED_GAMES = "opened-games-1";
const MOST_OPENED_GAMES = 2000;

/** @returns {OpenedGame[]} */
export function openedGames() {
  try {
    return [...JSON.parse(recall(OPENED_GAMES, "[]"))];
  } catch {
    return [];
  }
}

/** @param {OpenedGame} game */
export function rememberOpened(game) {
  remember(OPENED_GAMES, JSON.stringify([...openedGames(), game].slice(-MOST_OPENED_GAMES)));
}
