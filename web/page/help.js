// The rules, with pictures.

import { marble } from "./board.js";
import { dialog } from "./dialogs.js";
import { div, html, svg } from "./dom.js";

/**
 * A strip of board: `X` and `O` are marbles, `.` is a cell and `#` the edge. A space shifts by half a cell.
 * @param {string[]} rows
 */
function strip(...rows) {
  const parts = rows.flatMap((row, down) =>
    [...row].flatMap((symbol, across) => {
      const [x, y] = [60 + 50 * across, 60 + 87 * down];
      if (symbol === " ") return [];
      if (symbol === "#") return [svg("rect", { x: x - 42, y: y - 60, width: 22, height: 120, class: "rim" })];
      return [
        symbol === "."
          ? svg("circle", { cx: x, cy: y, r: 26, class: "hole" })
          : marble({ x, y }, symbol === "X" ? "black" : "white"),
      ];
    }),
  );
  const width =
    70 + 50 * Math.max(...rows.map((row) => row.replace(" #", "").length)) + (rows[0].includes("#") ? 20 : 0);
  const height = 33 + 87 * rows.length;
  return svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      width: width / 4.4,
      class: "strip",
      role: "img",
      "aria-label": rows.join(", "),
    },
    ...parts,
  );
}

/**
 * @param {string} caption
 * @param {SVGElement[]} stages Before and after, or only how things stand.
 */
function figure(caption, ...stages) {
  return html("figure", {}, div("row", stages[0], stages[1] && "→", stages[1]), html("figcaption", {}, caption));
}

export function openHelp() {
  const heading = (/** @type {string} */ words) => html("h3", {}, words);
  const paragraph = (/** @type {string} */ words) => html("p", {}, words);
  dialog(
    "How to play Abalone",
    paragraph("Push six of the other side’s marbles off the board to win. Black moves first."),
    heading("Moving"),
    paragraph(
      "Move one, two or three marbles that stand together in a line, by one step. You may not move your own off the board.",
    ),
    figure("In line.", strip("X X X ."), strip(". X X X")),
    figure("Broadside, into empty cells.", strip(" . . .", "X X X"), strip(" X X X", ". . .")),
    heading("Sumito: pushing"),
    paragraph("In line, more marbles push fewer, into an empty cell or off the board."),
    figure("Two push one.", strip("X X O ."), strip(". X X O")),
    figure("Three push one or two.", strip("X X X O O ."), strip(". X X X O O")),
    figure("At the edge, a marble is ejected.", strip("X X O #"), strip(". X X #")),
    figure("Your own marble behind them blocks the push.", strip("X X O X")),
    heading("Pac: deadlock"),
    figure("Equal numbers cannot push each other.", strip("X X O O .")),
    figure("Only three can move, so four do not push three.", strip("X X X X O O O .")),
    heading("Other endings"),
    paragraph(
      "A position that occurs three times is a draw, and so is a game of 500 moves each. A player with no legal move loses.",
    ),
    heading("Using the board"),
    html(
      "ul",
      {},
      ...[
        "Tap a marble, and then one or two more in line with it. Tap an arrow to move.",
        "Or drag the hindmost marble forwards. For a broadside, sweep along the marbles and then sideways.",
        "To call off a drag, let go outside the board, or press Escape.",
        "With the keyboard, tab to the board. The arrow keys move, Enter taps, and Escape clears.",
        "Away from the board, the left and right keys step through the game, and up and down go between variations.",
        "Paste a FEN or moves anywhere to open them.",
      ].map((tip) => html("li", {}, tip)),
    ),
  );
}
