// Choosing a layout: a few main ones, and the rest behind a search.

/** @import { LayoutView } from "./messages.js" */
import { preview } from "./board.js";
import { dialog } from "./dialogs.js";
import { button, choice, div, fill, html } from "./dom.js";
import { titled } from "./words.js";

const MAIN = ["belgian-daisy", "standard", "german-daisy"];

/**
 * @param {LayoutView[]} layouts
 * @param {(layout: LayoutView) => void} onChoose
 */
function openSearch(layouts, onChoose) {
  const essence = (/** @type {string} */ text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");
  const tiles = layouts.map((layout) => {
    const choose = () => {
      onChoose(layout);
      picker.close();
    };
    return button(div("", preview(layout.fen), titled(layout.name)), choose, { value: essence(layout.name) });
  });
  const none = html("p", { className: "quiet", hidden: true }, "No layout has that name.");
  const search = html("input", { type: "search", placeholder: "Search by name", ariaLabel: "Search the layouts" });
  search.oninput = () => {
    for (const tile of tiles) tile.hidden = !tile.value.includes(essence(search.value));
    none.hidden = tiles.some(({ hidden }) => !hidden);
  };
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    tiles.find(({ hidden }) => !hidden)?.click();
  };
  const picker = dialog("All layouts", search, div("layouts all", ...tiles), none);
  picker.classList.add("tall");
  if (matchMedia("(pointer: fine)").matches) search.focus();
}

/**
 * @param {LayoutView[]} layouts
 * @param {string} chosen
 */
export function layoutPicker(layouts, chosen) {
  const element = div("layout-picker");
  const more = button(`All ${layouts.length} layouts…`, () => openSearch(layouts, ({ name }) => show(name)), {
    className: "link",
  });
  const named = (/** @type {string} */ wanted) => layouts.filter(({ name }) => name === wanted);
  /** The last tile is for a layout that is not a main one. @param {string} name */
  const show = (name) => {
    chosen = named(name).length ? name : MAIN[0];
    const offered = [...MAIN, MAIN.includes(chosen) ? "dutch-daisy" : chosen].flatMap(named);
    const tiles = choice(
      "Layout",
      offered.map(({ name, fen }) => [name, preview(fen), titled(name)]),
      chosen,
      "layouts",
    );
    tiles.element.onchange = () => (chosen = tiles.value);
    fill(element, tiles.element, more);
  };
  show(chosen);
  return {
    element,
    get value() {
      return chosen;
    },
  };
}
