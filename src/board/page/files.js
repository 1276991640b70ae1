// Opening and saving games and positions. The server does the reading and writing.

/** @import { Layout, ReadEntry } from "./types.js" */
import { request, startGame } from "./api.js";
import { preview } from "./board.js";
import { attempt, button, copy, dialog, div, fill, html, labelled, messageOf, select } from "./dom.js";
import { shown } from "./preferences.js";
import { titled } from "./words.js";

/** @type {Record<string, { label: string, extension: string, isGame?: boolean }>} */
const FORMATS = {
  apgn: { label: "Game: APGN", extension: "apgn", isGame: true },
  moves: { label: "Game: a list of moves", extension: "txt", isGame: true },
  fen: { label: "Position: FEN", extension: "fen" },
  cells: { label: "Position: cells (KAAH, AbalOnline)", extension: "txt" },
  bcit: { label: "Position: BCIT test input", extension: "input" },
  abalone95: { label: "Position: Abalone V1.1", extension: "sav" },
};

/** @returns {[string, string][]} */
const formatChoices = () => Object.entries(FORMATS).map(([name, { label }]) => [name, label]);

/**
 * @param {BodyInit} content
 * @param {Record<string, string>} hints Empty ones are left out.
 * @returns {Promise<ReadEntry[]>}
 */
export async function readRecords(content, hints = {}) {
  const query = new URLSearchParams(Object.entries(hints).filter(([, value]) => value));
  return (await request(`read?${query}`, { method: "POST", body: content })).json();
}

/** Asks for a file or for text, and opens it for analysis. */
export async function openImport(pasted = "") {
  /** @type {Layout[]} */
  const layouts = await (await request("layouts")).json();
  const file = html("input", { type: "file" });
  const text = html("textarea", { rows: 4, value: pasted, placeholder: "1. a1b2 i5h5 2. a2b3" });
  const from = select([
    ["", "Detect it"],
    ...formatChoices(),
    ["playstrategy-2025", "playstrategy-2025 (older records)"],
  ]);
  const start = select([
    ["", "Detect it"],
    ...layouts.map(({ name }) => /** @type {[string, string]} */ ([name, titled(name)])),
  ]);
  const side = select([
    ["", "As saved, or Black"],
    ["black", "Black"],
    ["white", "White"],
  ]);
  const results = div("list");

  const open = (/** @type {ReadEntry} */ entry) => startGame({ mode: "analysis", start: entry.apgn });
  const row = (/** @type {ReadEntry} */ entry, /** @type {number} */ nth) =>
    entry.error
      ? html("p", { className: "problem" }, entry.error)
      : div(
          "entry",
          nth < 50 && preview(entry.fen),
          div("grow", `${nth + 1}. ${entry.names.join(" against ")}, ${entry.plies} plies`),
          button("Open", () => open(entry)),
        );
  const read = async () => {
    try {
      const entries = await readRecords(file.files?.[0] ?? text.value, {
        from: from.value,
        start: start.value,
        side: side.value,
      });
      if (entries.length === 1 && !entries[0].error) await open(entries[0]);
      else fill(results, ...entries.map(row));
    } catch (error) {
      fill(results, html("p", { className: "problem" }, messageOf(error)));
    }
  };
  text.oninput = () => (file.value = "");
  dialog(
    "Open a game or position",
    labelled("A file", file),
    labelled("Or paste a FEN, moves or a game", text),
    div("row", labelled("Format", from), labelled("Start", start), labelled("To move", side)),
    button("Open", read, { className: "primary" }),
    results,
  );
}

/**
 * @param {string} id
 * @param {Record<string, string>} query
 */
export async function exported(id, query) {
  const colors = shown.isChosen ? { black: shown.colors[0], white: shown.colors[1] } : undefined;
  return (await request(`games/${id}/file?${new URLSearchParams({ ...colors, ...query })}`)).text();
}

/**
 * @param {string} id
 * @param {number} ply The position that is on show.
 */
export function openExport(id, ply) {
  const format = select(formatChoices());
  const notation = select([
    ["abapro", "ABA-PRO"],
    ["nacre", "Nacre"],
    ["playstrategy", "PlayStrategy"],
  ]);
  const text = html("textarea", { rows: 9, readOnly: true, ariaLabel: "What will be saved" });
  const content = () =>
    exported(id, {
      format: format.value,
      notation: notation.value,
      ...(FORMATS[format.value].isGame ? {} : { ply: String(ply) }),
    });
  const refresh = () =>
    attempt(async () => {
      notation.disabled = !FORMATS[format.value].isGame;
      text.value = await content();
    });
  const download = async () => {
    const href = URL.createObjectURL(new Blob([await content()]));
    html("a", { href, download: `abalone.${FORMATS[format.value].extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  format.onchange = notation.onchange = refresh;
  dialog(
    "Save or copy",
    div("row", labelled("Format", format), labelled("Notation", notation)),
    text,
    div(
      "row",
      button("Download", download, { className: "primary" }),
      button("Copy", () => copy(text.value.trim(), "Text")),
    ),
  );
  refresh();
}
