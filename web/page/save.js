// Saving or copying a game or a position.

import { createGame, writeGame } from "./api.js";
import { copy, dialog } from "./dialogs.js";
import { button, div, html, labelled, messageOf, select } from "./dom.js";
import { shown } from "./preferences.js";

/** @type {Record<string, { label: string, extension: string, holds: string, isGame?: boolean }>} */
export const FORMATS = {
  apgn: {
    label: "Game: APGN",
    extension: "apgn",
    holds: "It holds the players, the result, the variations and the comments. It drops the chat and the clocks.",
    isGame: true,
  },
  moves: {
    label: "Game: a list of moves",
    extension: "txt",
    holds: "It drops the layout, the players, the result, the variations and the comments.",
    isGame: true,
  },
  fen: { label: "Position: FEN", extension: "fen", holds: "It holds the whole position on show, and no moves." },
  cells: {
    label: "Position: cells (KAAH, AbalOnline)",
    extension: "txt",
    holds: "It holds the marbles and the score. It drops whose move it is, so it opens with Black to move.",
  },
  bcit: {
    label: "Position: BCIT test input",
    extension: "input",
    holds: "It holds the marbles and whose move it is. It drops the score, which is then counted from the marbles.",
  },
  abalone95: {
    label: "Position: Abalone V1.1",
    extension: "sav",
    holds:
      "It holds the marbles, their colours and the score. It drops whose move it is, so it opens with Black to move.",
  },
};

/**
 * @param {string} id
 * @param {string} format
 * @param {number | undefined} at The game's last position, or the one to write.
 */
export function written(id, format, at, notation = "") {
  const [black, white] = shown.isChosen || format === "abalone95" ? shown.colors : ["", ""];
  return writeGame(id, { format, notation, at: String(at ?? ""), black, white });
}

/**
 * @param {string} first The format that is offered first.
 * @param {(format: string, notation: string) => Promise<string>} write
 */
function openDialog(first, write) {
  const offered = Object.entries(FORMATS).filter(([name]) => name !== "moves" || FORMATS[first].isGame);
  const format = select(
    offered.map(([name, { label }]) => [name, label]),
    first,
  );
  const notation = select(Object.entries({ abapro: "ABA-PRO", nacre: "Nacre", playstrategy: "PlayStrategy" }));
  const text = html("textarea", { rows: 8, readOnly: true, ariaLabel: "What will be saved" });
  const note = html("p", { role: "note" });
  const download = () => {
    const href = URL.createObjectURL(new Blob([text.value]));
    html("a", { href, download: `abalone.${FORMATS[format.value].extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const actions = [
    button("Download", download, { className: "primary" }),
    button("Copy", () => copy(text.value.trim(), "Text")),
  ];
  /** @type {(content: string, words: string, className: string) => void} */
  const show = (content, words, className) => {
    [text.value, note.textContent, note.className] = [content, words, className];
    for (const action of actions) action.disabled = !content;
  };
  let latest = 0;
  const refresh = () => {
    const [asked, { holds, isGame }] = [++latest, FORMATS[format.value]];
    notation.disabled = !isGame;
    show("", holds, "quiet");
    write(format.value, notation.value).then(
      (content) => asked === latest && show(content, holds, "quiet"),
      (error) => asked === latest && show("", messageOf(error), "problem"),
    );
  };
  format.onchange = notation.onchange = refresh;
  dialog(
    "Save or copy",
    div("row", labelled("Format", format), labelled("Notation", notation)),
    text,
    note,
    div("row", ...actions),
  );
  refresh();
}

/**
 * @param {string} id
 * @param {number} end The game's last position.
 * @param {number} at The position on show.
 */
export function saveGame(id, end, at) {
  openDialog("apgn", (format, notation) => written(id, format, FORMATS[format].isGame ? end : at, notation));
}

/** @param {string} fen */
export async function savePosition(fen) {
  const { id } = await createGame({ mode: "analysis", start: fen, draft: true });
  openDialog("fen", (format, notation) => written(id, format, undefined, notation));
}
