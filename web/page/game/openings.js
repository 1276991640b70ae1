// What was played from the position on show, in the games of the opened file.

/** @import { MoveDescription as Move, Opening } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { openings } from "../api.js";
import { button, changeDetector, div, fill, messageOf, span } from "../dom.js";
import { counted } from "../words.js";
import { SETTLE_MILLISECONDS } from "./session.js";

const LEGEND = "Games with no result are hatched.";

/** @param {Opening} opening */
function results({ games, black_wins, draws, white_wins }) {
  const unknown = games - black_wins - draws - white_wins;
  const parts = Object.entries({ black: black_wins, drawn: draws, white: white_wins, unknown });
  const bar = div(
    "results",
    ...parts.map(([name, count]) => {
      const part = span(name, count >= 0.18 * games && `${Math.round((100 * count) / games)}%`);
      part.style.flexGrow = String(count);
      return part;
    }),
  );
  bar.title = `Black won ${black_wins}, ${draws} drawn, White won ${white_wins}, ${unknown} with no result`;
  return bar;
}

export class Openings {
  element = div("openings");
  #hasChanged = changeDetector();
  #session;
  #file;

  /**
   * @param {Session} session
   * @param {string} file
   */
  constructor(session, file) {
    this.#session = session;
    this.#file = file;
  }

  /**
   * Goes along the game where it has the move. Any other move is only shown, so that looking changes no game.
   * @param {Move} move
   */
  #walk(move) {
    const { node, tree, preview } = this.#session;
    const moves = [...(preview?.moves.slice(0, preview.count) ?? []), move];
    const next = preview ? node : tree.follow(node, [move.move]);
    this.#session.seek(
      next,
      next === node ? { moves, count: moves.length, isPinned: true, isFromFile: true } : undefined,
    );
  }

  show() {
    const { shown, isConnected } = this.#session;
    if (!this.#hasChanged(shown.fen, isConnected)) return;
    const isCurrent = () => this.#session.shown.fen === shown.fen;
    const row = (/** @type {Opening} */ opening) =>
      button(
        div(
          "",
          span("move-name", opening.played.move),
          span("quiet", counted(opening.games, "game")),
          results(opening),
        ),
        () => isCurrent() && this.#walk(opening.played),
      );
    const ask = async () => {
      const rows = await openings(this.#file, shown.fen).then(
        (found) =>
          found.length
            ? [div("quiet", LEGEND), ...found.map(row)]
            : [div("quiet", "No game of the file goes on from here.")],
        (error) => [div("problem", messageOf(error))],
      );
      if (isCurrent()) fill(this.element, ...rows);
    };
    setTimeout(() => isCurrent() && ask(), SETTLE_MILLISECONDS);
  }
}
