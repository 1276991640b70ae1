// Every legal move of the position on show, as a list to step through.

/** @import { MoveDescription as Move } from "../messages.js" */
/** @import { Analyser } from "./analyser.js" */
/** @import { Session } from "./session.js" */
import { button, changeDetector, div, html, revealer, say, span } from "../dom.js";
import { readFen } from "../geometry.js";
import { iconButton } from "../icons.js";
import { recall } from "../storage.js";
import { scoreWords } from "../words.js";

/** @type {Record<string, string>} */
const DIRECTIONS = { E: "east", NE: "north-east", NW: "north-west", W: "west", SW: "south-west", SE: "south-east" };

/** @param {Move} move */
function describe({ marbles, direction, kind, pushed, ejected }) {
  const effects = [
    ejected && `ejecting ${ejected}`,
    pushed.length && `pushing ${pushed.join(" ")}`,
    kind === "broadside" && kind,
  ];
  const going = `${marbles.join(" ")} ${marbles.length > 1 ? "go" : "goes"} ${DIRECTIONS[direction]}`;
  return `${[going, ...effects.filter(Boolean).slice(0, 1)].join(", ")}.`;
}

export class LegalMoves {
  /** @type {Move[]} */
  #moves = [];
  /** The move that the user has gone to. From then on the order holds still. @type {string | undefined} */
  #chosen;
  #isPointedAt = false;
  #count = html("span", { className: "grow count", ariaLive: "polite" });
  #details = div("quiet details");
  #list = div("legal-list");
  #reveal = revealer(this.#list);
  #steps = [iconButton("previous", "Previous", () => this.#step(-1)), iconButton("next", "Next", () => this.#step(1))];
  #play = button("Play", () => this.current && this.#session.play(this.current), { ariaLabel: "Play this move" });
  #sort = button("Best first", () => this.choose(undefined), { className: "link" });
  #engineOff = div("quiet", "There are no scores, since the engine is off. Its switch is under Analysis.");
  element = div(
    "stack legal",
    div("row tight", this.#steps[0], this.#count, this.#steps[1], this.#play),
    div("row tight", this.#details, this.#sort),
    this.#engineOff,
    this.#list,
  );
  #changed = { node: changeDetector(), current: changeDetector() };
  #session;
  #analyser;

  /**
   * @param {Session} session
   * @param {Analyser} analyser
   */
  constructor(session, analyser) {
    this.#session = session;
    this.#analyser = analyser;
    this.#list.onpointermove = () => (this.#isPointedAt = true);
    this.#list.onpointerleave = () => (this.#isPointedAt = false);
  }

  /** @returns {Move | undefined} */
  get current() {
    return this.#moves.find(({ move }) => move === this.#chosen) ?? this.#moves[0];
  }

  /** @param {string | undefined} move */
  choose(move) {
    this.#chosen = move;
    this.#session.onChange();
  }

  /** @param {number} by */
  #step(by) {
    const nth = this.current ? this.#moves.indexOf(this.current) : 0;
    this.choose(this.#moves.at((nth + by) % this.#moves.length)?.move);
  }

  /** @param {number} nth */
  #row(nth) {
    return button(div("", span("move-name"), span("score")), () => this.choose(this.#moves[nth].move));
  }

  show() {
    const { node, position, canMove } = this.#session;
    const { scores, task, delay } = this.#analyser;
    const ranks = task ? [...scores.keys()] : [];
    const sorted = (position?.legal ?? []).toSorted(
      (left, right) => ranks.indexOf(left.move) - ranks.indexOf(right.move),
    );
    if (this.#changed.node(node.key, sorted.length)) [this.#chosen, this.#isPointedAt] = [undefined, false];
    if (!this.#chosen && !this.#isPointedAt) this.#moves = sorted;
    const { current } = this;

    // Rows are kept from one position to the next, since making them costs as much as all else that a move redraws.
    const rows = this.#list.children;
    while (rows.length < this.#moves.length) this.#list.append(this.#row(rows.length));
    while (rows.length > this.#moves.length) rows[rows.length - 1].remove();
    const { turn } = readFen(node.fen);
    this.#moves.forEach((listed, nth) => {
      const [row, score] = [rows[nth], task && scores.get(listed.move)];
      row.classList.toggle("current", listed === current);
      const [name, worth] = row.querySelectorAll("span");
      say(name, listed.move);
      say(worth, score ? scoreWords(score, turn) : "");
    });
    if (this.#changed.current(current?.move)) this.#reveal();

    const none = position ? "No legal move" : "";
    say(this.#count, current ? `Move ${this.#moves.indexOf(current) + 1} of ${this.#moves.length}` : none);
    this.#engineOff.hidden = !this.#session.game.help || recall("engine", "on") === "on";
    say(this.#details, delay || (current ? describe(current) : ""));
    for (const control of this.#steps) control.disabled = !current;
    this.#play.disabled = !current || !canMove;
    this.#sort.hidden = !this.#chosen || sorted.every(({ move }, nth) => move === this.#moves[nth].move);
  }
}
