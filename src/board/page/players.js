// The bars above and below the board: a player's name, clock and captured marbles.

/** @import { Game, Side } from "./types.js" */
import { div, fill, html } from "./dom.js";
import { SIDES, readFen } from "./geometry.js";

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.max(0, milliseconds) / 1000;
  if (seconds < 10) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export class PlayerBar {
  element = div("player");
  #clock = html("span", { className: "clock" });
  /** @type {() => number} */
  #remaining = () => 0;

  /** @param {AbortSignal} leaving */
  constructor(leaving) {
    const ticking = setInterval(() => this.#tick(), 100);
    leaving.addEventListener("abort", () => clearInterval(ticking));
  }

  #tick() {
    this.#clock.textContent = clockText(this.#remaining());
    this.#clock.classList.toggle("low", this.#remaining() < 20_000);
  }

  /**
   * @param {Game} game
   * @param {number} receivedAt When the game's clocks were read.
   * @param {Side} side
   * @param {string} fen The position that is on show.
   */
  show(game, receivedAt, side, fen) {
    const nth = SIDES.indexOf(side);
    const { name, present } = game.players[nth];
    const { scores, turn } = readFen(fen);
    const isRunning = game.clock_running && game.now.turn === side;
    this.#remaining = () => (game.clocks?.[nth] ?? 0) - (isRunning ? performance.now() - receivedAt : 0);
    this.#tick();
    const slots = Array.from({ length: 6 }, (_, slot) =>
      html("i", { className: `dot ${slot < scores[nth] ? SIDES[1 - nth] : "empty"}` }),
    );
    this.element.className = `player ${turn === side && !game.ending ? "to-move" : ""}`;
    this.element.dataset.side = side;
    fill(
      this.element,
      html("i", { className: `dot large ${side}` }),
      html(
        "span",
        { className: "name" },
        name,
        game.mode === "remote" && !present && html("span", { className: "quiet" }, " (away)"),
      ),
      html(
        "span",
        { className: "captures", role: "img", ariaLabel: `has ejected ${scores[nth]}` },
        ...slots,
        scores[nth] > 6 && String(scores[nth]),
      ),
      game.clocks && this.#clock,
    );
  }
}
