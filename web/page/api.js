// All of the page's requests to the server. No other module knows a route, or that there is a socket.

/** @import { CreatedGame, LayoutView, LineStep, GameSummary, NewGame, OpenedFile, Opening } from "./messages.js" */
/** @import { Listener } from "./socket.js" */
import { GameSocket } from "./socket.js";
import { recall, remember } from "./storage.js";

/** On the static site, web/site/api.js takes the place of this file. @type {boolean} */
export const HAS_SERVER = true;

const TIMEOUT_MILLISECONDS = 30_000;

/** @param {string} token */
export function signIn(token) {
  remember("host", token);
}

export function isHost() {
  return recall("host", "") !== "";
}

/**
 * @param {string} path
 * @param {Record<string, string>} query Empty values are left out.
 * @param {RequestInit} options
 */
async function request(path, query = {}, options = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  const headers = { Authorization: `Bearer ${recall("host", "")}` };
  const signal = AbortSignal.timeout(TIMEOUT_MILLISECONDS);
  const response = await fetch(`api/${path}?${search}`, { ...options, headers, signal }).catch(() => {
    throw new Error("The server does not answer. Is “sumito board” still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @type {(...parts: Parameters<typeof request>) => Promise<any>} */
const json = async (...parts) => (await request(...parts)).json();

/** @type {() => Promise<LayoutView[]>} */
export const listLayouts = () => json("layouts");

/** @type {() => Promise<GameSummary[]>} */
export const listGames = () => json("games");

/** @type {(settings: NewGame) => Promise<CreatedGame>} */
export const createGame = (settings) => json("games", {}, { method: "POST", body: JSON.stringify(settings) });

/** @type {(id: string) => Promise<unknown>} */
export const deleteGame = (id) => request(`games/${encodeURIComponent(id)}`, {}, { method: "DELETE" });

/** @type {(id: string, query: Record<string, string>) => Promise<string>} */
export const writeGame = async (id, query) => (await request(`games/${encodeURIComponent(id)}/file`, query)).text();

/** @type {(content: Blob | string, hints: Record<string, string>) => Promise<OpenedFile>} */
export const openFile = (body, hints) => json("files", hints, { method: "POST", body });

/** @type {(id: string) => Promise<OpenedFile>} */
export const openedFile = (id) => json(`files/${encodeURIComponent(id)}`);

/** @type {(id: string, fen: string) => Promise<Opening[]>} */
export const openings = (id, fen) => json(`files/${encodeURIComponent(id)}/openings`, { fen });

/** @type {(fen: string, moves: string[]) => Promise<LineStep[]>} */
export const lineSteps = (fen, moves) => json("steps", { fen, moves: moves.join(" ") });

/** The record's text, which is empty if there is none yet. @type {() => Promise<string>} */
export const readPuzzleRecord = async () => (await request("puzzle-record")).text();

/** @type {(text: string) => Promise<unknown>} */
export const writePuzzleRecord = (body) => request("puzzle-record", {}, { method: "PUT", body });

/**
 * Joins a game, and joins it again whenever the connection is lost.
 * @param {string} game
 * @param {string | null} token Without one, the browser watches.
 * @param {Listener} listener
 * @param {AbortSignal} leaving
 */
export function join(game, token, listener, leaving) {
  const address = new URL("api/socket", location.href.replace(/^http/, "ws"));
  return new GameSocket(address, { game, token }, listener, leaving);
}
