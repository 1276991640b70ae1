// Games and opened files, in the browser's database. What it cannot take is kept until the page is left, and the page
// says so. docs/web.md has the format.

import { div, html } from "../page/dom.js";
import { iconButton } from "../page/icons.js";

/** @typedef {"games" | "files"} Shelf */
/**
 * `revision` counts its writes. Only a draft has `viewed`, by which the oldest make way.
 * @typedef {{ id: string, revision: number, draft?: boolean, viewed?: number, [field: string]: any }} Entry
 */

const VERSION = 1;
const MOST_DRAFTS = { games: 50, files: 4 };

/** Each has the revision that the database had when it last took the entry. @type {Record<Shelf, Map<string, Entry>>} */
const unstored = { games: new Map(), files: new Map() };
const warning = html("div", { className: "card unstored", role: "alert" });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("sumito", VERSION);
    request.onupgradeneeded = () => {
      for (const shelf of Object.keys(MOST_DRAFTS))
        request.result.createObjectStore(shelf, { keyPath: "id" }).createIndex("viewed", "viewed");
    };
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // A later release, in another tab, cannot upgrade the database while it is open here.
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
}

/**
 * Runs one transaction, and returns the result of the request that `work` returns.
 * @template T
 * @param {Shelf} shelf
 * @param {IDBTransactionMode} mode
 * @param {(entries: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(shelf, mode, work) {
  try {
    const transaction = (await (database ??= open())).transaction(shelf, mode);
    const request = work(transaction.objectStore(shelf));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } catch (error) {
    // The browser may have closed the connection.
    database?.then((connection) => connection.close()).catch(() => {});
    database = undefined;
    throw error;
  }
}

/** @param {unknown} error */
function warn(error) {
  if (warning.hasChildNodes()) return;
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "This browser’s storage is full" : "This browser refuses to store games";
  const words = `${cause}, so what you play now is lost when you leave the page. To keep a game as a file, use “Save…”.`;
  const dismiss = iconButton("close", "Dismiss", () => warning.remove());
  warning.append(div("grow problem", words), dismiss);
  document.body.append(warning);
}

/** @type {(shelf: Shelf, id: string) => Promise<Entry | undefined>} */
export async function get(shelf, id) {
  return unstored[shelf].get(id) ?? (await transact(shelf, "readonly", (entries) => entries.get(id)).catch(warn));
}

/** @type {(shelf: Shelf) => Promise<Entry[]>} */
export async function all(shelf) {
  const stored = (await transact(shelf, "readonly", (entries) => entries.getAll()).catch(warn)) ?? [];
  return [...stored.filter(({ id }) => !unstored[shelf].has(id)), ...unstored[shelf].values()];
}

/** @type {(shelf: Shelf, id: string) => Promise<void>} */
export async function remove(shelf, id) {
  const wasStored = unstored[shelf].get(id)?.revision !== 0;
  if (wasStored) await transact(shelf, "readwrite", (entries) => entries.delete(id));
  unstored[shelf].delete(id);
}

/**
 * Writes an entry, unless another tab has changed or deleted it since it had this revision.
 * @param {Shelf} shelf
 * @param {Entry} entry
 * @returns {Promise<number | undefined>} The revision to write the next change with, or none after a conflict.
 */
export async function put(shelf, entry) {
  const next = { ...entry, revision: entry.revision + 1, viewed: entry.draft ? Date.now() : undefined };
  const isCurrent = (/** @type {Entry | undefined} */ stored) => (stored?.revision ?? 0) === entry.revision;
  /** @type {unknown} */
  let refusal;
  try {
    const stored = await transact(shelf, "readwrite", (entries) => {
      const request = entries.get(entry.id);
      request.onsuccess = () => {
        try {
          if (isCurrent(request.result)) entries.put(next);
        } catch (error) {
          refusal = error;
          return entries.transaction.abort();
        }
        const drafts = entries.index("viewed").getAllKeys();
        drafts.onsuccess = () => drafts.result.slice(0, -MOST_DRAFTS[shelf]).forEach((id) => entries.delete(id));
      };
      return request;
    });
    unstored[shelf].delete(entry.id);
    if (!unstored.games.size) warning.replaceChildren();
    if (!warning.hasChildNodes()) warning.remove();
    return isCurrent(stored) ? next.revision : undefined;
  } catch (error) {
    unstored[shelf].set(entry.id, entry);
    warn(refusal ?? error);
    return entry.revision;
  }
}

export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(shelf: Shelf, fields: object, id?: string) => Promise<string>} */
export async function create(shelf, fields, id = newId()) {
  await put(shelf, { ...fields, id, revision: 0 });
  return id;
}
