// Games and opened files, in the browser's database. What it cannot take is kept until the page is left, and the page
// says so. docs/file-layouts.md has the format.

import { div, html } from "../page/dom.js";
import { iconButton } from "../page/icons.js";

/** @typedef {"games" | "files"} StoreName */
/**
 * `revision` counts an entry's writes. Only a draft has the time `viewed`, by which the oldest drafts are deleted.
 * @typedef {{ id: string, revision: number, draft?: boolean, viewed?: number, [field: string]: any }} Entry
 */

const VERSION = 1;
const MOST_DRAFTS = { games: 50, files: 4 };

/** The entries that could not be written, each with its last stored revision. @type {Record<StoreName, Map<string, Entry>>} */
const unstored = { games: new Map(), files: new Map() };
const warning = html("div", { className: "card unstored", role: "alert" });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("sumito", VERSION);
    request.onupgradeneeded = () => {
      for (const store of Object.keys(MOST_DRAFTS))
        request.result.createObjectStore(store, { keyPath: "id" }).createIndex("viewed", "viewed");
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
 * @param {StoreName} store
 * @param {IDBTransactionMode} mode
 * @param {(entries: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(store, mode, work) {
  try {
    const transaction = (await (database ??= open())).transaction(store, mode);
    const request = work(transaction.objectStore(store));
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
  document.querySelector("main")?.before(warning);
}

/** @type {(store: StoreName, id: string) => Promise<Entry | undefined>} */
export async function get(store, id) {
  return unstored[store].get(id) ?? (await transact(store, "readonly", (entries) => entries.get(id)).catch(warn));
}

/** @type {(store: StoreName) => Promise<Entry[]>} */
export async function all(store) {
  const stored = (await transact(store, "readonly", (entries) => entries.getAll()).catch(warn)) ?? [];
  return [...stored.filter(({ id }) => !unstored[store].has(id)), ...unstored[store].values()];
}

/** @type {(store: StoreName, id: string) => Promise<void>} */
export async function remove(store, id) {
  const wasStored = unstored[store].get(id)?.revision !== 0;
  if (wasStored) await transact(store, "readwrite", (entries) => entries.delete(id));
  unstored[store].delete(id);
}

/**
 * Writes an entry, unless another tab has changed or deleted it since it had this revision.
 * @param {StoreName} store
 * @param {Entry} entry
 * @returns {Promise<number | undefined>} The revision to write the next change with, or none after a conflict.
 */
export async function put(store, entry) {
  const next = { ...entry, revision: entry.revision + 1, viewed: entry.draft ? Date.now() : undefined };
  const isCurrent = (/** @type {Entry | undefined} */ stored) => (stored?.revision ?? 0) === entry.revision;
  /** @type {unknown} */
  let refusal;
  try {
    const stored = await transact(store, "readwrite", (entries) => {
      const request = entries.get(entry.id);
      request.onsuccess = () => {
        try {
          if (isCurrent(request.result)) entries.put(next);
        } catch (error) {
          refusal = error;
          return entries.transaction.abort();
        }
        const drafts = entries.index("viewed").getAllKeys();
        drafts.onsuccess = () => drafts.result.slice(0, -MOST_DRAFTS[store]).forEach((id) => entries.delete(id));
      };
      return request;
    });
    unstored[store].delete(entry.id);
    if (!unstored.games.size) warning.replaceChildren();
    if (!warning.hasChildNodes()) warning.remove();
    return isCurrent(stored) ? next.revision : undefined;
  } catch (error) {
    unstored[store].set(entry.id, entry);
    warn(refusal ?? error);
    return entry.revision;
  }
}

/** Whether this tab has the only copy of a game's latest changes. @param {string} id */
export const isUnstored = (id) => unstored.games.has(id);

export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(store: StoreName, fields: object, id?: string) => Promise<string>} */
export async function create(store, fields, id = newId()) {
  await put(store, { ...fields, id, revision: 0 });
  return id;
}
