// The tabs beside the board, and what each shows and draws.

/** @import { Drawing } from "../board.js" */
/** @import { Reply } from "../messages.js" */
/** @import { Origin } from "../navigation.js" */
/** @import { Session } from "./session.js" */
import { button, div, fill, html } from "../dom.js";
import { recall } from "../storage.js";
import { Analyser } from "./analyser.js";
import { Chat } from "./chat.js";
import { Details } from "./details.js";
import { Editing } from "./editing.js";
import { Graph } from "./graph.js";
import { LegalMoves } from "./legal-moves.js";
import { Lines } from "./lines.js";
import { MoveList } from "./move-list.js";
import { Openings } from "./openings.js";
import { PuzzleMaker } from "./puzzle-maker.js";
import { Retry } from "./retry.js";
import { Review } from "./review.js";

export class Panels {
  #panel = html("div", { className: "panel", role: "tabpanel" });
  #noHelp = div(
    "quiet",
    "The engine’s help is off during a game between two people. It comes back when the game is over.",
  );
  #session;
  #tab;
  #tabs;
  #parts;

  /**
   * @param {Session} session
   * @param {Origin | undefined} origin
   */
  constructor(session, origin) {
    this.#session = session;
    this.analyser = new Analyser(session);
    const retry = new Retry(session);
    const parts = (this.#parts = {
      retry,
      review: new Review(session, retry),
      lines: new Lines(session, this.analyser),
      graph: new Graph(session, this.analyser),
      legal: new LegalMoves(session, this.analyser),
      openings: new Openings(session, origin?.file),
      puzzles: new PuzzleMaker(session),
      chat: new Chat(session),
      details: new Details(session),
      list: new MoveList(session),
      editing: new Editing(session),
    });
    const { mode } = session.game;
    const names = ["Moves", "Analysis", "Review", "Legal moves", "Openings", ...(mode === "remote" ? ["Chat"] : [])];
    const first = mode === "remote" ? "Chat" : mode === "analysis" ? "Analysis" : "Moves";
    this.#tab = names.find((name) => name === session.bookmark.tab) ?? first;
    this.#tabs = names.map((name) => button(name, () => this.choose(name), { role: "tab", value: name }));
    const moves = div("moves", parts.details.element, parts.list.element, parts.editing.element);
    this.tabList = html("div", { className: "tabs", role: "tablist" }, ...this.#tabs);
    this.element = div("panels", this.#panel, moves);
  }

  get unread() {
    return this.#parts.chat.unread;
  }

  /** The moves to draw on the board. @returns {Drawing[]} */
  get drawings() {
    const { shown, position } = this.#session;
    const { hint, lines, task, threat } = this.analyser;
    const { retry, legal } = this.#parts;
    if (!shown.isOfNode) return [];
    if (retry.node?.played) return [[retry.node.played, "fault"]];
    if (this.#tab === "Legal moves") return [[legal.current, "advice"]];
    return [
      [task === "threat" ? threat?.moves[0] : undefined, "fault"],
      [position?.legal.find(({ move }) => move === hint) ?? (task && lines[0]?.moves[0]), "advice"],
    ];
  }

  /** @param {string} tab */
  choose(tab) {
    if (this.#session.quiz) this.#parts.retry.end();
    this.#tab = tab;
    this.#session.remember({ tab });
    this.#session.onChange();
  }

  /** @param {Reply} reply */
  receive(reply) {
    const { hint } = this.analyser;
    this.analyser.receive(reply);
    for (const part of [this.#parts.retry, this.#parts.openings, this.#parts.puzzles]) part.receive(reply);
    if (reply.type === "hint" && this.analyser.hint !== hint) this.#parts.legal.choose(this.analyser.hint);
  }

  /** @returns {Analyser["task"]} */
  #task() {
    const { game, quiz } = this.#session;
    if (!game.help || quiz || document.hidden || recall("engine", "on") === "off") return undefined;
    if (this.#tab === "Legal moves") return "moves";
    const isWanted = this.#tab === "Analysis" || (game.mode === "analysis" && this.#tab !== "Review");
    if (!isWanted) return undefined;
    return recall("threat", "off") === "on" ? "threat" : "lines";
  }

  /** @returns {{ element: HTMLElement, show?: () => void }[]} */
  #wanted() {
    const { retry, review, lines, graph, legal, chat, openings, puzzles } = this.#parts;
    const { game, quiz } = this.#session;
    if (this.#tab === "Legal moves") return [legal];
    if (this.#tab === "Chat") return [{ element: chat.element }];
    if (this.#tab === "Moves") return [];
    if (!game.help) return [{ element: this.#noHelp }];
    if (this.#tab === "Openings") return [openings];
    return this.#tab === "Analysis" ? [lines, graph] : quiz ? [retry] : [graph, review, puzzles];
  }

  show() {
    const { retry, chat, details, list, editing } = this.#parts;
    retry.check();
    this.analyser.follow(this.#task());
    const wanted = this.#wanted();
    const elements = wanted.map(({ element }) => element);
    if (
      elements.length !== this.#panel.children.length ||
      elements.some((element, nth) => element !== this.#panel.children[nth])
    )
      fill(this.#panel, ...elements);
    this.element.dataset.tab = this.#tab;
    for (const part of [...wanted, details, editing, list]) part.show?.();
    chat.show(this.#tab === "Chat");
    for (const tab of this.#tabs) {
      tab.ariaSelected = String(tab.value === this.#tab);
      if (tab.value === "Chat") tab.dataset.unread = String(chat.unread);
    }
  }
}
