// Buttons that show a picture in place of a word.

import { button, svg } from "./dom.js";

const PATHS = {
  first: "M6 5v14M18 5l-7 7 7 7",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  flip: "M8 19V5L4 9M16 5v14l4-4",
  more: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
};

/**
 * @param {keyof typeof PATHS} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function iconButton(name, label, action) {
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
  return button(picture, action, { ariaLabel: label, title: label, className: `icon ${name}` });
}
