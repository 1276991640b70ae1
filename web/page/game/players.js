// The bars above and below the board: a player's name, score and clock.

/** @import { Color } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { changeDetector, div, fill, html, say, span } from "../dom.js";
import { SIDES, readFen } from "../geometry.js";
import { play } from "../sounds.js";

/** A clock is low below `share` of its base time, clamped to between `least` and `most` milliseconds. */
const LOW = { share: 1 / 6, least: 10_000, most: 60_000 };

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = milliseconds / 1000;
  if (seconds < 10) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * The marbles that a side has ejected.
 * @param {Color} side
 * @param {number} count
 */
export function captures(side, count) {
  const foe = SIDES[1 - SIDES.indexOf(side)];
  const slots = Array.from({ length: 6 }, (_, slot) => html("i", { className: `dot ${slot < count ? foe : "empty"}` }));
  const properties = { className: "captures", role: "img", ariaLabel: `has ejected ${count}` };
  return html("span", properties, span("tray", ...slots), span("tally", String(count)));
}

export class PlayerBar {
  element = div("player");
  #clock = html("span", { className: "clock", role: "timer" });
  /** @type {Color} */
  #side = "black";
  #hasWarned = false;
  #hasChanged = changeDetector();
  #session;

  /**
   * @param {Session} session
   * @param {AbortSignal} leaving
   */
  constructor(session, leaving) {
    this.#session = session;
    const ticking = setInterval(() => this.#tick(), 100);
    leaving.addEventListener("abort", () => clearInterval(ticking));
  }

  #tick() {
    const { game, times, isConnected } = this.#session;
    if (!game.clocks || !game.clock) return;
    const nth = SIDES.indexOf(this.#side);
    const isRunning = game.clock_running && game.now.turn === this.#side;
    // With no connection nobody can tell what the clock says, so it is shown as it last was.
    const used = isRunning ? (isConnected ? performance.now() : times.lost) - times.read : 0;
    const left = Math.max(0, game.clocks[nth] - used);
    const isLow = left < Math.min(LOW.most, Math.max(LOW.least, LOW.share * game.clock.base));
    if (isLow && isRunning && !this.#hasWarned && game.players[nth].mine) play("lowTime");
    this.#hasWarned = isLow && (isRunning || this.#hasWarned);
    say(this.#clock, clockText(left));
    this.#clock.className = `clock ${isLow ? "low" : ""} ${!isConnected ? "unknown" : isRunning ? "running" : ""}`;
  }

  /** @param {Color} side */
  show(side) {
    const { game, shown, node, tree } = this.#session;
    const nth = SIDES.indexOf(side);
    const { name, present } = game.players[nth];
    const { scores, turn } = readFen(shown.fen);
    this.#side = side;
    this.#tick();
    this.element.classList.toggle("to-move", turn === side && !(game.result && node === tree.end));
    if (!this.#hasChanged(side, name, present, scores[nth])) return;
    this.element.dataset.side = side;
    fill(
      this.element,
      html("i", { className: `dot large ${side}` }),
      span("name", name),
      game.mode === "remote" && !present && span("quiet away", "(away)"),
      captures(side, scores[nth]),
      game.clocks && this.#clock,
    );
  }
}
