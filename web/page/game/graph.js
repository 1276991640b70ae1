// The winning chances through the game.

/** @import { Analyser } from "./analyser.js" */
/** @import { Session } from "./session.js" */
import { changeDetector, div, fill, html, span, svg } from "../dom.js";
import { chancesWords, titled } from "../words.js";
import { numbered } from "./tree.js";

export class Graph {
  #area = svg("polygon");
  #dots = div("dots");
  #here = div("here");
  #pointer = div("pointer");
  #caption = div("quiet caption");
  #plot = div(
    "plot",
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "Winning chances" },
      this.#area,
    ),
    this.#here,
    this.#pointer,
    this.#dots,
  );
  element = div("graph", div("scale", span("", "100%"), span("", "50%"), span("", "0%")), this.#plot, this.#caption);
  /** The ply that is pointed at. @type {number | undefined} */
  #pointed;
  #hasChanged = changeDetector();
  #session;
  #analyser;

  /**
   * @param {Session} session
   * @param {Analyser} analyser
   */
  constructor(session, analyser) {
    this.#session = session;
    this.#analyser = analyser;
    const point = (/** @type {PointerEvent} */ event) => {
      const { left, width } = this.#plot.getBoundingClientRect();
      this.#pointed = Math.round(Math.min(1, Math.max(0, (event.clientX - left) / width)) * session.tree.end.ply);
      if (event.buttons === 1 && session.node !== session.tree.main[this.#pointed])
        session.seek(session.tree.main[this.#pointed]);
      else this.show();
    };
    this.#plot.onpointerdown = this.#plot.onpointermove = point;
    this.#plot.onpointerleave = () => {
      this.#pointed = undefined;
      this.show();
    };
  }

  show() {
    const { tree, game, node } = this.#session;
    const judged = new Map(game.review?.judged.map((judgement) => [judgement.at, judgement]));
    const points = tree.main.map(({ key }) => ({
      chances: judged.get(key)?.chances ?? this.#analyser.chances.get(key),
      mark: judged.get(key)?.mark,
    }));
    const across = (/** @type {number} */ ply) => (100 * ply) / Math.max(1, tree.end.ply);
    this.element.hidden = tree.end.ply === 0 || points.every(({ chances }) => chances === undefined);

    const ply = this.#pointed ?? (tree.isMain(node) ? node.ply : -1);
    const { chances, mark } = points[ply] ?? {};
    const reading =
      chances === undefined ? [] : [numbered(tree.main[ply]), mark && titled(mark), chancesWords(chances)];
    this.#caption.textContent =
      this.#pointed === undefined ? "White’s winning chances" : reading.filter(Boolean).join(" · ");
    [this.#here.hidden, this.#pointer.hidden] = [!tree.isMain(node), this.#pointed === undefined];
    [this.#here.style.left, this.#pointer.style.left] = [`${across(node.ply)}%`, `${across(ply)}%`];

    if (!this.#hasChanged(points)) return;
    const known = points.flatMap(({ chances, mark }, ply) =>
      chances === undefined ? [] : [{ x: across(ply), y: 100 * (1 - chances), mark }],
    );
    const outline = known.map(({ x, y }) => `${x},${y}`);
    this.#area.setAttribute(
      "points",
      known.length ? `${known[0].x},100 ${outline.join(" ")} ${known.at(-1)?.x},100` : "",
    );
    const dots = known.flatMap(({ x, y, mark }) => {
      if (!mark) return [];
      const dot = html("i", { className: mark });
      Object.assign(dot.style, { left: `${x}%`, top: `${y}%` });
      return [dot];
    });
    fill(this.#dots, ...dots);
  }
}
