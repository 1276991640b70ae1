// Setting up any position.

/** @import { Layout, Side } from "./types.js" */
import { request, startGame } from "./api.js";
import { Board } from "./board.js";
import { attempt, button, choice, copy, div, html, labelled, select } from "./dom.js";
import { readRecords } from "./files.js";
import { SIDES, cellAt, readFen, writeFen } from "./geometry.js";
import { Cursor } from "./input.js";
import { titled } from "./words.js";

/** @type {[string, string][]} */
const EXAMPLES = [
  ["5/6/7/8/9/8/7/6/5 0 0 b 0 1", "An empty board"],
  ["5/6/7/8/9/8/7/ss4/Ss3 0 0 b 0 1", "No legal move: one marble, cornered"],
  ["5/6/7/8/9/ss1s4/sss4/SSss2/SSss1 3 3 b 0 1", "No legal move: a group in pac"],
  ["4s/6/7/8/9/8/7/SS4/sS1S1 5 0 b 0 1", "Black wins in two moves"],
  ["SSSSS/SSSSSS/SSSSSSS/SSSSSSSS/SSSSsssss/ssssssss/sssssss/ssssss/sssss 0 0 b 0 1", "All 61 cells filled"],
];

/** @param {string | null} fen */
export async function editorScreen(fen) {
  /** @type {Layout[]} */
  const layouts = await (await request("layouts")).json();
  let placement = readFen(fen ?? layouts[0].fen);
  const board = new Board();
  const brush = choice(
    "Place",
    [
      ["black", "Black"],
      ["white", "White"],
      ["", "Erase"],
    ],
    "black",
  );
  const turn = choice(
    "To move",
    [
      ["black", "Black"],
      ["white", "White"],
    ],
    placement.turn,
  );
  const scores = SIDES.map(() => html("input", { type: "number", min: "0", max: "999" }));
  const text = html("input", { spellcheck: false });
  const examples = select([
    ["", "Choose…"],
    ...EXAMPLES,
    ...layouts.map(({ name, fen }) => /** @type {[string, string]} */ ([fen, `Layout: ${titled(name)}`])),
  ]);

  const show = () => {
    text.value = writeFen(placement);
    turn.value = placement.turn;
    scores.forEach((field, nth) => (field.value = String(placement.scores[nth])));
    board.show(text.value);
  };
  /** Whether the stroke that is under way places marbles. One that begins on the brush's own colour removes them. */
  let isPlacing = true;
  const paint = (/** @type {string | undefined} */ cell, isFirst = true) => {
    if (!cell) return;
    if (isFirst) isPlacing = brush.value !== "" && placement.marbles.get(cell) !== brush.value;
    if (isPlacing) placement.marbles.set(cell, /** @type {Side} */ (brush.value));
    else placement.marbles.delete(cell);
    show();
  };
  const cursor = new Cursor(board, paint, () => board.mark(cursor.marks()));
  board.element.classList.add("playable");
  board.element.onpointerdown = (event) => paint(cellAt(board.pointOf(event)));
  board.element.onpointermove = (event) => event.buttons === 1 && paint(cellAt(board.pointOf(event)), false);

  turn.element.onchange = () => {
    placement.turn = /** @type {Side} */ (turn.value);
    show();
  };
  scores.forEach((field, nth) => {
    field.onchange = () => {
      placement.scores[nth] = Math.min(999, Math.max(0, Math.floor(Number(field.value))));
      show();
    };
  });
  const load = (/** @type {string} */ source) =>
    attempt(async () => {
      const [entry] = await readRecords(source);
      if (entry.error) throw new Error(entry.error);
      placement = readFen(entry.fen);
      show();
    });
  text.onchange = () => load(text.value);
  examples.onchange = () => examples.value && load(examples.value);
  show();

  const controls = div(
    "card stack",
    html("h1", {}, "Position editor"),
    labelled("Examples and layouts", examples),
    div("row", brush.element, turn.element),
    div("row", ...SIDES.map((side, nth) => labelled(`Ejected by ${titled(side)}`, scores[nth]))),
    labelled("FEN", text),
    div(
      "row",
      button("Analyse", () => startGame({ mode: "analysis", start: writeFen(placement) }), { className: "primary" }),
      button("Play from here", () => (location.hash = `#${new URLSearchParams({ fen: writeFen(placement) })}`)),
      button("Copy FEN", () => copy(writeFen(placement), "FEN")),
    ),
  );
  return div("screen", div("table", board.element), html("aside", {}, controls));
}
