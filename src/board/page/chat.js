// Remote play: the invitation, and the chat.

/** @import { Game, Send } from "./types.js" */
import { gameLink } from "./api.js";
import { button, copy, div, fill, html, labelled } from "./dom.js";
import { SIDES } from "./geometry.js";

export class Chat {
  #links = div("stack");
  #log = html("div", { className: "chat-log", role: "log", ariaLabel: "Chat" });
  #name = html("input", { maxLength: 40 });
  #form;
  #id;
  #linksKey = "";
  #logKey = "";

  /**
   * @param {string} id
   * @param {Send} send
   */
  constructor(id, send) {
    this.#id = id;
    const text = html("input", {
      maxLength: 500,
      placeholder: "Say something",
      ariaLabel: "Message",
      className: "grow",
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (text.value.trim()) send({ type: "chat", text: text.value });
      text.value = "";
    };
    this.#name.onchange = () => send({ type: "name", name: this.#name.value });
    this.#form = div(
      "stack",
      html("form", { className: "row tight", onsubmit }, text, html("button", {}, "Send")),
      labelled("Your name", this.#name),
    );
    this.element = div("stack", this.#links, this.#log, this.#form);
  }

  /** @param {Game} game */
  show(game) {
    this.#form.hidden = game.role === "watcher";
    if (document.activeElement !== this.#name) this.#name.value = game.players.find(({ mine }) => mine)?.name ?? "";
    // Redrawing only what has changed keeps a selection, and keeps a screen reader from repeating itself.
    const [linksKey, logKey] = [
      JSON.stringify([game.players.map(({ present }) => present), game.watchers]),
      JSON.stringify([game.chat.length, game.players.map(({ name }) => name)]),
    ];
    if (linksKey !== this.#linksKey) this.#showLinks(game);
    if (logKey !== this.#logKey) {
      const remarks = game.chat.map(({ side, text }) =>
        html("p", {}, html("strong", {}, `${game.players[SIDES.indexOf(side)].name}: `), text),
      );
      fill(this.#log, ...remarks).scrollTop = this.#log.scrollHeight;
    }
    [this.#linksKey, this.#logKey] = [linksKey, logKey];
  }

  /** @param {Game} game */
  #showLinks(game) {
    const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    const link = (/** @type {string | null} */ token) =>
      `${(isLocal && game.outside_origin) || location.origin}/${gameLink(this.#id, token)}`;
    const invitation = game.players.some(({ present }) => !present) && game.invitation;
    const field = html("input", {
      readOnly: true,
      value: link(game.invitation),
      ariaLabel: "Invitation link",
      className: "grow",
      onfocus: () => field.select(),
    });
    fill(
      this.#links,
      invitation &&
        div(
          "notice stack",
          "Send your friend this link. It is their seat.",
          div(
            "row tight",
            field,
            button("Copy", () => copy(field.value, "Invitation")),
          ),
          isLocal &&
            !game.outside_origin &&
            div(
              "quiet",
              "For now it works only on this computer. To let another one in, run: sumito board --listen 0.0.0.0",
            ),
        ),
      div(
        "row",
        button("Copy a link for watching", () => copy(link(null), "Link"), { className: "link" }),
        game.watchers > 0 && div("quiet", `${game.watchers} watching`),
      ),
    );
  }
}
