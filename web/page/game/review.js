// A game's review: each side's accuracy and faults, and what would have been better.

/** @import { JudgedMove, Mark, MoveDescription as Move, ReviewView } from "../messages.js" */
/** @import { Retry } from "./retry.js" */
/** @import { Session } from "./session.js" */
import { button, changeDetector, div, fill, html, span } from "../dom.js";
import { SIDES } from "../geometry.js";
import { counted, titled } from "../words.js";
import { lineButtons } from "./lines.js";
import { GLYPHS } from "./marks.js";

/** @type {[Mark, "inaccuracies" | "mistakes" | "blunders"][]} */
const COUNTS = [
  ["inaccuracy", "inaccuracies"],
  ["mistake", "mistakes"],
  ["blunder", "blunders"],
];

export class Review {
  #progress = div("stack");
  #verdict = div("verdict line");
  #sides = div("sides");
  #changed = { progress: changeDetector(), verdict: changeDetector(), sides: changeDetector() };
  /** The better line that is written out, and the move that it is for. @type {{ at: number, moves: Move[] } | undefined} */
  #betterLine;
  #session;
  #retry;

  /**
   * @param {Session} session
   * @param {Retry} retry
   */
  constructor(session, retry) {
    this.#session = session;
    this.#retry = retry;
    this.element = div("stack review", this.#progress, this.#verdict, this.#sides);
  }

  /** The judgement of the move on show or, while its better line is on the board, of the move that the line replaces. */
  get current() {
    const { game, node, preview } = this.#session;
    const key = preview && preview.moves === this.#betterLine?.moves ? this.#betterLine.at : node.key;
    return game.review?.judged.find(({ at }) => at === key);
  }

  show() {
    const { game, tree, isConnected, isStudy } = this.#session;
    const { review } = game;
    const [done, total] = [review?.done ?? 0, tree.end.ply];
    if (this.#changed.progress(done, total, review?.running, review?.error, isConnected, isStudy)) {
      const canStart = isStudy && game.role !== "watcher" && !review?.running && done < total;
      const start = () => this.#session.act({ type: "review" });
      fill(
        this.#progress,
        review?.running && html("progress", { max: total, value: done, ariaLabel: "The review" }),
        review?.error && div("problem", review.error),
        canStart &&
          button(done ? "Review the rest" : "Review the game", start, { className: "primary", disabled: !isConnected }),
        !done && !review?.running && div("quiet", this.#explanation()),
      );
    }
    if (this.#changed.sides(review?.sides, review?.running, game.players))
      fill(this.#sides, ...(review?.judged.length ? SIDES.map((_, nth) => this.#side(review, nth)) : []));
    if (this.#changed.verdict(this.current))
      fill(this.#verdict, ...(this.current?.mark ? this.#words(this.current) : []));
  }

  #explanation() {
    const { isStudy, tree, canEdit } = this.#session;
    if (!isStudy) return "The game can be reviewed when it is over.";
    if (!tree.end.ply) return "There is no move to review yet.";
    return canEdit ? "The engine marks each inaccuracy, mistake and blunder." : "A player can start a review.";
  }

  /**
   * @param {ReviewView} review
   * @param {number} nth
   */
  #side(review, nth) {
    const [side, tally] = [SIDES[nth], review.sides[nth]];
    /** A small screen has room only for the glyph. @type {(times: number, mark: Mark, many: string) => Node} */
    const count = (times, mark, many) =>
      span("", span("wordy", counted(times, mark, many)), span("terse", `${times} ${GLYPHS[mark]}`));
    const counts = COUNTS.map(([mark, many]) =>
      button(count(tally[many], mark, many), () => this.#visit(nth, mark), {
        ariaLabel: counted(tally[many], mark, many),
        className: `link ${mark}`,
        disabled: !tally[many],
      }),
    );
    const isPerfect = COUNTS.every(([, many]) => !tally[many]);
    const column = div(
      "side",
      div("who", html("i", { className: `dot ${side}` }), span("name", this.#session.game.players[nth].name)),
      div(
        "accuracy",
        html("strong", {}, tally.accuracy === null ? "–" : `${Math.round(tally.accuracy)}%`),
        span("wordy", " accuracy"),
      ),
      ...counts,
      button("Try again", () => this.#retry.begin(side), {
        disabled: isPerfect || review.running,
        ariaLabel: `Try again as ${titled(side)}`,
      }),
    );
    column.dataset.side = side;
    return column;
  }

  /**
   * Goes to a side's next move that has a mark.
   * @param {number} nth
   * @param {Mark} wanted
   */
  #visit(nth, wanted) {
    const { game, tree, node } = this.#session;
    const found = game.review?.judged.filter(({ mark, mover }) => mark === wanted && mover === SIDES[nth]);
    const nodes = found?.flatMap(({ at }) => tree.nodes.get(at) ?? []) ?? [];
    this.#session.seek(nodes.find(({ ply }) => ply > node.ply) ?? nodes[0]);
  }

  /** @param {JudgedMove} judged */
  #words({ at, mark, better }) {
    const session = this.#session;
    this.#betterLine = { at, moves: better };
    return [
      mark && html("strong", { className: mark }, `${titled(mark)}.`),
      span("quiet", "Better was"),
      ...lineButtons(session, better, session.tree.nodes.get(at)?.parent),
    ];
  }
}
