// The Puzzles screen: it chooses a puzzle, shows the player's try at it, and keeps the record.

/** @import { Puzzle } from "../messages.js" */
/** @import { PuzzleRecord, Result } from "./record.js" */
import { isHost, lineSteps } from "../api.js";
import { Board } from "../board.js";
import { copy } from "../dialogs.js";
import { attempt, button, changeDetector, choice, div, fill, html, messageOf, say, span } from "../dom.js";
import { captures } from "../game/players.js";
import { SIDES, readFen } from "../geometry.js";
import { MoveInput } from "../input.js";
import { study } from "../navigation.js";
import { playMoveSound } from "../sounds.js";
import { counted, titled } from "../words.js";
import { Attempt } from "./attempt.js";
import { DAMAGED, linkedPuzzle, puzzleLink } from "./link.js";
import { loadRecord, nextPuzzle, recordResult } from "./record.js";

const SOURCES = { builtIn: "Built-in", own: "From my games" };
const VERDICTS = {
  solving: "",
  right: "That is the move. Go on.",
  wrong: "That is not the move. Try again.",
  solved: "Solved!",
  shown: "This is the solution.",
};

/** @returns {Promise<Puzzle[]>} */
async function builtInPuzzles() {
  const response = await fetch(new URL("./built-in.jsonl", import.meta.url));
  if (!response.ok) throw new Error(`The puzzles could not be loaded: status ${response.status}.`);
  return (await response.text()).match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
}

/** @param {Puzzle} puzzle */
function taskWords({ fen, kind, solution }) {
  const tasks = {
    win: `win in ${counted((solution.length + 1) / 2, "move")}`,
    marble: "win a marble",
    save: "save the game",
  };
  return `${titled(readFen(fen).turn)} to move and ${tasks[kind]}.`;
}

/** The puzzle as a game, with its solution if the player has seen that. @param {Attempt} attempt */
function apgnOf({ steps, isOver }) {
  const moves = isOver ? steps.map(({ played }) => played.move).join(" ") : "";
  return `[Event "Puzzle"]\n[FEN "${steps[0].fen}"]\n\n${moves} *`;
}

class PuzzleScreen {
  #board = new Board();
  #bars = [div("player top"), div("player")];
  #task = html("h1");
  #verdict = html("p", { className: "verdict", role: "status" });
  #moves = div("row tight solution");
  #actions = div("row tight actions");
  #standing = div("quiet standing");
  #problem = html("p", { className: "problem", role: "alert" });
  #changed = { board: changeDetector(), actions: changeDetector(), moves: changeDetector() };
  /** @type {Attempt | undefined} */
  #attempt;
  /** A guest of the server has none. @type {PuzzleRecord | undefined} */
  #record;
  #ratingBefore = 0;
  #builtIn;
  #source;
  #input;
  #leaving;

