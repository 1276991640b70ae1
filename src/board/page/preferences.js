// How this browser likes the board to look.

import { button, dialog, div, html, labelled } from "./dom.js";
import { SIDES } from "./geometry.js";
import { titled } from "./words.js";

const PALETTES = {
  Classic: ["#1d1f24", "#f7f5f0"],
  "Blue and yellow": ["#1b4f9c", "#ffd43b"],
  "Red and ivory": ["#9c1c2b", "#fff4dc"],
  "Green and white": ["#14573a", "#ffffff"],
};

/**
 * @param {string} name
 * @param {string} fallback
 */
export function recall(name, fallback) {
  return localStorage.getItem(`sumito-${name}`) ?? fallback;
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  localStorage.setItem(`sumito-${name}`, value);
}

/**
 * Black's and White's colours as they are shown, and whether a file or the user chose them.
 * @type {{ colors: string[], isChosen: boolean }}
 */
export const shown = { colors: PALETTES.Classic, isChosen: false };

/** @param {string[] | null} [gameColors] A game's own colours, which take the place of the usual ones. */
export function applyLook(gameColors) {
  shown.colors = gameColors ?? recall("colors", PALETTES.Classic.join()).split(",");
  shown.isChosen = shown.colors.join() !== PALETTES.Classic.join();
  // A Windows colour can have a flag in a fourth byte.
  SIDES.forEach((side, nth) => document.body.style.setProperty(`--${side}`, `#${shown.colors[nth].slice(-6)}`));
  document.body.classList.toggle("no-coordinates", recall("coordinates", "on") === "off");
}

export function openPreferences() {
  const pickers = shown.colors.map((color) => html("input", { type: "color", value: `#${color.slice(-6)}` }));
  const choose = (/** @type {string[]} */ colors) => {
    pickers.forEach((picker, nth) => (picker.value = colors[nth]));
    remember("colors", colors.join());
    applyLook();
  };
  for (const picker of pickers) picker.oninput = () => choose(pickers.map(({ value }) => value));
  const coordinates = html("input", { type: "checkbox", checked: recall("coordinates", "on") === "on" });
  coordinates.onchange = () => {
    remember("coordinates", coordinates.checked ? "on" : "off");
    applyLook(shown.colors);
  };
  dialog(
    "Appearance",
    div("row", ...Object.entries(PALETTES).map(([name, colors]) => button(name, () => choose(colors)))),
    div("row", ...SIDES.map((side, nth) => labelled(`${titled(side)}’s marbles`, pickers[nth]))),
    html("label", {}, coordinates, " Show coordinates"),
  );
}
