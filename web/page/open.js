// Opening a file or pasted text, and picking one of its games.

/** @import { FileGame, OpenedFile } from "./messages.js" */
import { listLayouts, openFile, writeGame } from "./api.js";
import { preview } from "./board.js";
import { dialog } from "./dialogs.js";
import { button, div, fill, html, labelled, messageOf, select, span, toast } from "./dom.js";
import { gameLink, study } from "./navigation.js";
import { FORMATS } from "./save.js";
import { openedGames } from "./storage.js";
import { counted, dateWords, isKnown, lengthWords, titled, winnerWords } from "./words.js";

const EXAMPLE = "1. a1b2 i5h5 2. a2b3 i6h6 3. b1c2 g4g5";
const PAGE = 50;
const RESULTS = { black: "1-0", white: "0-1", draw: "1/2-1/2", none: "*" };

/**
 * @param {OpenedFile} file
 * @param {number} nth
 */
export async function openGameOf({ id, games }, nth) {
  const game = games[nth];
  if ("error" in game) throw new Error(game.error);
  const origin = games.length > 1 ? { file: id, nth } : undefined;
  const earlier = openedGames().findLast((opened) => opened.file === id && opened.nth === nth);
  // Writing the game is a way to learn whether it still exists.
  if (earlier && (await writeGame(earlier.id, { format: "fen" }).catch(() => "")))
    return void (location.hash = gameLink(earlier.id, earlier.token, origin));
  await study(game.apgn, origin);
  if (game.warnings.length) toast(game.warnings.join(" "));
}

/** @param {FileGame} game */
function details({ plies, ending, event, date }) {
  const parts = [ending && winnerWords(ending), lengthWords(plies), event, dateWords(date)];
  return parts.filter((part) => part && isKnown(part)).join(" · ");
}

/**
 * @param {OpenedFile} file
 * @param {number} [current] The game that is open.
 */
export function openPicker(file, current) {
  const rows = file.games.map((game, nth) => {
    const text = "error" in game ? game.error : `${game.names.join(" – ")} ${details(game)} ${game.date}`;
    const result = "error" in game ? "" : game.ending ? RESULTS[game.ending.winner ?? "draw"] : RESULTS.none;
    return { game, nth, result, text: `${nth + 1}. ${text}`.toLowerCase() };
  });
  const row = (/** @type {(typeof rows)[0]} */ { game, nth }) => {
    if ("error" in game) return html("p", { className: "problem" }, game.error);
    const words = div(
      "grow",
      span("quiet", `${nth + 1}. `),
      html("strong", {}, game.names.join(" – ")),
      div("quiet", details(game)),
      ...game.warnings.map((warning) => div("problem", warning)),
    );
    const className = `pick ${nth === current ? "current" : ""}`;
    return button(div("entry", preview(game.fen), words), () => openGameOf(file, nth), { className });
  };
  const filter = html("input", { type: "search", placeholder: "A player, event, date or result", ariaLabel: "Filter" });
  const [count, list] = [div("quiet"), div("picks")];
  /** @param {number} most */
  const show = (most) => {
    // "Black wins" is one search term, since each of its words alone would match other games too.
    const terms = filter.value.toLowerCase().match(/(black|white) wins|\S+/g) ?? [];
    // A result such as 1-0 must not be looked for in the text, where dates have it too.
    const found = rows.filter(({ result, text }) =>
      terms.every((term) => (Object.values(RESULTS).includes(term) ? term === result : text.includes(term))),
    );
    count.textContent = `${terms.length ? `${found.length} of ` : ""}${counted(rows.length, "game")}`;
    fill(
      list,
      ...found.slice(0, most).map(row),
      found.length > most && button("Show more", () => show(most + 4 * PAGE)),
    );
  };
  filter.oninput = () => show(PAGE);
  show((current ?? 0) + PAGE);
  dialog("Choose a game", filter, count, list).classList.add("tall");
  list.querySelector(".current")?.scrollIntoView({ block: "center" });
}

/** Asks for a file or for text, and opens it for analysis. */
export async function openImport(pasted = "") {
  const layouts = await listLayouts();
  const file = html("input", { type: "file" });
  const text = html("textarea", { rows: 4, value: pasted, placeholder: EXAMPLE, oninput: () => (file.value = "") });
  const from = select([
    ["", "Detect it"],
    ...Object.entries(FORMATS).map(([name, { label }]) => /** @type {[string, string]} */ ([name, label])),
    ["playstrategy-2025", "Game: PlayStrategy, before April 2026"],
  ]);
  const start = select([
    ["", "Detect it"],
    ...layouts.map(({ name }) => /** @type {[string, string]} */ ([name, titled(name)])),
  ]);
  const side = select(Object.entries({ "": "As saved, or Black", black: "Black", white: "White" }));
  const problem = html("p", { className: "problem", role: "alert" });

  const read = async () => {
    open.disabled = true;
    try {
      const opened = await openFile(file.files?.[0] ?? text.value, {
        from: from.value,
        start: start.value,
        side: side.value,
      });
      // Going to a game closes the dialog.
      if (opened.games.length === 1) return await openGameOf(opened, 0);
      problem.textContent = "";
      openPicker(opened);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    open.disabled = false;
  };
  const open = button("Open", read, { className: "primary" });
  dialog(
    "Open a game or position",
    labelled("A file", file),
    labelled("Or paste a FEN, moves or a game", text),
    div("row", labelled("Format", from), labelled("Start", start), labelled("To move", side)),
    problem,
    open,
  );
}
