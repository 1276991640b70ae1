// The addresses of the page's screens.

/** @import { NewGame } from "./messages.js" */
import { createGame } from "./api.js";
import { rememberOpened } from "./storage.js";

/** Which game of which opened file. @typedef {{ file: string, nth: number }} Origin */

/**
 * @param {string} id
 * @param {string | null} token Without one, the link is for watching.
 * @param {Origin} [origin]
 */
export function gameLink(id, token, origin) {
  return `#game=${id}${token ? `&seat=${token}` : ""}${origin ? `&file=${origin.file}&nth=${origin.nth}` : ""}`;
}

/**
 * @param {string} fen
 * @param {string[] | null} colors The marbles' colours, if the game has its own.
 */
export const editorLink = (fen, colors) => `#editor&${new URLSearchParams({ fen, colors: colors?.join() ?? "" })}`;

/** @param {string} fen */
export const newGameLink = (fen) => `#${new URLSearchParams({ fen })}`;

let isStarting = false;
addEventListener("hashchange", () => (isStarting = false));

/**
 * Creates a game and goes to it. Until it is on show, a second click makes no second game.
 * @param {NewGame} settings
 * @param {Origin} [origin]
 */
export async function startGame(settings, origin) {
  if (isStarting) return;
  isStarting = true;
  try {
    const { id, token } = await createGame(settings);
    if (origin) rememberOpened({ ...origin, id, token });
    location.hash = gameLink(id, token, origin);
  } catch (error) {
    isStarting = false;
    throw error;
  }
}

/**
 * Opens a game or a position to look at. It is stored only once it is changed.
 * @param {string} start
 * @param {Origin} [origin]
 */
export function study(start, origin) {
  return startGame({ mode: "analysis", start, draft: true }, origin);
}
