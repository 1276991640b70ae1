// The first screen: what this is, a new game, and the saved ones.

/** @import { GameSummary } from "./messages.js" */
import { deleteGame, listGames, listLayouts } from "./api.js";
import { preview } from "./board.js";
import { isConfirmed } from "./dialogs.js";
import { button, choice, div, fill, html, span } from "./dom.js";
import { openHelp } from "./help.js";
import { gameLink } from "./navigation.js";
import { newGameForm } from "./new-game.js";
import { openImport } from "./open.js";
import { openedGames } from "./storage.js";
import { endingWords, isKnown, lengthWords } from "./words.js";

/**
 * @param {GameSummary} game
 * @param {() => void} onDelete
 */
function savedGame(game, onDelete) {
  if ("damaged" in game) return html("p", { className: "problem" }, `${game.damaged} (${game.file})`);
  const when = new Date(game.updated * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const origin = openedGames().find(({ id }) => id === game.id);
  const source = [isKnown(game.event) && game.event, origin && `Game ${origin.nth + 1} of its file`];
  const words = div(
    "",
    html("strong", {}, game.names.join(" – ")),
    game.mode === "analysis" && span("badge", game.copy ? "Copy for analysis" : "Analysis"),
    div("quiet", `${lengthWords(game.plies)}. ${game.ending ? endingWords(game.ending) : ""}`),
    div("quiet", [...source, when].filter(Boolean).join(" · ")),
  );
  const remove = async () => {
    if (!(await isConfirmed("Delete this game, with its variations and chat?", "Delete"))) return;
    await deleteGame(game.id);
    onDelete();
  };
  const link = html("a", { href: gameLink(game.id, game.token, origin), className: "grow" }, preview(game.fen), words);
  return div("entry", link, button("Delete", remove, { className: "link" }));
}

/** @param {GameSummary[]} games */
function savedGames(games) {
  const list = div("stack");
  /** @param {number} count */
  const show = (count) => {
    const forget = (/** @type {number} */ nth) => () => {
      games.splice(nth, 1);
      show(count);
    };
    fill(
      list,
      ...games.slice(0, count).map((game, nth) => savedGame(game, forget(nth))),
      games.length > count && button("Show older games", () => show(count + 100)),
      !games.length && html("p", { className: "quiet" }, "Games are saved here as you play them."),
    );
  };
  show(20);
  return html("section", { className: "card stack saved-games" }, html("h2", {}, "Your games"), list);
}

/** @param {string | null} fen */
export async function welcomeScreen(fen) {
  const [layouts, games] = await Promise.all([listLayouts(), listGames()]);
  const introduction = div(
    "introduction",
    div(
      "grow",
      html("h1", {}, "Play Abalone"),
      html("p", { className: "quiet" }, "Line up your marbles, and push six of the other side’s off the board."),
    ),
    div(
      "row tight",
      button("Learn the rules", openHelp),
      button("Open a file…", () => openImport()),
    ),
  );
  // A narrow screen has room for one of the two cards.
  const part = choice("Show", Object.entries({ new: "New game", saved: "Your games" }), "new", "choices halves");
  part.element.className = "parts";
  part.element.onchange = () => (screen.dataset.part = part.value);
  const screen = div("welcome", introduction, part.element, newGameForm(layouts, fen), savedGames(games));
  screen.dataset.part = part.value;
  return screen;
}
