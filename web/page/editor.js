// Setting up any position.

/** @import { Color } from "./messages.js" */
import { listLayouts, openFile } from "./api.js";
import { Board } from "./board.js";
import { Cursor } from "./cursor.js";
import { copy } from "./dialogs.js";
import { button, choice, div, html, labelled, messageOf, select } from "./dom.js";
import { SIDES, cellAt, readFen, writeFen } from "./geometry.js";
import { newGameLink, study } from "./navigation.js";
import { applyLook } from "./preferences.js";
import { savePosition } from "./save.js";
import { recall, remember } from "./storage.js";
import { titled } from "./words.js";

/** @type {[string, string][]} */
const EXAMPLES = [
  ["5/6/7/8/9/8/7/6/5 0 0 b 0 1", "An empty board"],
  ["5/6/7/8/9/8/7/ss4/Ss3 0 0 b 0 1", "No legal move: one marble, cornered"],
  ["5/6/7/8/9/ss1s4/sss4/SSss2/SSss1 3 3 b 0 1", "No legal move: a group in pac"],
  ["4s/6/7/8/9/8/7/SS4/sS1S1 5 0 b 0 1", "Black wins in two moves"],
  ["SSSSS/SSSSSS/SSSSSSS/SSSSSSSS/SSSSsssss/ssssssss/sssssss/ssssss/sssss 0 0 b 0 1", "All 61 cells filled"],
];
const COLORS = { black: "Black", white: "White" };

/** @param {string} text */
async function placementIn(text) {
  const [entry] = (await openFile(text, {})).games;
  if ("error" in entry) throw new Error(entry.error);
  return readFen(entry.fen);
}

/**
 * @param {string | null} fen Without one, the set-up is as it was left.
 * @param {string | null} fenColors The marbles' colours that go with `fen`, parted by a comma.
 */
export async function editorScreen(fen, fenColors) {
  const layouts = await listLayouts();
  let placement = fen ? await placementIn(fen) : readFen(recall("editor-fen", layouts[0].fen));
  // The FEN leaves the address, so that Back and a reload show the set-up as it was last edited.
  if (fen) history.replaceState(null, "", "#editor");
  if (fen) remember("editor-colors", fenColors ?? "");
  const colors = recall("editor-colors", "")
    .match(/^(#[0-9a-f]+),(#[0-9a-f]+)$/i)
    ?.slice(1);
  applyLook(colors);
  const analyse = (/** @type {string} */ fen) =>
    study(colors ? `[FEN "${fen}"]\n[BlackColor "${colors[0]}"]\n[WhiteColor "${colors[1]}"]\n*` : fen);
  const board = new Board();
  const brush = choice("Place", Object.entries({ ...COLORS, "": "Erase" }), "black");
  const turn = choice("To move", Object.entries(COLORS), placement.turn);
  const scores = SIDES.map(() => html("input", { type: "number", min: "0", max: "999" }));
  const text = html("input", { spellcheck: false, autocapitalize: "off" });
  const problem = html("p", { className: "problem", role: "alert" });
  const examples = select([
    ["", "Choose…"],
    ...EXAMPLES,
    ...layouts.map(({ name, fen }) => /** @type {[string, string]} */ ([fen, `Layout: ${titled(name)}`])),
  ]);

  const show = () => {
    [text.value, turn.value, problem.textContent, examples.value] = [writeFen(placement), placement.turn, "", ""];
    scores.forEach((field, nth) => (field.value = String(placement.scores[nth])));
    board.show(text.value);
    remember("editor-fen", text.value);
  };
  /** Whether the stroke that is under way places marbles. One that begins on the brush's own colour removes them. */
  let isPlacing = true;
  const paint = (/** @type {string | undefined} */ cell, isFirst = true) => {
    if (!cell) return;
    if (isFirst) isPlacing = brush.value !== "" && placement.marbles.get(cell) !== brush.value;
    if (isPlacing) placement.marbles.set(cell, /** @type {Color} */ (brush.value));
    else placement.marbles.delete(cell);
    show();
  };
  const cursor = new Cursor(board, paint, () => board.mark(cursor.marks()));
  board.element.classList.add("playable");
  board.element.onpointerdown = (event) => paint(cellAt(board.pointOf(event)));
  board.element.onpointermove = (event) => {
    if (event.buttons === 1) paint(cellAt(board.pointOf(event), 0.4), false);
  };

  turn.element.onchange = () => {
    placement.turn = /** @type {Color} */ (turn.value);
    show();
  };
  scores.forEach((field, nth) => {
    field.onchange = () => {
      placement.scores[nth] = Math.min(999, Math.max(0, Math.floor(Number(field.value))));
      show();
    };
  });
  examples.onchange = () => {
    placement = readFen(examples.value);
    show();
  };
  /** Puts what is typed on the board, and says whether it is a position. */
  const takeTyped = async () => {
    const typed = text.value;
    try {
      const read = typed === writeFen(placement) ? placement : await placementIn(typed);
      // The field may have changed while its text was being read.
      if (text.value === typed) placement = read;
      show();
      return true;
    } catch (error) {
      problem.textContent = messageOf(error);
      return false;
    }
  };
  text.onchange = takeTyped;
  /** @type {(label: string, use: (fen: string) => unknown, className?: string) => HTMLElement} */
  const action = (label, use, className = "") =>
    button(label, async () => (await takeTyped()) && use(writeFen(placement)), { className });
  show();

  const controls = div(
    "card stack",
    html("h1", {}, "Position editor"),
    div("row", brush.element, turn.element),
    div("row", ...SIDES.map((side, nth) => labelled(`Ejected by ${titled(side)}`, scores[nth]))),
    labelled("Examples and layouts", examples),
    labelled("FEN", text),
    div(
      "row tight",
      action("Analyse", analyse, "primary"),
      action("Play from here", (fen) => (location.hash = newGameLink(fen))),
      action("Save…", savePosition),
      action("Copy FEN", (fen) => copy(fen, "FEN")),
    ),
    problem,
  );
  return div("editor", board.element, controls);
}
