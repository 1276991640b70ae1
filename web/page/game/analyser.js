// Asks the engine about the position on show, and keeps its answers.

/** @import { Focus, LineView, ReportedScore, Reply } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { changeDetector } from "../dom.js";
import { SETTLE_MILLISECONDS, newId } from "./session.js";

export class Analyser {
  /** What the engine is asked for. @type {Focus | undefined} */
  task;
  /** The best lines, best first. @type {LineView[]} */
  lines = [];
  /** The foe's best line, if the side to move were to pass. @type {LineView | undefined} */
  threat;
  /** Each legal move's score, best first. @type {Map<string, ReportedScore | undefined>} */
  scores = new Map();
  /** White's chances at each node that has been looked at. @type {Map<number, number>} */
  chances = new Map();
  /** @type {string | undefined} */
  hint;
  /** Why the engine has not answered: it is busy, or has failed. */
  delay = "";
  #asked = { analysis: 0, hint: 0 };
  #isNewNode = changeDetector();
  #isNewQuestion = changeDetector();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  get isHintAwaited() {
    return this.#asked.hint !== 0;
  }

  /** @param {Analyser["task"]} task */
  follow(task) {
    const { node, tree, link, isConnected, game } = this.#session;
    this.task = task;
    if (this.#isNewNode(node.key, game.help)) {
      [this.lines, this.scores, this.hint, this.#asked.hint] = [[], new Map(), undefined, 0];
      this.threat = undefined;
    }
    if (!isConnected) this.#asked.hint = 0;
    if (!this.#isNewQuestion(task && [node.key, tree.end.key], task, isConnected)) return;
    const id = (this.#asked.analysis = newId());
    const graph = tree.main.filter(({ key }) => key !== node.key && !this.chances.has(key)).map(({ key }) => key);
    const ask = () => task && link.send({ type: "analyse", id, at: node.key, graph, focus: task });
    this.delay = "";
    if (task) setTimeout(() => id === this.#asked.analysis && ask(), SETTLE_MILLISECONDS);
    else link.send({ type: "stop_analysis" });
  }

  askForHint() {
    this.#asked.hint = newId();
    this.#session.link.send({ type: "hint", id: this.#asked.hint, at: this.#session.node.key });
  }

  /** @param {Reply} reply */
  receive(reply) {
    if (!("id" in reply)) return;
    if (reply.type === "point") this.chances.set(reply.at, reply.chances);
    if (reply.id === this.#asked.hint)
      [this.hint, this.#asked.hint] = [reply.type === "hint" ? reply.move : undefined, 0];
    if (reply.id !== this.#asked.analysis) return;
    this.delay = reply.type === "error" || reply.type === "queued" ? reply.message : "";
    if (reply.type === "scores") this.scores = new Map(reply.moves.map(({ move, score }) => [move, score]));
    if (reply.type === "threat") this.threat = reply;
    if (reply.type === "line") {
      this.lines[reply.rank - 1] = reply;
      if (reply.rank === 1) this.chances.set(this.#session.node.key, reply.chances);
    }
  }
}
