// The game's moves in two columns, with comments and variations between the rows.

/** @import { Child } from "../dom.js" */
/** @import { Mark } from "../messages.js" */
/** @import { Session } from "./session.js" */
/** @import { Node } from "./tree.js" */
import { button, changeDetector, div, fill, revealer, span } from "../dom.js";
import { readFen } from "../geometry.js";
import { endingWords, moveNumber } from "../words.js";
import { GLYPHS, glyphsOf } from "./marks.js";

const TIP = "Tap up to three marbles in a line, and then an arrow. Or drag them.";

export class MoveList {
  element = div("move-list");
  /** @type {Map<number, HTMLElement>} */
  #buttons = new Map();
  /** @type {Map<number, Mark | null>} */
  #marks = new Map();
  #reveal = revealer(this.element);
  #hasChanged = changeDetector();
  #hasMoved = changeDetector();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  show() {
    const { game, tree, node, isStudy } = this.#session;
    const marked = game.review?.judged.filter(({ mark }) => mark) ?? [];
    const hasTip = tree.end.ply < 2 && !isStudy && game.players.some(({ mine }) => mine);
    const shape = game.tree.map(({ key, comment, marks }) => [key, comment, marks]);
    const isRedrawn = this.#hasChanged(
      shape,
      game.end,
      game.result,
      marked.map(({ at, mark }) => [at, mark]),
      hasTip,
    );
    if (isRedrawn) {
      this.#marks = new Map(marked.map(({ at, mark }) => [at, mark]));
      this.#buttons.clear();
      fill(
        this.element,
        ...this.#rows(),
        tree.nodes.size === 1 && !game.result && div("whole quiet", "No moves yet."),
        hasTip && div("whole quiet tip", TIP),
        game.result && div("whole outcome", endingWords(game.result)),
        ...tree.end.children.map((child) => this.#variation(child)),
      );
    }
    if (!this.#hasMoved(node.key) && !isRedrawn) return;
    this.element.querySelector(".current")?.classList.remove("current");
    this.#buttons.get(node.key)?.classList.add("current");
    this.#reveal();
  }

  #rows() {
    const { tree } = this.#session;
    /** @type {Child[]} */
    const cells = [tree.root.comment && div("whole comment", tree.root.comment)];
    let isRowOpen = false;
    for (const node of tree.main.slice(1)) {
      const { turn, number } = readFen(tree.main[node.ply - 1].fen);
      if (!isRowOpen) cells.push(div("number", `${number}`), turn === "white" && div("gap", "…"));
      const notes = [
        ...(node.comment ? [div("whole comment", node.comment)] : []),
        ...this.#alternatives(node).map((other) => this.#variation(other)),
        ...node.unplayable.map((text) => div("whole variation quiet", `(${text})`)),
      ];
      cells.push(this.#button(node), ...notes);
      isRowOpen = turn === "black" && !notes.length;
    }
    return cells;
  }

  /** @param {Node} node */
  #alternatives(node) {
    return node.parent && this.#session.tree.next(node.parent) === node ? node.parent.children.slice(1) : [];
  }

  /** @param {Node} first */
  #variation(first) {
    /** @type {Child[]} */
    const parts = [];
    let needsNumber = true;
    for (let node = first; node; node = node.children[0]) {
      const number = moveNumber(node.parent?.fen ?? "");
      const nested = this.#alternatives(node).map((other) => this.#variation(other));
      parts.push(this.#button(node, needsNumber || number.endsWith(".") ? number : ""));
      parts.push(node.comment && span("comment", node.comment), ...nested);
      parts.push(...node.unplayable.map((text) => span("quiet", `(${text})`)));
      needsNumber = nested.length > 0;
    }
    return div("whole variation", ...parts);
  }

  /** @param {Node} node */
  #button(node, number = "") {
    const mark = this.#marks.get(node.key);
    const control = button(
      `${node.played?.move}${mark ? GLYPHS[mark] : glyphsOf(node.marks)}`,
      () => this.#session.seek(node),
      {
        className: `move ${mark ?? ""} ${node.played?.ejected ? "ejects" : ""}`,
        tabIndex: -1,
      },
    );
    if (number) control.prepend(span("quiet", `${number} `));
    this.#buttons.set(node.key, control);
    return control;
  }
}
