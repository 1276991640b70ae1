// A game on the screen: the board, the players, and the column beside them.

/** @import { Reply } from "../messages.js" */
/** @import { Origin } from "../navigation.js" */
/** @import { Session } from "./session.js" */
import { Board } from "../board.js";
import { button, changeDetector, div, html } from "../dom.js";
import { SIDES } from "../geometry.js";
import { iconButton } from "../icons.js";
import { MoveInput } from "../input.js";
import { playMoveSound } from "../sounds.js";
import { Actions } from "./actions.js";
import { Notices } from "./notices.js";
import { Panels } from "./panels.js";
import { PlayerBar } from "./players.js";
import { ResultCard } from "./result.js";
import { Status } from "./status.js";
import { Stepping } from "./stepping.js";
import { Tools } from "./tools.js";

export class View {
  #board = new Board();
  #level = div("level");
  #gauge = div("gauge", this.#level);
  #hasMoved = changeDetector();
  #session;
  #input;
  #bars;
  #panels;
  #hint;
  #parts;

  /**
   * @param {Session} session
   * @param {{ token: string | null, origin?: Origin }} address
   * @param {AbortSignal} leaving
   */
  constructor(session, { token, origin }, leaving) {
    this.#session = session;
    this.#board.orient(session.bookmark.flipped ?? session.ownSide === "white");
    this.#input = new MoveInput(this.#board, (move) => session.play(move), leaving);
    this.#bars = SIDES.map(() => new PlayerBar(session, leaving));
    const panels = (this.#panels = new Panels(session, origin));
    this.#hint = button("Hint", () => {
      panels.analyser.askForHint();
      this.show();
    });
    const review = () => {
      panels.choose("Review");
      return session.act({ type: "review" });
    };
    const parts = (this.#parts = {
      status: new Status(session),
      notices: new Notices(session),
      result: new ResultCard(session, review),
      actions: new Actions(session, origin, review),
      stepping: new Stepping(session, leaving),
      tools: new Tools(session, token, leaving),
    });
    const flip = iconButton("flip", "Flip", () => {
      this.#board.orient(!this.#board.flipped);
      session.remember({ flipped: this.#board.flipped });
      this.show();
    });
    const [top, bottom] = this.#bars.map(({ element }) => element);
    const controls = div("row tight stepping", ...parts.stepping.buttons, this.#hint, flip, parts.tools.opener);
    this.elements = [
      top,
      div("stage", this.#board.element, parts.result.element),
      bottom,
      html(
        "aside",
        { className: "card" },
        parts.status.element,
        this.#gauge,
        panels.tabList,
        div("middle", panels.element, parts.notices.element),
        div("controls", parts.actions.element, controls, parts.tools.element),
      ),
    ];
    top.classList.add("top");
  }

  /** @param {Reply} reply One of the engine's. */
  receive(reply) {
    this.#panels.receive(reply);
  }

  show() {
    const [session, board, panels] = [this.#session, this.#board, this.#panels];
    // The panels come first, since leaving an exercise changes what is on the board.
    panels.show();
    const { game, canMove, position } = session;
    this.#showPosition();
    this.#input.offer(canMove ? (position?.legal ?? []) : [], session.isStudy);
    board.advise(panels.drawings);
    this.#bars.forEach((bar, nth) => bar.show(SIDES[board.flipped ? nth : 1 - nth]));
    for (const part of Object.values(this.#parts)) part.show();

    const { analyser } = panels;
    this.#hint.hidden = !game.help || game.role === "watcher" || game.mode === "engines";
    this.#hint.disabled = !canMove || Boolean(session.quiz) || position?.legal.length === 0 || analyser.isHintAwaited;
    const chances = analyser.chances.get(session.node.key);
    this.#gauge.classList.toggle("off", !analyser.task);
    if (chances !== undefined) this.#level.style.width = `${100 * chances}%`;

    const news = panels.unread
      ? `(${panels.unread}) `
      : canMove && session.ownSide && !session.isStudy
        ? "Your move: "
        : "";
    document.title = `${news}${game.players.map(({ name }) => name).join(" – ")}`;
  }

  #showPosition() {
    const [board, { fen, last, before }] = [this.#board, this.#session.shown];
    if (!this.#hasMoved(fen, last?.move, board.flipped)) return;
    const isStep = before !== undefined && board.element.dataset.fen === before;
    board.show(fen, last, isStep);
    if (isStep && last && this.#session.preview?.isPinned !== false) playMoveSound(last);
  }
}
