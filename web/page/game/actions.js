// The buttons that do something to the game, or go to another game of its file.

/** @import { Action } from "../messages.js" */
/** @import { Origin } from "../navigation.js" */
/** @import { Session } from "./session.js" */
import { isHost, openedFile } from "../api.js";
import { isConfirmed } from "../dialogs.js";
import { button, div, say } from "../dom.js";
import { openGameOf, openPicker } from "../open.js";
import { titled } from "../words.js";

/** A button, whether it is shown, and whether it can be pressed. @typedef {[HTMLButtonElement, () => unknown, () => unknown]} Control */

export class Actions {
  #session;
  #pause;
  /** @type {Control[]} */
  #actions;

  /**
   * @param {Session} session
   * @param {Origin | undefined} origin
   * @param {() => void} onReview
   */
  constructor(session, origin, onReview) {
    this.#session = session;
    const send = (/** @type {Action} */ action) => () => session.act(action);
    /** @type {(question: () => string, verb: string, action: Action) => () => unknown} */
    const confirm = (question, verb, action) => async () =>
      (await isConfirmed(question(), verb)) && session.act(action);
    const { mode } = session.game;
    const isPlaying = () => !session.isStudy;
    const isOver = () => session.isStudy && mode !== "analysis";
    const isFree = () => !session.game.offer;
    const always = () => true;
    const [isLocal, hasComputer] = [
      mode !== "remote" && mode !== "analysis",
      mode === "computer" || mode === "engines",
    ];
    const resigning = () =>
      mode === "hotseat" ? `Does ${titled(session.game.now.turn)} resign?` : "Resign this game?";
    const draw = /** @type {const} */ ({ type: "offer", kind: "draw" });
    const offerDraw = mode === "hotseat" ? confirm(() => "Do both players agree to a draw?", "Draw", draw) : send(draw);
    this.#pause = button("Pause", () => session.act({ type: "pause", paused: !session.game.paused }));
    this.#actions = [
      [button("Undo", send({ type: "undo" })), () => isLocal, () => session.game.can_undo],
      [button("Redo", send({ type: "redo" })), () => isLocal && isPlaying(), () => session.game.can_redo],
      [
        button("Take back", send({ type: "offer", kind: "takeback" })),
        () => !isLocal && isPlaying(),
        () => session.game.can_undo && isFree(),
      ],
      [button("Move now", send({ type: "move_now" })), () => hasComputer && isPlaying(), () => session.game.thinking],
      [this.#pause, () => mode === "engines" && isPlaying(), always],
      [button("Draw", offerDraw), () => mode !== "engines" && isPlaying(), isFree],
      [
        button("Resign", confirm(resigning, "Resign", { type: "resign" })),
        () => mode !== "engines" && isPlaying(),
        always,
      ],
      [button("Rematch", send({ type: "offer", kind: "rematch" })), () => isOver() && !session.game.next_game, isFree],
      [button("Review", onReview), isOver, () => session.tree.end.ply],
      [button("New game", () => (location.hash = "#")), () => isOver() && isHost(), always],
      ...(origin && isHost() ? fileActions(origin) : []),
    ];
    this.element = div("row tight actions", ...this.#actions.map(([control]) => control));
  }

  show() {
    const { game, isConnected } = this.#session;
    for (const [control, isShown, isEnabled] of this.#actions)
      [control.hidden, control.disabled] = [game.role === "watcher" || !isShown(), !isConnected || !isEnabled()];
    this.element.hidden = this.#actions.every(([control]) => control.hidden);
    say(this.#pause, game.paused ? "Resume" : "Pause");
  }
}

/**
 * @param {Origin} origin
 * @returns {Control[]}
 */
function fileActions({ file, nth }) {
  const opened = openedFile(file);
  /** The nearest games that can be read, before and after this one. */
  let neighbours = [-1, -1];
  const go = (/** @type {number} */ side) => async () => openGameOf(await opened, neighbours[side]);
  const [previous, next] = [button("Previous game", go(0)), button("Next game", go(1))];
  const list = button(`Game ${nth + 1}`, async () => openPicker(await opened, nth), { title: "Choose another game" });
  opened.then(
    ({ games }) => {
      const readable = games.map((game) => !("error" in game));
      neighbours = [readable.slice(0, nth).lastIndexOf(true), readable.indexOf(true, nth + 1)];
      [previous.disabled, next.disabled] = neighbours.map((other) => other < 0);
      list.textContent = `${nth + 1} of ${games.length}`;
    },
    // The middle button says what is wrong.
    () => {},
  );
  return [
    [previous, () => true, () => neighbours[0] >= 0],
    [list, () => true, () => true],
    [next, () => true, () => neighbours[1] >= 0],
  ];
}