  /**
   * @param {Puzzle[]} builtIn
   * @param {boolean} isOwn
   * @param {AbortSignal} leaving
   */
  constructor(builtIn, isOwn, leaving) {
    this.#builtIn = builtIn;
    this.#leaving = leaving;
    this.#input = new MoveInput(this.#board, (move) => this.#attempt?.play(move), leaving);
    this.#source = choice("Puzzles", Object.entries(SOURCES), isOwn ? "own" : "builtIn", "choices halves");
    this.#source.element.onchange = () => attempt(() => this.next());
    leaving.addEventListener("abort", () => this.#attempt?.stop());
    const link = { className: "link" };
    const tools = div(
      "row",
      isHost() && button("Analyse", () => this.#attempt && study(apgnOf(this.#attempt)), link),
      button("Copy link", () => copy(location.href, "Link"), link),
    );
    const words = div("stack grow", this.#task, this.#verdict, this.#moves, this.#problem);
    this.element = div(
      "screen puzzles",
      this.#bars[0],
      div("stage", this.#board.element),
      this.#bars[1],
      html(
        "aside",
        { className: "card" },
        words,
        this.#actions,
        this.#source.element,
        div("title", this.#standing, tools),
      ),
    );
  }

  /** A record that cannot be read is reported, and the puzzles can still be played. @param {() => Promise<PuzzleRecord>} get */
  async takeRecord(get) {
    if (!isHost()) return;
    await get().then(
      (record) => ([this.#record, this.#problem.textContent] = [record, ""]),
      (error) => say(this.#problem, messageOf(error)),
    );
    this.#show();
  }

  async next() {
    const own = this.#record?.own ?? [];
    const puzzles = this.#source.value === "own" && own.length ? own : this.#builtIn;
    const last = this.#attempt?.puzzle;
    // With no record, the puzzles come in the order of their file.
    const following = puzzles[(puzzles.findIndex(({ fen }) => fen === last?.fen) + 1) % puzzles.length];
    const puzzle = (this.#record && nextPuzzle(puzzles, this.#record, last)) ?? following;
    await this.open(puzzle);
  }

  /** @param {Puzzle} puzzle */
  async open(puzzle) {
    const steps = await lineSteps(puzzle.fen, [...puzzle.solution, ...puzzle.continuation]);
    if (this.#leaving.aborted) return;
    const onResult = (/** @type {Result} */ result) => this.takeRecord(() => recordResult(puzzle, result));
    this.#attempt?.stop();
    this.#attempt = new Attempt(puzzle, steps, { onChange: () => this.#show(), onResult });
    this.#ratingBefore = this.#record?.rating ?? 0;
    this.#source.value = this.#record?.own.some(({ fen }) => fen === puzzle.fen) ? "own" : "builtIn";
    this.#board.orient(readFen(steps[0].fen).turn === "white");
    // The address is always this puzzle's link, so a reload stays with it.
    history.replaceState(null, "", puzzleLink(puzzle));
    this.#show();
  }

  #show() {
    const current = this.#attempt;
    if (!current) return;
    const { puzzle, stage, steps, ply, isOver, legal } = current;
    this.#showBoard(current);
    say(this.#task, taskWords({ ...puzzle, fen: steps[0].fen }));
    say(this.#verdict, `${VERDICTS[stage]}${isOver ? ` This puzzle is rated ${puzzle.rating}.` : ""}`);
    this.#verdict.dataset.stage = stage;
    if (this.#changed.moves(puzzle, isOver)) {
      const names = isOver ? ["Start", ...steps.map(({ played }) => played.move)] : [];
      fill(this.#moves, ...names.map((name, nth) => button(name, () => current.seek(nth), { className: "move" })));
    }
    [...this.#moves.children].forEach((control, nth) => control.classList.toggle("current", nth === ply));
    const canHint = legal.length > 0 && current.hints < 2;
    if (this.#changed.actions(isOver, canHint))
      fill(
        this.#actions,
        !isOver && button("Hint", () => this.#attempt?.hint(), { disabled: !canHint }),
        !isOver && button("Show the solution", () => this.#attempt?.showSolution()),
        button(isOver ? "Next puzzle" : "Skip", () => this.#skip(), { className: isOver ? "primary" : "" }),
      );
    this.#showStanding();
  }

  /** A puzzle that is skipped is noted, so that it does not come again at once. It does not change the rating. */
  async #skip() {
    const current = this.#attempt;
    if (current && !current.result) await this.takeRecord(() => recordResult(current.puzzle, "skipped"));
    await this.next();
  }

  /** @param {Attempt} current */
  #showBoard({ shown: { fen, last, before }, legal, hints, steps, ply, wrong }) {
    const board = this.#board;
    if (this.#changed.board(fen, last?.move, board.flipped)) {
      const isStep = before !== undefined && board.element.dataset.fen === before;
      board.show(fen, last, isStep);
      if (isStep && last) playMoveSound(last);
      const { scores, turn } = readFen(fen);
      this.#bars.forEach((bar, nth) => {
        const index = board.flipped ? nth : 1 - nth;
        const side = SIDES[index];
        bar.classList.toggle("to-move", side === turn);
        fill(
          bar,
          html("i", { className: `dot large ${side}` }),
          span("name", titled(side)),
          captures(side, scores[index]),
        );
      });
    }
    this.#input.offer(legal, false);
    board.advise(hints && !wrong ? [[steps[ply].played, hints > 1 ? "advice" : "marbles"]] : []);
  }

  #showStanding() {
    const record = this.#record;
    this.#source.element.hidden = !record?.own.length;
    if (!record) return;
    const results = Object.values(record.results);
    const change = record.rating - this.#ratingBefore;
    const moved = change ? ` (${change > 0 ? "+" : "−"}${Math.abs(change)})` : "";
    const solved = results.filter((result) => result === "solved").length;
    say(this.#standing, `Your rating: ${record.rating}${moved} · ${solved} of ${results.length} solved`);
  }
}

/**
 * @param {URLSearchParams} address
 * @param {AbortSignal} leaving
 */
export async function puzzleScreen(address, leaving) {
  const linked = address.has("puzzle") ? linkedPuzzle(address) : undefined;
  const screen = new PuzzleScreen(await builtInPuzzles(), address.get("puzzles") === "own", leaving);
  await screen.takeRecord(loadRecord);
  if (linked) await screen.open(linked).catch((error) => Promise.reject(new Error(`${DAMAGED} (${messageOf(error)})`)));
  else await screen.next();
  document.title = "Sumito: puzzles";
  return screen.element;
}
