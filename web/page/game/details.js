// What a game's record says about it: the event, the date, the result, and any other tags.

/** @import { Session } from "./session.js" */
import { changeDetector, div, fill, html, span } from "../dom.js";
import { dateWords, isKnown, winnerWords } from "../words.js";

/** These are on show elsewhere, or are for programs. */
const UNSHOWN = /^(Black|White|BlackColor|WhiteColor|Result|Termination|FEN|Position|SetUp|Notation|Plies)$/i;

export class Details {
  element = div("details-of-game");
  #hasChanged = changeDetector();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  show() {
    const { tags, result, copy, mode } = this.#session.game;
    if (!this.#hasChanged(tags, result)) return;
    const known = tags.filter(([name, value]) => isKnown(value) && !UNSHOWN.test(name));
    const tag = (/** @type {string} */ wanted) => known.find(([name]) => name === wanted)?.[1];
    const date = tag("Date");
    const heading = [result && winnerWords(result), tag("Event"), date && dateWords(date)];
    const summary = html(
      "summary",
      {},
      copy && span("badge", "Copy for analysis"),
      heading.filter(Boolean).join(" · "),
    );
    const rows = known.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
    this.element.hidden = mode !== "analysis" || !summary.textContent;
    fill(this.element, html("details", {}, summary, html("dl", {}, ...rows)));
  }
}
