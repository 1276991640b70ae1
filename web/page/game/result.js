// The card on the board that says who has won.

/** @import { Ending } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { button, div, fill, html } from "../dom.js";
import { SIDES, readFen } from "../geometry.js";
import { iconButton } from "../icons.js";
import { play } from "../sounds.js";
import { reasonWords, titled } from "../words.js";

export class ResultCard {
  element = html("section", { className: "result", ariaLabel: "The result" });
  #wasOver;
  #session;
  #onReview;

  /**
   * @param {Session} session
   * @param {() => void} onReview
   */
  constructor(session, onReview) {
    this.#session = session;
    this.#onReview = onReview;
    this.#wasOver = session.isStudy;
  }

  /** It comes when the game ends, and goes when anything else is looked at. */
  show() {
    const { game, node, tree, isStudy } = this.#session;
    if (game.result && !this.#wasOver) this.#announce(game.result);
    if (!game.result || node !== tree.end || game.offer || game.review?.running) fill(this.element);
    this.#wasOver = isStudy;
  }

  /** @param {Ending} ending */
  #announce(ending) {
    const { game, ownSide, tree, canEdit } = this.#session;
    const { winner } = ending;
    const outcome = !winner ? "draw" : ownSide && ownSide !== winner ? "loss" : "win";
    const win = ownSide ? "You won!" : `${game.players[SIDES.indexOf(winner ?? "black")].name} wins`;
    play(outcome);
    this.element.className = `result ${outcome}`;
    const [black, white] = readFen(tree.end.fen).scores;
    const marble = (/** @type {string} */ side) => html("i", { className: `dot large ${side}` });
    fill(
      this.element,
      iconButton("close", "Dismiss", () => fill(this.element)),
      html("h2", {}, { draw: "A draw", loss: "You lost", win }[outcome]),
      div("final-score", marble("black"), `${black} – ${white}`, marble("white")),
      html("p", { className: "quiet" }, `${titled(reasonWords(ending))}.`),
      canEdit &&
        div(
          "row tight",
          button("Rematch", () => this.#session.act({ type: "offer", kind: "rematch" }), { className: "primary" }),
          tree.end.ply > 0 && button("Review", this.#onReview),
        ),
    );
  }
}
