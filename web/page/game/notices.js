// What calls for an answer: an offer, its refusal, a friend to invite, or an engine that has failed.
// It lies on top of the panels, so that nothing moves when it comes or goes.

/** @import { Child } from "../dom.js" */
/** @import { Offer, OfferKind } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { button, changeDetector, div, fill, html } from "../dom.js";
import { SIDES } from "../geometry.js";
import { iconButton } from "../icons.js";
import { play } from "../sounds.js";
import { invitation } from "./invitation.js";

/** @type {Record<OfferKind, { asks: string, asked: string, thing: string }>} */
const WORDS = {
  takeback: { asks: "asks to take MOVES back", asked: "You have asked to take MOVES back.", thing: "the take-back" },
  draw: { asks: "offers a draw", asked: "You have offered a draw.", thing: "the draw" },
  rematch: { asks: "offers a rematch", asked: "You have offered a rematch.", thing: "the rematch" },
};

export class Notices {
  element = html("div", { className: "notice", ariaLive: "polite" });
  #hasChanged = changeDetector();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  show() {
    const { game, ownSide, isConnected, tree } = this.#session;
    const { offer, declined, engine_error } = game;
    const isInviting =
      Boolean(game.invitation) && tree.end.ply < 2 && !game.result && game.players.some(({ present }) => !present);
    if (this.#hasChanged(offer, declined, engine_error, isInviting)) {
      if (offer && ownSide && offer.by !== ownSide) play("notice");
      const dismiss = iconButton("close", "Dismiss", () => fill(this.element));
      if (engine_error)
        fill(this.element, div("grow problem", engine_error), this.#sender("Try again", { type: "move_now" }));
      else if (offer) fill(this.element, ...this.#offer(offer));
      else if (declined && declined.by === ownSide)
        fill(this.element, div("grow", `${this.#name(declined, 1)} declined ${WORDS[declined.kind].thing}.`), dismiss);
      else fill(this.element, ...(isInviting ? [div("grow", invitation(this.#session)), dismiss] : []));
    }
    this.element.inert = !isConnected;
  }

  /**
   * @param {Offer} offer
   * @param {number} other 1 for the player that it was made to.
   */
  #name({ by }, other = 0) {
    return this.#session.game.players[SIDES.indexOf(by) ^ other].name;
  }

  /**
   * @param {string} label
   * @param {import("../messages.js").Action} action
   */
  #sender(label, action, className = "") {
    return button(label, () => this.#session.act(action), { className });
  }

  /**
   * @param {Offer} offer
   * @returns {Child[]}
   */
  #offer(offer) {
    const [{ kind, by }, { ownSide }] = [offer, this.#session];
    // If it is the asker's turn, the reply to their move goes too.
    const moves = this.#session.game.now.turn === by ? "the last two moves" : "a move";
    const [asks, asked] = [WORDS[kind].asks, WORDS[kind].asked].map((words) => words.replace("MOVES", moves));
    if (by === ownSide) return [div("grow", asked), this.#sender("Withdraw", { type: "withdraw" })];
    return [
      div("grow", `${this.#name(offer)} ${asks}.`),
      ownSide && this.#sender("Accept", { type: "answer", kind, accept: true }, "primary"),
      ownSide && this.#sender("Decline", { type: "answer", kind, accept: false }),
    ];
  }
}
