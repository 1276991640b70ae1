// The screen of one game.

/** @import { Game, Message, Move, Situation } from "./types.js" */
import { Analysis } from "./analysis.js";
import { connect, isHost, startGame } from "./api.js";
import { Board } from "./board.js";
import { Chat } from "./chat.js";
import { button, copy, div, fill, html, toast } from "./dom.js";
import { Enumerator } from "./enumerator.js";
import { exported, openExport } from "./files.js";
import { SIDES, readFen } from "./geometry.js";
import { MoveInput } from "./input.js";
import { PlayerBar } from "./players.js";
import { applyLook, openPreferences } from "./preferences.js";
import { endingWords, titled } from "./words.js";

/** @typedef {"Moves" | "Analysis" | "Legal moves" | "Chat"} Tab */

export class GameScreen {
  element = div("screen");
  /** @type {Game | undefined} */
  #game;
  #receivedAt = 0;
  #isConnected = false;
  /** How many plies of the game are on show. */
  #ply = 0;
  /** What the rules say of an earlier position. @type {Situation | undefined} */
  #earlier;
  /** @type {Tab} */
  #tab = "Moves";
  #board = new Board();
  #input = new MoveInput(this.#board, (move) => this.#play(move));
  #enumerator = new Enumerator(
    () => this.#showAdvice(),
    (move) => this.#play(move),
  );
  #status = html("div", { className: "status", role: "status" });
  #prompt = div("prompt");
  #moveList = div("move-list");
  #tabs = html("div", { className: "tabs", role: "tablist" });
  #panel = html("div", { className: "panel", role: "tabpanel" });
  #actions = {
    undo: button("Undo", () => this.#send({ type: "undo" })),
    redo: button("Redo", () => this.#send({ type: "redo" })),
    hint: button("Hint", () => this.#askForHint()),
    moveNow: button("Move now", () => this.#send({ type: "move_now" })),
    pause: button("Pause", () => this.#send({ type: "pause", paused: !this.#game?.paused })),
    mainLine: button("Back to the game", () => this.#send({ type: "main_line" })),
    resign: button("Resign", () => confirm("Resign this game?") && this.#send({ type: "resign" })),
  };
  #id;
  #send;
  #analysis;
  #chat;
  #bars;

  /**
   * @param {string} id
   * @param {string | null} token
   * @param {AbortSignal} leaving
   */
  constructor(id, token, leaving) {
    this.#id = id;
    const onLost = () => {
      this.#isConnected = false;
      this.#analysis.forget();
      this.#draw();
    };
    this.#send = connect({ game: id, token }, (message) => this.#receive(message), onLost, leaving);
    this.#analysis = new Analysis(this.#send, (ply) => this.#seek(ply));
    this.#chat = new Chat(id, this.#send);
    this.#bars = [new PlayerBar(leaving), new PlayerBar(leaving)];
    addEventListener("keydown", (event) => this.#stepByKey(event), { signal: leaving });
    fill(this.element, html("p", { className: "card" }, "Connecting…"));
  }

  #layOut() {
    const steps = {
      "|◀": ["First position", -Infinity],
      "◀": ["Previous position", -1],
      "▶": ["Next position", 1],
      "▶|": ["Latest position", Infinity],
    };
    const stepping = Object.entries(steps).map(([sign, [label, by]]) =>
      button(`${sign}\ufe0e`, () => this.#seek(this.#ply + Number(by)), {
        ariaLabel: String(label),
        className: "grow",
      }),
    );
    const link = { className: "link" };
    const position = () => new URLSearchParams({ fen: this.#fens()[this.#ply] });
    const tools = div(
      "row tools",
      button("Flip", () => this.#flip(!this.#board.flipped), link),
      button("Appearance", openPreferences, link),
      button("Save…", () => openExport(this.#id, this.#ply), link),
      button("Copy FEN", () => copy(this.#fens()[this.#ply], "FEN"), link),
      isHost() && button("Edit", () => (location.hash = `#editor&${position()}`), link),
      isHost() && button("Play from here", () => (location.hash = `#${position()}`), link),
    );
    fill(
      this.element,
      div("table", this.#bars[0].element, this.#board.element, this.#bars[1].element),
      html(
        "aside",
        {},
        div(
          "card stack",
          this.#status,
          this.#prompt,
          this.#analysis.bar,
          div("row tight actions", ...Object.values(this.#actions)),
          div("row tight", ...stepping),
        ),
        div("card stack", this.#tabs, this.#panel),
        tools,
      ),
    );
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "refused") {
      this.#game = undefined;
      fill(this.element, html("p", { className: "card problem", role: "alert" }, message.message));
    } else if (message.type === "error") {
      toast(message.message);
    } else if (message.type === "game") {
      this.#update(message);
    } else if (message.type === "position") {
      this.#earlier = message.situation;
      this.#showChoices();
    } else {
      this.#analysis.receive(message);
      if (message.type === "scores" || message.type === "hint") this.#showChoices();
    }
  }

  /** @param {Game} game */
  #update(game) {
    const before = this.#game;
    [this.#game, this.#receivedAt, this.#isConnected] = [game, performance.now(), true];
    if (!before) {
      this.#tab = game.mode === "remote" ? "Chat" : game.mode === "analysis" ? "Analysis" : "Moves";
      this.#board.orient(game.players[1].mine && !game.players[0].mine);
      applyLook(game.colors);
      this.#layOut();
    }
    // Somebody who is looking back while the computer plays itself is left there.
    const isLookingBack = before && this.#ply < before.history.length && !game.players.some(({ mine }) => mine);
    if (game.now.fen !== before?.now.fen) this.#seek(isLookingBack ? this.#ply : Infinity, Boolean(before));
    else this.#draw();
  }

  #fens() {
    return this.#game ? [this.#game.start, ...this.#game.history.map(({ fen }) => fen)] : [];
  }

  /** @param {number} wanted */
  #seek(wanted, mayAnimate = true) {
    const [fens, history] = [this.#fens(), this.#game?.history ?? []];
    const ply = Math.max(0, Math.min(wanted, history.length));
    this.#board.show(fens[ply], history[ply - 1], mayAnimate && this.#board.element.dataset.fen === fens[ply - 1]);
    this.#ply = ply;
    if (ply < history.length)
      setTimeout(() => this.#ply === ply && ply < this.#fens().length && this.#send({ type: "view", ply }), 40);
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #stepByKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTaken =
      event.defaultPrevented ||
      event.altKey ||
      (event.target instanceof Element && event.target.closest("input, textarea, select, dialog"));
    if (by && this.#game && !isTaken) this.#seek(this.#ply + by);
  }

  /** @param {boolean} flipped */
  #flip(flipped) {
    this.#board.orient(flipped);
    this.#seek(this.#ply, false);
  }

  /** @param {Move} move */
  #play({ move }) {
    if (this.#game?.history[this.#ply]?.move === move) this.#seek(this.#ply + 1);
    else this.#send({ type: "move", ply: this.#ply, move });
  }

  #askForHint() {
    this.#analysis.askForHint();
    this.#showAdvice();
  }

  /** The legal moves of the position on show, once they are known. */
  #legal() {
    const fen = this.#fens()[this.#ply];
    return [this.#game?.now, this.#earlier].find((situation) => situation?.fen === fen)?.legal ?? [];
  }

  #canMove() {
    const game = this.#game;
    if (!game || !this.#isConnected) return false;
    const isMine = game.players[SIDES.indexOf(game.now.turn)].mine;
    return isMine && (game.mode === "analysis" || (!game.ending && this.#ply === game.history.length));
  }

  #draw() {
    const game = this.#game;
    if (!game) return;
    const fens = this.#fens();
    const [top, bottom] = this.#board.flipped ? SIDES : [...SIDES].reverse();
    this.#bars[0].show(game, this.#receivedAt, top, fens[this.#ply]);
    this.#bars[1].show(game, this.#receivedAt, bottom, fens[this.#ply]);
    this.#showStatus(game);
    this.#showActions(game);
    this.#showPanel(game);
    const wantsEngine = game.mode === "analysis" || this.#tab === "Analysis" || this.#tab === "Legal moves";
    if (this.#isConnected) this.#analysis.follow(fens, this.#ply, game.help && wantsEngine);
    this.#showChoices();
  }

  #showChoices() {
    const fen = this.#fens()[this.#ply];
    this.#input.offer(this.#canMove() ? this.#legal() : []);
    this.#enumerator.show(fen, readFen(fen).turn, this.#analysis.scoredMoves ?? this.#legal(), this.#canMove());
    this.#showAdvice();
  }

  #showAdvice() {
    const hinted = this.#legal().find(({ move }) => move === this.#analysis.hint);
    this.#board.advise(this.#tab === "Legal moves" ? this.#enumerator.current : hinted);
  }

  /** @param {Game} game */
  #statusWords(game) {
    const turn = titled(readFen(this.#fens()[this.#ply]).turn);
    if (!this.#isConnected) return "The connection is lost. Trying again…";
    if (game.trouble) return `${game.trouble} “Move now” tries again.`;
    if (this.#ply < game.history.length) return `Ply ${this.#ply} of ${game.history.length}. ${turn} to move.`;
    if (game.ending) return endingWords(game.ending);
    if (game.paused) return "Paused.";
    if (game.thinking) return `${turn} is thinking…`;
    return this.#canMove() && !game.players.every(({ mine }) => mine) ? `Your move, as ${turn}.` : `${turn} to move.`;
  }

  /** @param {Game} game */
  #showStatus(game) {
    const words = this.#statusWords(game);
    if (this.#status.textContent !== words) this.#status.textContent = words;
    this.#status.classList.toggle("over", Boolean(game.ending));
    const asker = game.takeback && game.players[SIDES.indexOf(game.takeback)];
    const answer = (/** @type {boolean} */ accept) => () => this.#send({ type: "answer_takeback", accept });
    const analyse = async () => startGame({ mode: "analysis", start: await exported(this.#id, { format: "apgn" }) });
    const isNew = game.history.length < 2 && this.#canMove() && game.mode !== "analysis";
    fill(
      this.#prompt,
      isNew && div("quiet", "Tap up to three marbles in a line and then an arrow, or drag."),
      asker &&
        div(
          "notice row",
          `${asker.name} asks to take a move back.`,
          ...(asker.mine || game.role === "watcher"
            ? []
            : [button("Allow", answer(true)), button("Refuse", answer(false))]),
        ),
      game.ending &&
        game.mode !== "analysis" &&
        isHost() &&
        div(
          "row tight",
          button("New game", () => (location.hash = "#"), { className: "primary" }),
          button("Explore this game", analyse),
        ),
    );
  }

  /** @param {Game} game */
  #showActions(game) {
    const { mode, ending } = game;
    const isSeated = game.role !== "watcher";
    const hasComputer = mode === "computer" || mode === "engines";
    /** Whether each is shown, and whether it can be pressed. @type {Record<string, unknown[]>} */
    const states = {
      undo: [isSeated, (game.history.length || ending) && !game.takeback],
      redo: [isSeated && mode !== "remote", game.can_redo],
      hint: [isSeated && (mode === "computer" || mode === "analysis"), this.#canMove()],
      moveNow: [isSeated && hasComputer, game.thinking || game.trouble],
      pause: [isSeated && mode === "engines", !ending],
      mainLine: [isSeated && game.side_line, true],
      resign: [isSeated && mode !== "analysis" && mode !== "engines", !ending],
    };
    for (const [name, control] of Object.entries(this.#actions))
      [control.hidden, control.disabled] = [!states[name][0], !states[name][1] || !this.#isConnected];
    this.#actions.undo.textContent = mode === "remote" ? "Ask to take back" : "Undo";
    this.#actions.pause.textContent = game.paused ? "Resume" : "Pause";
  }

  /** @param {Game} game */
  #showPanel(game) {
    /** @type {Record<Tab, HTMLElement>} */
    const panels = {
      Moves: this.#moveList,
      Analysis: game.help
        ? this.#analysis.element
        : div(
            "quiet",
            "The engine’s help is off during a game between two people. It comes back when the game is over.",
          ),
      "Legal moves": this.#enumerator.element,
      Chat: this.#chat.element,
    };
    if (!this.#tabs.children.length) {
      const tabs = /** @type {Tab[]} */ (Object.keys(panels)).filter((tab) => tab !== "Chat" || game.mode === "remote");
      const choose = (/** @type {Tab} */ tab) => () => {
        this.#tab = tab;
        this.#draw();
      };
      fill(this.#tabs, ...tabs.map((tab) => button(tab, choose(tab), { role: "tab" })));
    }
    for (const tab of this.#tabs.children) tab.ariaSelected = String(tab.textContent === this.#tab);
    const wanted =
      this.#tab === "Analysis" && game.history.length ? [panels.Analysis, panels.Moves] : [panels[this.#tab]];
    if (wanted.length !== this.#panel.children.length || wanted[0] !== this.#panel.firstChild)
      fill(this.#panel, ...wanted);
    this.#chat.show(game);
    this.#showMoveList(game);
  }

  /** @param {Game} game */
  #showMoveList({ start, history }) {
    const { turn, number } = readFen(start);
    const skipped = turn === "white" ? 1 : 0;
    const cells = history.flatMap(({ move, ejected }, nth) => {
      const label =
        (nth === 0 || (nth + skipped) % 2 === 0) && div("quiet", `${number + Math.floor((nth + skipped) / 2)}.`);
      const className = `${nth + 1 === this.#ply ? "current" : ""} ${ejected ? "ejects" : ""}`;
      return [
        label,
        nth === 0 && skipped > 0 && div("", "…"),
        button(move, () => this.#seek(nth + 1), { className, tabIndex: -1 }),
      ];
    });
    const list = fill(this.#moveList, ...(history.length ? cells : [div("quiet whole", "No moves yet.")]));
    const current = list.querySelector(".current");
    if (current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }
}
