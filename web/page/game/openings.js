// The opening book's moves from the position on show, and beside them what an opened file's games played.

/** @import { MoveDescription as Move, Opening, Reply } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { openings } from "../api.js";
import { button, changeDetector, div, fill, messageOf, span } from "../dom.js";
import { readFen } from "../geometry.js";
import { counted, scoreWords } from "../words.js";
import { SETTLE_MILLISECONDS, newId } from "./session.js";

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

/**
 * A position that was asked about, and the answers that have come.
 * @typedef {{ id: number, fen: string, book?: Move[], played?: Opening[], problem?: string }} Answers
 */

export class Openings {
  element = div("openings");
  /** @type {Answers} */
  #asked = { id: 0, fen: "" };
  #hasChanged = changeDetector();
  #session;
  #file;

  /**
   * @param {Session} session
   * @param {string | undefined} file
   */
  constructor(session, file) {
    this.#session = session;
    this.#file = file;
  }

  /**
   * Goes along the game where it has the move. Any other move is only shown, so that looking changes no game.
   * @param {Move} move
   * @param {string} source
   */
  #walk(move, source) {
    const { node, tree, preview } = this.#session;
    const moves = [...(preview?.moves.slice(0, preview.count) ?? []), move];
    const next = preview ? node : tree.follow(node, [move.move]);
    this.#session.seek(next, next === node ? { moves, count: moves.length, isPinned: true, source } : undefined);
  }

  show() {
    const { shown, isConnected, link } = this.#session;
    if (!this.#hasChanged(shown.fen, isConnected)) return;
    /** @type {Answers} */
    const asked = (this.#asked = { id: newId(), fen: shown.fen, played: this.#file ? undefined : [] });
    const ask = async () => {
      link.send({ type: "book", id: asked.id, fen: asked.fen });
      if (!this.#file) return;
      asked.played = await openings(this.#file, asked.fen).catch((error) => {
        asked.problem = messageOf(error);
        return [];
      });
      this.#draw();
    };
    setTimeout(() => asked === this.#asked && ask(), SETTLE_MILLISECONDS);
  }

  /** @param {Reply} reply */
  receive(reply) {
    if (!("id" in reply) || reply.id !== this.#asked.id) return;
    if (reply.type === "scores") this.#asked.book = reply.moves;
    if (reply.type === "error") [this.#asked.book, this.#asked.problem] = [[], reply.message];
    this.#draw();
  }

  /** The list waits for both answers, so that no row moves under the player's hand. */
  #draw() {
    const { fen, book, played, problem } = this.#asked;
    if (!book || !played) return;
    const { turn } = readFen(fen);
    /** @type {(move: Move, opening?: Opening) => HTMLElement} */
    const row = (move, opening) => {
      const score = book.find((known) => known.move === move.move)?.score;
      const cells = [span("move-name", move.move), span("score", score && scoreWords(score, turn))];
      const games = opening ? [span("quiet", counted(opening.games, "game")), results(opening)] : [];
      const source = opening ? "A line from the file’s games." : "A line from the book.";
      return button(div("", ...cells, ...games), () => this.#session.shown.fen === fen && this.#walk(move, source));
    };
    const unplayed = book.filter(({ move }) => !played.some((opening) => opening.played.move === move));
    const notes = [
      book.length ? "The book’s scores: plus is good for White." : "This position is not in the book.",
      played.length ? "Games with no result are hatched." : this.#file && "No game of the file goes on from here.",
    ];
    fill(
      this.element,
      problem ? div("problem", problem) : div("quiet", notes.filter(Boolean).join(" ")),
      ...played.map((opening) => row(opening.played, opening)),
      ...unplayed.map((move) => row(move)),
    );
  }
}
