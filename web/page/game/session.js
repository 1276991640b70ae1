// One visit to a game: the game as the server last told it, and the place in it that is on show.

/** @import { Action, GameView, MoveDescription as Move, PositionView } from "../messages.js" */
/** @import { Connection } from "../socket.js" */
/** @import { Bookmark } from "../storage.js" */
/** @import { Node } from "./tree.js" */
import { attempt } from "../dom.js";
import { SIDES, readFen } from "../geometry.js";
import { bookmark, bookmarkOf } from "../storage.js";
import { Outbox } from "./outbox.js";
import { Tree } from "./tree.js";

/** Waiting a moment spares the server a question for each step of a held key. */
export const SETTLE_MILLISECONDS = 50;

let lastId = 0;

/** Numbers a question to the engine. */
export const newId = () => ++lastId;

export class Session {
  isConnected = true;
  /** When the game's clocks were read, and when the connection was lost. */
  times = { read: performance.now(), lost: 0 };
  /** Moves that are shown from the node, and are not in the game. @type {{ moves: Move[], count: number, isPinned: boolean, source?: string } | undefined} */
  preview;
  /** A move that is on its way to the server. @type {{ from: number, move: Move } | undefined} */
  pending;
  /** While a mistake is tried again, this takes the player's moves. @type {((move: Move) => void) | undefined} */
  quiz;
  /** The legal moves and the ending of one node. @type {{ key: number, position: PositionView } | undefined} */
  #described;

  /**
   * @param {string} id
   * @param {Connection} link
   * @param {GameView} game
   * @param {() => void} onChange
   */
  constructor(id, link, game, onChange) {
    this.id = id;
    this.link = link;
    this.game = game;
    this.onChange = onChange;
    this.tree = new Tree(game);
    this.node = this.tree.nodes.get(this.bookmark.at ?? NaN) ?? this.tree.end;
    if (!this.isStudy) this.node = this.tree.end;
    this.#askForMoves();
    this.outbox = new Outbox(this);
  }

  get bookmark() {
    return bookmarkOf(`${this.id} ${this.game.role}`);
  }

  /** @param {Bookmark} changes */
  remember(changes) {
    bookmark(`${this.id} ${this.game.role}`, changes);
  }

  /** Whether moves make variations, and leave the game as it is. */
  get isStudy() {
    return this.game.mode === "analysis" || this.game.result !== null;
  }

  get canEdit() {
    return this.isStudy && this.game.role !== "watcher";
  }

  /** The one side that this browser plays, if it does not play both or neither. */
  get ownSide() {
    const own = SIDES.filter((_, nth) => this.game.players[nth].mine);
    return own.length === 1 ? own[0] : undefined;
  }

  /** The position on the board, and the move that led to it. */
  get shown() {
    const sent = this.pending?.from === this.node.key ? this.pending.move : undefined;
    const line = [this.node.played, ...(sent ? [sent] : (this.preview?.moves.slice(0, this.preview.count) ?? []))];
    const last = line[line.length - 1];
    const before = line.length > 1 ? (line[line.length - 2]?.fen ?? this.node.fen) : this.node.parent?.fen;
    return { fen: last?.fen ?? this.node.fen, last, before, isOfNode: line.length === 1 };
  }

  /** @returns {PositionView | undefined} */
  get position() {
    if (this.node.key === this.game.end) return this.game.now;
    return this.#described?.key === this.node.key ? this.#described.position : undefined;
  }

  get canMove() {
    if (!this.isConnected || !this.shown.isOfNode || this.pending) return false;
    if (this.isStudy) return this.canEdit || Boolean(this.quiz);
    return this.node === this.tree.end && this.game.players[SIDES.indexOf(readFen(this.node.fen).turn)].mine;
  }

  /** @param {GameView} game */
  update(game) {
    const [old, wasConnected, wasStudy] = [this.tree, this.isConnected, this.isStudy];
    [this.game, this.tree, this.isConnected, this.times.read] = [game, new Tree(game), true, performance.now()];
    if (!wasConnected) this.outbox.resend();
    // A player is brought back to the game when it goes on or ends. Anybody else who is looking back is left there.
    const isPlayer = game.mode !== "analysis" && game.players.some(({ mine }) => mine);
    const follows =
      (this.tree.end.key !== old.end.key || this.isStudy !== wasStudy) && (this.node === old.end || isPlayer);
    const node = follows ? this.tree.end : this.tree.survivor(this.node);
    if (node.key !== this.node.key) return this.seek(node);
    this.node = node;
    if (!wasConnected || !this.position) this.#askForMoves();
    this.onChange();
  }

  lose() {
    if (this.isConnected) [this.isConnected, this.times.lost] = [false, performance.now()];
    this.onChange();
  }

  /**
   * @param {number} key
   * @param {PositionView} position
   */
  describe(key, position) {
    this.#described = { key, position };
    this.onChange();
  }

  /**
   * @param {Node | undefined} node
   * @param {Session["preview"]} [preview] A line to show from it.
   */
  seek(node, preview) {
    if (!node) return;
    [this.node, this.preview] = [this.tree.survivor(node), preview];
    const at = this.node === this.tree.end ? undefined : this.node.key;
    if (at !== this.bookmark.at) this.remember({ at });
    this.#askForMoves();
    this.onChange();
  }

  /** @param {1 | -1} by */
  step(by) {
    const { preview } = this;
    if (!preview?.isPinned) return this.seek(by > 0 ? this.tree.next(this.node) : this.node.parent);
    const count = Math.min(preview.count + by, preview.moves.length);
    this.seek(this.node, count ? { ...preview, count } : undefined);
  }

  /**
   * Shows the first `count` moves of a line, or with 0 the node again.
   * @param {Move[]} moves
   * @param {number} count
   */
  showLine(moves, count, isPinned = true) {
    this.preview = count ? { moves, count, isPinned } : undefined;
    this.onChange();
  }

  /**
   * Sends an action. The promise is settled when it has been confirmed or refused.
   * @param {Action} action
   */
  act(action) {
    const answered = this.outbox.add(action);
    this.onChange();
    return answered;
  }

  /** @param {Move} move */
  play(move) {
    if (this.quiz) return this.quiz(move);
    if (this.isStudy) return this.explore([move]);
    return this.#deliver(move, { type: "move", at: this.node.key, move: move.move });
  }

  /**
   * Goes along moves from the node, and adds those that the tree lacks.
   * @param {Move[]} line
   */
  async explore(line) {
    const [from, moves] = [this.node, line.map(({ move }) => move)];
    if (this.tree.follow(from, moves).ply < from.ply + moves.length)
      await this.#deliver(line[line.length - 1], { type: "explore", at: from.key, moves }, false);
    if (this.node.key === from.key) this.seek(this.tree.follow(this.node, moves));
    else this.onChange();
  }

  /**
   * Shows a move at once, until the server has answered.
   * @param {Move} move
   * @param {Action} action
   */
  async #deliver(move, action, redraws = true) {
    [this.pending, this.preview] = [{ from: this.node.key, move }, undefined];
    await attempt(() => this.act(action));
    this.pending = undefined;
    if (redraws) this.onChange();
  }

  #askForMoves() {
    const { key } = this.node;
    const isNeeded = () => this.node.key === key && !this.position;
    setTimeout(() => isNeeded() && this.link.send({ type: "view", at: key }), SETTLE_MILLISECONDS);
  }
}
