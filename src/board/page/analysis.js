// The engine's view of the position on show: the bar, the best lines, each move's score, and the game's graph.

/** @import { Answer, Line, Move, Score, Send } from "./types.js" */
import { div, fill, html, svg } from "./dom.js";
import { readFen } from "./geometry.js";
import { forWhite } from "./words.js";

const [WIDTH, HEIGHT] = [400, 90];

/**
 * White's share of the bar and the graph, from 0 to 1.
 * @param {number} marbles
 */
const share = (marbles) => 1 / (1 + Math.exp(-0.9 * marbles));

export class Analysis {
  /** @type {Move[] | undefined} */
  scoredMoves;
  /** @type {string | undefined} */
  hint;
  #level = div("level");
  #number = html("span", { className: "number" });
  bar = div("evaluation", div("gauge", this.#level), this.#number);
  #depth = div("quiet depth");
  #linesView = div("lines");
  #graph = svg("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    class: "graph",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The game’s evaluation",
  });
  element = div(
    "stack",
    this.#depth,
    this.#linesView,
    this.#graph,
    div("quiet", "In marbles. Plus is good for White."),
  );
  /** @type {Line[]} */
  #lines = [];
  /** @type {Map<string, Score>} */
  #scores = new Map();
  /** The game's positions, and the one on show. @type {string[]} */
  #fens = [];
  #ply = 0;
  #id = 0;
  /** What has been asked about, so that it is not asked twice. */
  #asked = "";
  #send;

  /**
   * @param {Send} send
   * @param {(ply: number) => void} onSeek
   */
  constructor(send, onSeek) {
    this.#send = send;
    this.#graph.onclick = (event) => {
      const { left, width } = this.#graph.getBoundingClientRect();
      onSeek(Math.round(((event.clientX - left) / width) * (this.#fens.length - 1)));
    };
  }

  /** After a lost connection, the question has to be asked again. */
  forget() {
    this.#asked = "";
  }

  /**
   * @param {string[]} fens
   * @param {number} ply
   * @param {boolean} isOn
   */
  follow(fens, ply, isOn) {
    const question = JSON.stringify([fens[ply], fens.at(-1), isOn]);
    if (question === this.#asked) return;
    if (fens[ply] !== this.#fens[this.#ply] || !isOn)
      [this.#lines, this.scoredMoves, this.hint] = [[], undefined, undefined];
    [this.#asked, this.#fens, this.#ply] = [question, fens, ply];
    const graph = [...fens.keys()].filter((other) => other !== ply && !this.#scores.has(fens[other]));
    const id = ++this.#id;
    // Waiting a moment spares the server a question for each step of a held key.
    setTimeout(
      () => id === this.#id && this.#send(isOn ? { type: "analyse", id, ply, graph } : { type: "stop_analysis" }),
      60,
    );
    this.bar.hidden = !isOn;
    this.#draw();
  }

  askForHint() {
    if (this.#lines.length) this.hint = this.#lines[0].pv[0];
    else this.#send({ type: "hint", id: ++this.#id, ply: this.#ply });
  }

  /** @param {Answer} answer */
  receive(answer) {
    if (answer.id !== this.#id) return;
    if (answer.type === "hint") this.hint = answer.move;
    if (answer.type === "scores") this.scoredMoves = answer.moves;
    if (answer.type === "point" && answer.score) this.#scores.set(this.#fens[answer.ply], answer.score);
    if (answer.type === "line") {
      this.#lines[answer.rank - 1] = answer;
      this.#scores.set(this.#fens[this.#ply], this.#lines[0].score);
    }
    this.#draw();
  }

  /** @param {string} fen */
  #valueOf(fen) {
    const score = this.#scores.get(fen);
    return score && forWhite(score, readFen(fen).turn);
  }

  #draw() {
    const fen = this.#fens[this.#ply];
    const value = this.#valueOf(fen);
    if (value) this.#level.style.width = `${100 * share(value.marbles)}%`;
    this.#number.textContent = value?.text ?? "…";
    const lines = this.#lines.filter(({ pv }) => pv.length);
    this.#depth.textContent = lines.length
      ? `Depth ${lines[0].depth}`
      : this.#lines.length
        ? "There is no legal move."
        : "Thinking…";
    fill(
      this.#linesView,
      ...lines.map(({ score, pv }) =>
        div("line", html("span", { className: "score" }, forWhite(score, readFen(fen).turn).text), ` ${pv.join(" ")}`),
      ),
    );

    const across = (/** @type {number} */ ply) => (WIDTH * ply) / Math.max(1, this.#fens.length - 1);
    const points = this.#fens.flatMap((other, ply) => {
      const known = this.#valueOf(other);
      return known ? [[across(ply), HEIGHT * (1 - share(known.marbles))]] : [];
    });
    const area = points.length ? [[points[0][0], HEIGHT], ...points, [points[points.length - 1][0], HEIGHT]] : [];
    this.#graph.style.display = this.#fens.length > 1 ? "" : "none";
    fill(
      this.#graph,
      svg("polygon", { points: area.join(" ") }),
      svg("line", { x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2, class: "middle" }),
      svg("line", { x1: across(this.#ply), x2: across(this.#ply), y1: 0, y2: HEIGHT, class: "here" }),
    );
  }
}
