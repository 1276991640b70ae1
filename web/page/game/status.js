// The line that says how things stand, and the way back from a variation or an engine's line.

/** @import { Session } from "./session.js" */
import { button, div, html, say } from "../dom.js";
import { SIDES, readFen } from "../geometry.js";
import { endingWords, isKnown, titled } from "../words.js";
import { numbered } from "./tree.js";

/** @param {Session} session */
function words(session) {
  const { game, tree, node, preview, position } = session;
  const turn = titled(readFen(session.shown.fen).turn);
  if (!session.isConnected) return "The connection is lost. Trying again…";
  if (session.quiz) return "Find a better move.";
  if (preview?.isPinned) return preview.source ?? "The engine’s line.";
  if (session.pending && !session.isStudy) return "Sending your move…";
  if (session.outbox.entries.size && !session.isStudy) return "Sending…";
  if (node === tree.end && game.result) return endingWords(game.result);
  if (position?.ending) return endingWords(position.ending);
  if (!tree.isMain(node)) return `Variation. ${turn} to move.`;
  if (node !== tree.end) return `${node.parent ? `After ${numbered(node)}` : "The start"}. ${turn} to move.`;
  if (game.termination && isKnown(game.termination)) return `No result: the file says “${game.termination}”.`;
  if (game.paused) return "Paused.";
  if (game.thinking) return `${turn} is thinking…`;
  if (game.awaited) return `The clock waits for ${game.players[SIDES.indexOf(game.awaited)].name}.`;
  return session.canMove && session.ownSide ? `Your move, as ${turn}.` : `${turn} to move.`;
}

export class Status {
  #words = html("div", { className: "status grow", role: "status" });
  #play = button("Play it", () => this.#playLine(), { className: "primary" });
  #back = button("Back", () => this.#goBack());
  element = div("status-bar", this.#words, this.#play, this.#back);
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  show() {
    const session = this.#session;
    const { preview, tree, node, quiz, isConnected } = session;
    say(this.#words, words(session));
    this.element.classList.toggle("lost", !isConnected);
    const isLine = Boolean(preview?.isPinned) && !quiz && isConnected;
    const isAway = session.isStudy ? !tree.isMain(node) : node !== tree.end;
    this.#play.hidden = !isLine || !session.canEdit;
    this.#back.hidden = !isLine && !(isAway && isConnected);
    this.#back.ariaLabel = isLine ? "Leave the line" : "Back to the game";
  }

  #playLine() {
    const { preview } = this.#session;
    return preview && this.#session.explore(preview.moves.slice(0, preview.count));
  }

  #goBack() {
    const session = this.#session;
    const { tree, preview, isStudy } = session;
    let { node } = session;
    while (!preview && node.parent && !tree.isMain(node)) node = node.parent;
    session.seek(preview || isStudy ? node : tree.end);
  }
}
