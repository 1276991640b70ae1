// Finding one's way in the tree of moves that the server sends.

/** @import { GameView, NodeView } from "../messages.js" */
import { moveNumber } from "../words.js";

/** @typedef {Omit<NodeView, "parent"> & { fen: string, ply: number, parent?: Node, children: Node[] }} Node */

export class Tree {
  /** @type {Map<number, Node>} */
  nodes = new Map();
  /** The game itself, from its start to its end. Moves that were tried after the end are a variation. @type {Node[]} */
  main = [];

  /** @param {GameView} game */
  constructor({ tree, start, end }) {
    for (const view of tree) {
      const parent = this.nodes.get(view.parent ?? NaN);
      const node = { ...view, parent, fen: view.played?.fen ?? start, ply: parent ? parent.ply + 1 : 0, children: [] };
      parent?.children.push(node);
      this.nodes.set(node.key, node);
    }
    for (let node = this.nodes.get(end); node; node = node.parent) this.main[node.ply] = node;
    this.root = this.main[0];
    this.end = this.main[this.main.length - 1];
  }

  /** @param {Node} node */
  isMain(node) {
    return this.main[node.ply] === node;
  }

  /**
   * @param {Node} node
   * @returns {Node | undefined}
   */
  next(node) {
    return node === this.end ? undefined : node.children[0];
  }

  /**
   * The last position of a node's line.
   * @param {Node} node
   */
  last(node) {
    for (let next = this.next(node); next; next = this.next(node)) node = next;
    return node;
  }

  /**
   * The first move of the variation that a node is in.
   * @param {Node} node
   */
  branch(node) {
    while (node.parent && this.next(node.parent) === node) node = node.parent;
    return node;
  }

  /**
   * Where moves lead from a node, as far as the tree has them.
   * @param {Node} node
   * @param {string[]} moves
   */
  follow(node, moves) {
    for (const move of moves) {
      const child = node.children.find(({ played }) => played?.move === move);
      if (!child) break;
      node = child;
    }
    return node;
  }

  /**
   * A node of an earlier tree or, if it has been deleted, the nearest that came before it.
   * @param {Node | undefined} node
   */
  survivor(node) {
    while (node && !this.nodes.has(node.key)) node = node.parent;
    return this.nodes.get(node?.key ?? NaN) ?? this.end;
  }
}

/**
 * A node's move, with its number.
 * @param {Node} node
 */
export function numbered({ parent, played }) {
  return parent ? `${moveNumber(parent.fen)} ${played?.move}` : "The start";
}
