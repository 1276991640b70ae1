// What two players say to each other.

/** @import { Session } from "./session.js" */
import { changeDetector, div, fill, html, messageOf, span, toast } from "../dom.js";
import { SIDES } from "../geometry.js";
import { play } from "../sounds.js";

export class Chat {
  #log = html("div", { className: "chat-log", role: "log", ariaLabel: "Chat" });
  #text = html("input", { maxLength: 500, placeholder: "Say something", ariaLabel: "Message", className: "grow" });
  #name = html("input", { maxLength: 40, ariaLabel: "Your name", title: "Your name", className: "own-name" });
  #hasChanged = changeDetector();
  #isRenamed = changeDetector();
  #wasOpen = false;
  #session;
  /** How many remarks have been on show, and how many have come. */
  #counts;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#counts = { read: session.bookmark.read ?? 0, heard: session.game.chat.length };
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (!this.#text.value.trim()) return;
      const text = this.#text.value;
      this.#text.value = "";
      session.act({ type: "chat", text }).catch((error) => {
        toast(messageOf(error));
        this.#text.value = `${text} ${this.#text.value}`.trim();
      });
    };
    this.#name.onchange = () =>
      session.act({ type: "name", name: this.#name.value }).catch((error) => {
        toast(messageOf(error));
        this.#name.value = this.#ownName();
      });
    const form = html("form", { className: "row tight grow", onsubmit }, this.#text, html("button", {}, "Send"));
    this.element = div("stack chat", this.#log, session.game.role !== "watcher" && div("row tight", this.#name, form));
  }

  /** How many of the other side's remarks have not been on show. */
  get unread() {
    return this.#session.game.chat.slice(this.#counts.read).filter(({ side }) => side !== this.#session.ownSide).length;
  }

  #ownName() {
    return this.#session.game.players.find(({ mine }) => mine)?.name ?? "";
  }

  /** @param {boolean} isOpen */
  show(isOpen) {
    const { chat, players } = this.#session.game;
    if (chat.slice(this.#counts.heard).some(({ side }) => side !== this.#session.ownSide)) play("notice");
    this.#counts.heard = chat.length;
    if (isOpen && !document.hidden && this.#counts.read !== chat.length)
      this.#session.remember({ read: (this.#counts.read = chat.length) });
    if (this.#isRenamed(this.#ownName())) this.#name.value = this.#ownName();

    const unsent = [...this.#session.outbox.entries].flatMap(([ref, { action }]) =>
      action.type === "chat" && !chat.some((remark) => remark.ref === ref) ? [action] : [],
    );
    /** @type {(name: string, text: string) => HTMLElement} */
    const line = (name, text) => html("p", {}, html("strong", {}, `${name}: `), text);
    const isRedrawn = this.#hasChanged(
      chat.length,
      unsent,
      players.map(({ name }) => name),
    );
    if (isRedrawn)
      fill(
        this.#log,
        ...chat.map(({ side, text }) => line(players[SIDES.indexOf(side)].name, text)),
        ...unsent.map(({ text }) => div("unsent", line(this.#ownName(), text), span("quiet", "Not sent yet"))),
      );
    if (isRedrawn || isOpen !== this.#wasOpen) this.#log.scrollTop = this.#log.scrollHeight;
    this.#wasOpen = isOpen;
  }
}
