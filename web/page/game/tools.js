// What can be done with a game or the position on show, away from the game.

/** @import { Session } from "./session.js" */
import { HAS_SERVER, isHost } from "../api.js";
import { copy, dialog } from "../dialogs.js";
import { button, div, say, toast } from "../dom.js";
import { iconButton } from "../icons.js";
import { editorLink, gameLink, newGameLink, startGame } from "../navigation.js";
import { saveGame, written } from "../save.js";
import { openShare } from "../share.js";
import { invitation, outsideLink } from "./invitation.js";

export class Tools {
  /** Each with whether it is shown. @type {[HTMLElement, () => unknown][]} */
  #tools;
  #watchers = div("quiet");
  #session;

  /**
   * @param {Session} session
   * @param {string | null} token
   * @param {AbortSignal} signal
   */
  constructor(session, token, signal) {
    this.#session = session;
    const { id } = session;
    /** @type {(label: string, action: () => unknown) => HTMLElement} */
    const tool = (label, action) => button(label, action, { className: "link" });
    const go = (/** @type {() => string} */ address) => () => (location.hash = address());
    const keep = () => session.act({ type: "keep" }).then(() => toast("It is kept under “Games”."));
    const analyse = async () =>
      startGame({ mode: "analysis", start: await written(id, "apgn", session.game.end), copy: true, draft: true });
    const share = async () => openShare(session.shown.fen, await written(id, "apgn", session.game.end));
    // These tools lead to the engine, so they are hidden during a game between two people.
    const mayAsk = () => isHost() && session.game.help;
    this.#tools = [
      [tool("Keep in my games", keep), () => session.game.draft && session.canEdit],
      [
        tool(
          "Go to the rematch",
          go(() => gameLink(session.game.next_game ?? "", token)),
        ),
        () => session.game.next_game,
      ],
      [tool("Save…", () => saveGame(id, session.game.end, session.node.key)), () => true],
      [tool("Share…", share), () => !HAS_SERVER],
      [tool("Copy FEN", () => copy(session.shown.fen, "FEN")), () => true],
      [
        tool(
          "Edit",
          go(() => editorLink(session.shown.fen, session.game.colors)),
        ),
        mayAsk,
      ],
      [
        tool(
          "Play from here",
          go(() => newGameLink(session.shown.fen)),
        ),
        mayAsk,
      ],
      [tool("Analyse a copy", analyse), () => mayAsk() && session.game.mode !== "analysis"],
      [tool("Invitation…", () => dialog("Invitation", invitation(session))), () => session.game.invitation],
      [
        tool("Copy a link for watching", () => copy(outsideLink(session, null), "Link")),
        () => session.game.mode === "remote",
      ],
    ];
    this.element = div("row tools", ...this.#tools.map(([control]) => control), this.#watchers);
    /** On a small screen they are a menu, which this opens. */
    this.opener = iconButton("more", "More", () => this.element.classList.toggle("open"));
    const close = (/** @type {Event} */ event) =>
      event.composedPath().includes(this.opener) || this.element.classList.remove("open");
    addEventListener("click", close, { signal });
  }

  show() {
    const { watchers } = this.#session.game;
    for (const [control, isShown] of this.#tools) control.hidden = !isShown();
    say(this.#watchers, watchers ? `${watchers} watching` : "");
  }
}
