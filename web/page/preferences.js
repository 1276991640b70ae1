// How this browser likes the board to look and sound.

import { dialog } from "./dialogs.js";
import { button, div, html, labelled, toggle } from "./dom.js";
import { SIDES } from "./geometry.js";
import { play } from "./sounds.js";
import { recall, remember } from "./storage.js";
import { titled } from "./words.js";

const PALETTES = {
  Classic: ["#1d1f24", "#f7f5f0"],
  "Blue and yellow": ["#1b4f9c", "#ffd43b"],
  "Red and ivory": ["#9c1c2b", "#fff4dc"],
  "Green and white": ["#14573a", "#ffffff"],
};

/** Black's and White's colours as they are shown, and whether a file or the user chose them. */
export const shown = { colors: PALETTES.Classic, isChosen: false };

/** @param {string[]} colors */
function paint(colors) {
  shown.colors = colors;
  // A Windows colour can have a flag in a fourth byte.
  SIDES.forEach((side, nth) => document.body.style.setProperty(`--${side}`, `#${colors[nth].slice(-6)}`));
}

function showCoordinates() {
  document.body.classList.toggle("no-coordinates", recall("coordinates", "on") === "off");
}

/** @param {string[] | null} [gameColors] A game's own colours, which take the place of the usual ones. */
export function applyLook(gameColors) {
  paint(gameColors ?? recall("colors", PALETTES.Classic.join()).split(","));
  shown.isChosen = Boolean(gameColors) || shown.colors.join() !== PALETTES.Classic.join();
  showCoordinates();
}

/**
 * A switch for a preference.
 * @param {string} label
 * @param {string} name
 * @param {() => void} onChange
 */
export function preference(label, name, onChange, atFirst = "on") {
  return toggle(label, recall(name, atFirst) === "on", (isOn) => {
    remember(name, isOn ? "on" : "off");
    onChange();
  });
}

/** Whether two colours differ by less than an eighth of the range in each of red, green and blue. @param {string[]} colors */
function areAlike(colors) {
  const [one, other] = colors.map((color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)));
  return one.every((channel, nth) => Math.abs(channel - other[nth]) < 32);
}

export function openPreferences() {
  const pickers = shown.colors.map((color) => html("input", { type: "color", value: `#${color.slice(-6)}` }));
  const problem = html("p", { className: "problem", role: "alert" });
  const choose = (/** @type {string[]} */ colors) => {
    problem.textContent = areAlike(colors) ? "These colours are too alike to tell apart, so they are not used." : "";
    if (problem.textContent) return;
    pickers.forEach((picker, nth) => (picker.value = colors[nth]));
    remember("colors", colors.join());
    paint(colors);
    shown.isChosen = true;
  };
  for (const picker of pickers) picker.oninput = () => choose(pickers.map(({ value }) => value));
  dialog(
    "Settings",
    preference("Sounds", "sound", () => play("move")),
    preference("Coordinates", "coordinates", showCoordinates),
    div("row", ...SIDES.map((side, nth) => labelled(`${titled(side)}’s marbles`, pickers[nth]))),
    problem,
    div("row tight", ...Object.entries(PALETTES).map(([name, colors]) => button(name, () => choose(colors)))),
  );
}
