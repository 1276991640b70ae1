// On the static site, this takes the place of page/api.js: it has the same calls, and answers them in the browser.

/** @import { CreatedGame, FileEntry, LayoutView, LineStep, GameSummary, NewGame, OpenedFile, Opening } from "../page/messages.js" */
/** @import { Listener } from "../page/socket.js" */
import { recall, remember } from "../page/storage.js";
import { warmUp } from "./engines.js";
import { logic } from "./logic.js";
import { RoomHost, announce } from "./room.js";
import { all, create, get, remove } from "./store.js";

export const HAS_SERVER = false;

const MOST_BYTES = 2 << 20;
/** Copying the site for use offline would slow down its start. */
const OFFLINE_DELAY_MILLISECONDS = 1500;
/** The file that the logic holds. */
let heldFile = "";

warmUp();
// Only a secure page has service workers. Any other works as long as it is online.
const keepOffline = () => navigator.serviceWorker?.register("offline.js").catch(() => {});
addEventListener("load", () => setTimeout(keepOffline, OFFLINE_DELAY_MILLISECONDS));

export function signIn() {}

export const isHost = () => true;

/** @type {() => Promise<LayoutView[]>} */
export const listLayouts = async () => (await logic)("layouts");

/** @returns {Promise<GameSummary[]>} */
export async function listGames() {
  const [call, games] = [await logic, await all("games")];
  /** @type {GameSummary[]} */
  const listed = games.filter(({ draft }) => !draft).map(({ id, game }) => call("summary", { id, game }));
  const age = (/** @type {GameSummary} */ entry) => ("damaged" in entry ? Number.MAX_VALUE : entry.updated);
  return listed.sort((left, right) => age(right) - age(left));
}

/** @type {(settings: NewGame) => Promise<CreatedGame>} */
export async function createGame(settings) {
  const { game, draft } = (await logic)("begin", { settings, toss: Math.random() < 0.5 ? "black" : "white" });
  return { id: await create("games", { game, draft }), token: "" };
}

/** @param {string} id */
export async function deleteGame(id) {
  await remove("games", id);
  announce(id, "The game has been deleted.");
}

/** @type {(id: string, query: Record<string, string>) => Promise<string>} */
export async function writeGame(id, { at, ...words }) {
  const query = { ...given(words), at: at ? Number(at) : null };
  return (await logic)("write", { game: (await get("games", id))?.game, query });
}

/** @param {Record<string, string>} query */
const given = (query) => Object.fromEntries(Object.entries(query).filter(([, value]) => value));

/** @param {Blob | string} content */
async function bytesOf(content) {
  const blob = new Blob([content]);
  if (blob.size > MOST_BYTES) throw new Error(`It is larger than the limit of ${MOST_BYTES >> 20} MiB.`);
  return new Uint8Array(await blob.arrayBuffer());
}

/** @type {(bytes: Uint8Array, query: Record<string, string>, id?: string) => Promise<FileEntry[]>} */
async function read(bytes, query, id = "") {
  const call = await logic;
  heldFile = "";
  const games = call("read", { query }, bytes);
  heldFile = id;
  return games;
}

/** @type {(content: Blob | string, hints: Record<string, string>) => Promise<OpenedFile>} */
export async function openFile(content, hints) {
  const [bytes, query] = [await bytesOf(content), given(hints)];
  const games = await read(bytes, query);
  // A lone game has no picker or explorer, and need not push another file out.
  return { id: games.length > 1 ? await create("files", { bytes, query, draft: true }) : "", games };
}

/** @type {(id: string) => Promise<OpenedFile>} */
export async function openedFile(id) {
  if (heldFile === id) return { id, games: (await logic)("entries") };
  const file = await get("files", id);
  if (!file) throw new Error("The file is no longer open. Open it again.");
  return { id, games: await read(file.bytes, file.query, id) };
}

/** @type {(id: string, fen: string) => Promise<Opening[]>} */
export async function openings(id, fen) {
  const call = await logic;
  while (heldFile !== id) await openedFile(id);
  return call("openings", { fen });
}

/** @type {(fen: string, moves: string[]) => Promise<LineStep[]>} */
export const lineSteps = async (fen, moves) => (await logic)("steps", { query: { fen, moves: moves.join(" ") } });

export const readPuzzleRecord = async () => recall("puzzles", "");

/** @param {string} text */
export async function writePuzzleRecord(text) {
  if (!remember("puzzles", text))
    throw new Error(
      "This browser’s storage is full or refused, so your puzzle record is lost when you leave the page.",
    );
}

/** @type {(game: string, token: string | null, listener: Listener, leaving: AbortSignal) => RoomHost} */
export const join = (game, _token, listener, leaving) => new RoomHost(game, listener.onReply, leaving);
