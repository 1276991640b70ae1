// The engine's switch, and its best lines, whose moves can be tried out on the board.

/** @import { MoveDescription as Move } from "../messages.js" */
/** @import { Analyser } from "./analyser.js" */
/** @import { Session } from "./session.js" */
/** @import { Node } from "./tree.js" */
import { button, changeDetector, div, fill, say, span } from "../dom.js";
import { SIDES, readFen } from "../geometry.js";
import { preference } from "../preferences.js";
import { chancesWords, moveNumber, scoreWords } from "../words.js";

/**
 * A line's moves. Pointing at one shows its position, and a press keeps it on the board.
 * @param {Session} session
 * @param {Move[]} moves
 * @param {Node} [from] Where the line begins, if not at the position on show.
 */
export function lineButtons(session, moves, from) {
  return moves.map(({ move }, nth) => {
    return button(
      move,
      () => (from ? session.seek(from, { moves, count: nth + 1, isPinned: true }) : session.showLine(moves, nth + 1)),
      { className: "move" },
    );
  });
}

export class Lines {
  #summary = span("grow summary");
  #depth = span("quiet depth");
  #threat = div("line threat");
  #list = div("lines");
  #hasChanged = changeDetector();
  #isPressed = false;
  #session;
  #analyser;

  /**
   * @param {Session} session
   * @param {Analyser} analyser
   */
  constructor(session, analyser) {
    this.#session = session;
    this.#analyser = analyser;
    const [engine, threat] = [
      preference("Engine", "engine", session.onChange),
      preference("Threat", "threat", session.onChange, "off"),
    ];
    this.element = div("", div("row engine", engine, threat, this.#summary, this.#depth), this.#threat, this.#list);
    this.#list.onpointerdown = () => (this.#isPressed = true);
    this.#list.onclick = () => (this.#isPressed = false);
    this.#list.onpointerleave = () => {
      this.#isPressed = false;
      if (session.preview?.isPinned === false) session.showLine([], 0);
    };
  }

  show() {
    const { node, preview, isConnected } = this.#session;
    const { task, delay } = this.#analyser;
    const lines = task ? this.#analyser.lines.filter(({ moves }) => moves.length) : [];
    const [best, { turn }] = [task && this.#analyser.lines[0], readFen(node.fen)];
    say(this.#summary, best ? chancesWords(best.chances) : "");
    this.#showThreat();
    // Lines hold still while one is pressed or on the board, so that the move that is chosen is the one that was seen.
    const isHeld = (this.#isPressed || preview) && this.#list.dataset.at === String(node.key) && lines.length;
    const waiting = !isConnected
      ? ""
      : !task
        ? "The engine is off."
        : delay || (best ? "No move is left." : "Thinking…");
    if (isHeld || !this.#hasChanged(node.key, lines, waiting)) return;
    say(this.#depth, lines.length ? `Depth ${lines[0].depth}` : "");
    this.#list.dataset.at = lines.length ? String(node.key) : "";
    const rows = lines.map(({ score, moves }) =>
      div("line", span("score", scoreWords(score, turn)), span("quiet", moveNumber(node.fen)), ...this.#buttons(moves)),
    );
    fill(this.#list, ...rows, !rows.length && div("quiet", waiting));
  }

  /** The threat's moves are only text, since no game can reach their positions. */
  #showThreat() {
    const { task, threat } = this.#analyser;
    const foe = SIDES[1 - SIDES.indexOf(readFen(this.#session.node.fen).turn)];
    const moves = threat?.moves.map(({ move }) => span("quiet", move)) ?? [];
    this.#threat.hidden = task !== "threat";
    fill(this.#threat, span("score", threat && scoreWords(threat.score, foe)), span("", "Threat:"), ...moves);
  }

  /** @param {Move[]} moves */
  #buttons(moves) {
    const session = this.#session;
    const buttons = lineButtons(session, moves);
    buttons.forEach((control, nth) => {
      control.onpointermove = ({ pointerType }) => {
        const isShown = session.preview?.moves === moves && session.preview.count === nth + 1;
        if (pointerType === "mouse" && !session.preview?.isPinned && !isShown) session.showLine(moves, nth + 1, false);
      };
    });
    return buttons;
  }
}
