// Opening a file or pasted text, and picking one of its games.

/** @import { FileGame, OpenedFile } from "./messages.js" */
import { listLayouts, openFile } from "./api.js";
import { preview } from "./board.js";
import { dialog } from "./dialogs.js";
import { button, div, fill, html, labelled, messageOf, select, span, toast } from "./dom.js";
import { study } from "./navigation.js";
import { FORMATS } from "./save.js";
import { counted, dateWords, isKnown, lengthWords, titled, winnerWords } from "./words.js";

const EXAMPLE = "1. a1b2 i5h5 2. a2b3 i6h6 3. b1c2 g4g5";
const PAGE = 50;

/**
 * @param {OpenedFile} file
 * @param {number} nth
 */
export async function openGameOf({ id, games }, nth) {
  const game = games[nth];
  if ("error" in game) throw new Error(game.error);
  await study(game.apgn, games.length > 1 ? { file: id, nth } : undefined);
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
    const text = "error" in game ? game.error : `${game.names.join(" – ")} ${details(game)}`;
    return { game, nth, text: `${nth + 1}. ${text}`.toLowerCase() };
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
    const found = rows.filter(({ text }) => terms.every((term) => text.includes(term)));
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
