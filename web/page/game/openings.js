// What was played from the position on show, in the games of the opened file.

/** @import { Opening } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { openings } from "../api.js";
import { button, changeDetector, div, fill, messageOf, span } from "../dom.js";
import { counted } from "../words.js";
import { SETTLE_MILLISECONDS } from "./session.js";

/** @param {Opening} opening */
function results({ black_wins, draws, white_wins }) {
  const parts = Object.entries({ black: black_wins, drawn: draws, white: white_wins });
  const decided = black_wins + draws + white_wins;
  const bar = div(
    "results",
    ...parts.map(([name, count]) => {
      const part = span(name, count >= 0.18 * decided && count > 0 && `${Math.round((100 * count) / decided)}%`);
      part.style.flexGrow = String(count);
      return part;
    }),
  );
  bar.title = `Black won ${black_wins}, ${draws} drawn, White won ${white_wins}`;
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

  show() {
    const { node, isConnected } = this.#session;
    if (!this.#hasChanged(node.key, isConnected)) return;
    const isCurrent = () => this.#session.node.key === node.key;
    const row = (/** @type {Opening} */ opening) =>
      button(
        div(
          "",
          span("move-name", opening.played.move),
          span("quiet", counted(opening.games, "game")),
          results(opening),
        ),
        () => isCurrent() && this.#session.canMove && this.#session.play(opening.played),
      );
    const ask = async () => {
      const rows = await openings(this.#file, node.fen).then(
        (found) => (found.length ? found.map(row) : [div("quiet", "No game of the file goes on from here.")]),
        (error) => [div("problem", messageOf(error))],
      );
      if (isCurrent()) fill(this.element, ...rows);
    };
    setTimeout(() => isCurrent() && ask(), SETTLE_MILLISECONDS);
  }
}
