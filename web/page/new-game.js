// The form for a new game.

/** @import { Color, LayoutView, Mode } from "./messages.js" */
import { HAS_SERVER } from "./api.js";
import { button, choice, div, html, labelled, select } from "./dom.js";
import { layoutPicker } from "./layouts.js";
import { startGame } from "./navigation.js";
import { recall, remember } from "./storage.js";
import { MODES } from "./words.js";

const CLOCKS = ["1+2", "3+2", "5+3", "10+5", "15+10", "30+0"];
/** The range of the engine's `UCI_Elo`. */
const RATINGS = { min: "400", max: "4800", step: "50" };
const OWN_POSITION = "your-position";

/** @param {string} clock */
function clockWords(clock) {
  const [minutes, seconds] = clock.split("+").map(Number);
  return `${minutes} min${seconds ? ` + ${seconds} s a move` : ""}`;
}

/** Today, as a record writes it. */
function today() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join(".");
}

/** @param {string} setting */
function nameField(setting) {
  return html("input", { maxLength: 40, value: recall(setting, ""), placeholder: "optional", size: 12 });
}

/**
 * @param {LayoutView[]} layouts
 * @param {string | null} fen A position of the user's own to offer as well.
 */
export function newGameForm(layouts, fen) {
  const starts = fen ? [{ name: OWN_POSITION, fen }, ...layouts] : layouts;
  const modes = Object.entries(MODES).filter(([name]) => HAS_SERVER || name !== "remote");
  const mode = choice("Play against", modes, recall("mode", "computer"));
  const side = choice(
    "Your marbles",
    Object.entries({ black: "Black", white: "White", "": "Toss" }),
    recall("side", "black"),
  );
  const level = select(
    [...Array.from({ length: 10 }, (_, nth) => String(nth + 1)), "rating"].map((it) => [
      it,
      it.replace("rating", "By rating"),
    ]),
    recall("level", "2"),
  );
  const elo = html("input", { type: "range", ...RATINGS, value: recall("elo", "1200") });
  const eloField = labelled("Rating", elo);
  const strength = choice("Strength", Object.entries({ 2: "Easy", 5: "Medium", 9: "Hard" }), level.value);
  const clock = select(
    ["", ...CLOCKS].map((value) => [value, value ? clockWords(value) : "No clock"]),
    recall("clock", ""),
  );
  const names = {
    name: nameField("name"),
    "black-name": nameField("black-name"),
    "white-name": nameField("white-name"),
  };
  const layout = layoutPicker(starts, fen ? OWN_POSITION : recall("layout", ""));

  /** Each field, and the modes that have it. @type {[HTMLElement, Mode[]][]} */
  const fields = [
    [side.element, ["computer", "remote"]],
    [strength.element, ["computer", "engines"]],
    [labelled("Level", level), ["computer", "engines"]],
    [eloField, ["computer", "engines"]],
    [labelled("Clock", clock), ["computer", "hotseat", "remote", "engines"]],
    [labelled("Your name", names.name), ["computer", "remote"]],
    [labelled("Black’s name", names["black-name"]), ["hotseat"]],
    [labelled("White’s name", names["white-name"]), ["hotseat"]],
  ];
  const chosenMode = () => /** @type {Mode} */ (mode.value);
  const showWhatApplies = () => {
    for (const [field, modes] of fields) field.hidden = !modes.includes(chosenMode());
    eloField.hidden ||= level.value !== "rating";
    eloField.children[0].textContent = `Rating: ${elo.value}`;
  };
  strength.element.oninput = () => (level.value = strength.value);
  level.oninput = () => (strength.value = level.value);
  showWhatApplies();

  const start = () => {
    for (const [setting, { value }] of Object.entries({ mode, side, level, elo, clock, ...names, layout }))
      if (value !== OWN_POSITION) remember(setting, value);
    const [minutes, seconds] = clock.value.split("+").map(Number);
    const [name, black, white] = Object.values(names).map(({ value }) => value.trim() || null);
    return startGame({
      mode: chosenMode(),
      start: starts.find(({ name }) => name === layout.value)?.fen ?? layout.value,
      side: /** @type {Color} */ (side.value) || null,
      level: Number(level.value) || null,
      elo: level.value === "rating" ? Number(elo.value) : null,
      name,
      names: [black, white],
      clock: clock.value ? { base: minutes * 60_000, increment: seconds * 1000 } : null,
      date: today(),
      draft: chosenMode() === "analysis",
    });
  };
  return html(
    "section",
    { className: "card stack new-game", oninput: showWhatApplies },
    html("h2", {}, "New game"),
    mode.element,
    div("row", ...fields.map(([field]) => field)),
    layout.element,
    button("Start the game", start, { className: "primary start" }),
  );
}
