// The screen of one game: it joins the game, and hands on what the server says.

/** @import { GameView, Reply } from "../messages.js" */
/** @import { Origin } from "../navigation.js" */
import { join } from "../api.js";
import { button, div, fill, html, toast } from "../dom.js";
import { gameLink } from "../navigation.js";
import { applyLook } from "../preferences.js";
import { Session } from "./session.js";
import { View } from "./view.js";

export class GameScreen {
  element = div("", html("p", { className: "card" }, "Opening…"));
  /** @type {{ session: Session, view: View } | undefined} */
  #open;
  /** The frame in which the engine's latest answers will be shown. */
  #frame = 0;
  #closing = new AbortController();
  #address;
  #link;

  /**
   * @param {{ id: string, token: string | null, origin?: Origin }} address
   * @param {AbortSignal} leaving
   */
  constructor(address, leaving) {
    this.#address = address;
    leaving.addEventListener("abort", () => this.#close());
    const listener = { onReply: (/** @type {Reply} */ reply) => this.#receive(reply), onLost: () => this.#lose() };
    const { signal } = this.#closing;
    this.#link = join(address.id, address.token, listener, signal);
    document.addEventListener("visibilitychange", () => this.#show(), { signal });
  }

  #close() {
    this.#open = undefined;
    this.#closing.abort();
  }

  #show() {
    this.#open?.view.show();
  }

  #lose() {
    if (this.#open) this.#open.session.lose();
    else
      fill(this.element, html("p", { className: "card", role: "status" }, "The server does not answer. Trying again…"));
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.type === "game") return this.#update(reply);
    if (reply.type === "position") return this.#open?.session.describe(reply.at, reply.position);
    if (reply.type === "refused") {
      this.#open?.session.outbox.refuseAll(new Error(reply.message));
      this.#close();
      const again = button("Try again", () => location.reload());
      this.element.className = "";
      return fill(
        this.element,
        div("card row", html("p", { className: "problem", role: "alert" }, reply.message), again),
      );
    }
    if ("ref" in reply && reply.ref)
      this.#open?.session.outbox.settle(reply.ref, reply.type === "error" ? new Error(reply.message) : undefined);
    else if (reply.type === "error") toast(reply.message);
    this.#open?.view.receive(reply);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#show());
  }

  /** @param {GameView} game */
  #update(game) {
    // A shared link stays in the address bar, where it can be passed on, until its game has been changed.
    if (!game.draft && /[#&](record|position)=/.test(location.hash))
      history.replaceState(null, "", gameLink(this.#address.id, this.#address.token));
    // An invitation leads to the latest rematch. Its mark then leaves the address, so that Back can reach this game.
    if (location.hash.endsWith("&invited")) {
      if (game.next_game) return location.replace(`${gameLink(game.next_game, this.#address.token)}&invited`);
      history.replaceState(null, "", gameLink(this.#address.id, this.#address.token));
    }
    if (this.#open) {
      const isRematch = game.next_game && !this.#open.session.game.next_game;
      this.#open.session.update(game);
      if (isRematch) location.hash = gameLink(game.next_game ?? "", this.#address.token);
      return;
    }
    const session = new Session(this.#address.id, this.#link, game, () => this.#show());
    const view = new View(session, this.#address, this.#closing.signal);
    this.#open = { session, view };
    applyLook(game.colors);
    fill(this.element, ...view.elements).className =
      `screen ${game.clock ? "timed" : ""} ${game.mode === "analysis" ? "analysis" : ""}`;
    view.show();
  }
}
