// The first screen: a new game, and the saved ones.

/** @import { Layout, Mode, SavedGame } from "./types.js" */
import { gameLink, request, startGame } from "./api.js";
import { preview } from "./board.js";
import { button, choice, div, fill, html, labelled, select } from "./dom.js";
import { openImport } from "./files.js";
import { recall, remember } from "./preferences.js";
import { MODES, endingWords, titled } from "./words.js";

/** @type {[string, string][]} */
const CLOCKS = [
  ["", "No clock"],
  ...[
    [1, 2],
    [3, 2],
    [5, 3],
    [10, 5],
    [15, 10],
    [30, 0],
  ].map(
    ([minutes, seconds]) =>
      /** @type {[string, string]} */ ([
        `${minutes}+${seconds}`,
        `${minutes} min${seconds ? ` + ${seconds} s a move` : ""}`,
      ]),
  ),
];

/**
 * @param {Layout[]} layouts
 * @param {string | null} fen A position of the user's own to offer as well.
 */
function newGameForm(layouts, fen) {
  const starts = fen ? [{ name: "your-position", fen }, ...layouts] : layouts;
  const mode = choice("Play against", Object.entries(MODES), recall("mode", "computer"));
  const side = choice(
    "Your marbles",
    [
      ["black", "Black"],
      ["white", "White"],
      ["", "Toss"],
    ],
    recall("side", "black"),
  );
  const level = select(
    Array.from({ length: 10 }, (_, nth) => [String(nth + 1), String(nth + 1)]),
    recall("level", "2"),
  );
  const strength = choice(
    "Strength",
    [
      ["2", "Easy"],
      ["5", "Medium"],
      ["9", "Hard"],
    ],
    level.value,
  );
  const clock = select(CLOCKS, recall("clock", ""));
  const name = html("input", { maxLength: 40, value: recall("name", ""), placeholder: "optional", size: 14 });
  const layout = choice(
    "Layout",
    starts.map(({ name, fen }) => [name, preview(fen), titled(name)]),
    fen ? starts[0].name : recall("layout", "belgian-daisy"),
    "layouts",
  );
  const fields = {
    level: labelled("Level", level),
    clock: labelled("Clock", clock),
    name: labelled("Your name", name),
  };

  const showWhatApplies = () => {
    const isSeated = ["computer", "remote"].includes(mode.value);
    side.element.hidden = fields.name.hidden = !isSeated;
    strength.element.hidden = fields.level.hidden = !["computer", "engines"].includes(mode.value);
    fields.clock.hidden = mode.value === "analysis";
  };
  mode.element.onchange = showWhatApplies;
  strength.element.onchange = () => (level.value = strength.value);
  level.onchange = () => (strength.value = level.value);
  showWhatApplies();

  const start = () => {
    for (const [setting, { value }] of Object.entries({ mode, side, level, clock, name, ...(fen ? {} : { layout }) }))
      remember(setting, value);
    const [minutes, seconds] = clock.value.split("+").map(Number);
    return startGame({
      mode: mode.value,
      start: starts.find(({ name }) => name === layout.value)?.fen,
      side: side.value || null,
      level: Number(level.value),
      name: name.value.trim() || null,
      clock: clock.value ? { base: minutes * 60_000, increment: seconds * 1000 } : null,
    });
  };
  return html(
    "section",
    { className: "card new-game" },
    html("h1", {}, "New game"),
    mode.element,
    div("row", side.element, strength.element, ...Object.values(fields)),
    layout.element,
    button("Start the game", start, { className: "primary start" }),
  );
}

/** @param {SavedGame} game */
function savedGame(game) {
  if (game.damaged) return html("p", { className: "problem" }, `${game.damaged} (${game.file})`);
  const when = new Date(game.updated * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const state = game.ending
    ? endingWords(game.ending)
    : `${game.mode === "analysis" ? "Analysis, " : ""}${game.plies} plies`;
  const words = div("", html("strong", {}, game.names.join(" – ")), div("quiet", state), div("quiet", when));
  const remove = async () => {
    if (!confirm("Delete this game and its chat?")) return;
    await request(`games/${game.id}`, { method: "DELETE" });
    entry.remove();
  };
  const link = html("a", { href: gameLink(game.id, game.token), className: "grow" }, preview(game.fen), words);
  const entry = div("entry", link, button("Delete", remove, { className: "link" }));
  return entry;
}

/** @param {string | null} fen */
export async function welcomeScreen(fen) {
  /** @type {[Layout[], SavedGame[]]} */
  const [layouts, games] = await Promise.all([(await request("layouts")).json(), (await request("games")).json()]);
  const list = div("list");
  /** @type {(count: number) => HTMLElement} */
  const show = (count) =>
    fill(
      list,
      ...games.slice(0, count).map(savedGame),
      games.length > count && button("Show older games", () => show(count + 100)),
    );
  show(20);
  const saved = html(
    "section",
    { className: "card" },
    div(
      "title",
      html("h2", {}, "Your games"),
      button("Open a file…", () => openImport()),
    ),
    games.length ? list : html("p", { className: "quiet" }, "Games are saved here as you play them."),
  );
  return div("welcome", newGameForm(layouts, fen), saved);
}
