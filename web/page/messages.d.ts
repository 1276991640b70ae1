// Made from the types of src/board/game by `UPDATE_PAGE_TYPES=1 cargo test --lib page_types`.

export type Color = "black" | "white";

export type Mode = "computer" | "hotseat" | "remote" | "engines" | "analysis";

export type Role = "host" | "guest" | "watcher";

export type ClockSetting = { base: number, increment: number, };

export type Ending = { winner: Color | null, reason: string, };

export type OfferKind = "takeback" | "draw" | "rematch";

export type Offer = { kind: OfferKind, by: Color, 
/**
 * Counts the game's offers, so that a page can tell a new one from the one before.
 */
number: number, };

export type ChatMessage = { side: Color, text: string, 
/**
 * The `ref` of the request that sent it, so that a request which is sent again adds no second message.
 */
ref?: string, };

export type Mark = "inaccuracy" | "mistake" | "blunder";

export type ReportedScore = { "cp": number } | { "mate": number };

export type MoveDescription = { move: string, marbles: Array<string>, direction: string, kind: string, pushed: Array<string>, ejected: string | null, score?: ReportedScore, 
/**
 * The position after the move.
 */
fen: string, };

export type Focus = "lines" | "threat" | "moves";

export type Request = { "type": "ping" } | { "type": "view", at: number, } | { "type": "analyse", id: number, at: number, graph: Array<number>, focus: Focus, } | { "type": "stop_analysis" } | { "type": "hint", id: number, at: number, } | { "type": "judge", id: number, at: number, move: string, } | { "type": "book", id: number, fen: string, } | { "type": "find_puzzles", id: number, } | Action;

export type Action = { "type": "move", at: number, move: string, } | { "type": "undo" } | { "type": "redo" } | { "type": "resign" } | { "type": "move_now" } | { "type": "pause", paused: boolean, } | { "type": "offer", kind: OfferKind, } | { "type": "answer", kind: OfferKind, accept: boolean, } | { "type": "withdraw" } | { "type": "chat", text: string, } | { "type": "name", name: string, } | { "type": "explore", at: number, moves: Array<string>, } | { "type": "promote", at: number, } | { "type": "delete", at: number, } | { "type": "comment", at: number, text: string, } | { "type": "review" } | { "type": "keep" };

export type Reply = { "type": "game" } & GameView | { "type": "position", at: number, position: PositionView, } | { "type": "scores", id: number, moves: Array<MoveDescription>, } | { "type": "line" } & LineView | { "type": "threat" } & LineView | { "type": "puzzle", id: number, puzzle: Puzzle | null, positions_left: number, } | { "type": "point", id: number, at: number, chances: number, } | { "type": "hint", id: number, move: string, } | { "type": "judgement", id: number, mark: Mark | null, } | { "type": "queued", id: number, message: string, } | { "type": "pong" } | { "type": "done", ref: string, } | { "type": "error", message: string, id?: number, ref?: string, } | { "type": "refused", message: string, };

export type GameView = { role: Role, mode: Mode, players: [Player, Player], watchers: number, tags: Array<[string, string]>, start: string, 
/**
 * Each node comes after its parent and its elder siblings. A first child continues its parent's line.
 */
tree: Array<NodeView>, 
/**
 * The game's last position, and how the game ended there.
 */
end: number, result: Ending | null, 
/**
 * For a file's game that has no result, what its `Termination` tag says.
 */
termination: string | null, 
/**
 * The position at `end`.
 */
now: PositionView, clock: ClockSetting | null, 
/**
 * Black's and White's milliseconds as this is sent.
 */
clocks: [number, number] | null, clock_running: boolean, 
/**
 * The side whose clock waits for its player to come back.
 */
awaited: Color | null, thinking: boolean, paused: boolean, can_undo: boolean, can_redo: boolean, offer: Offer | null, declined: Offer | null, 
/**
 * The rematch, in which the seats have the same tokens.
 */
next_game: string | null, 
/**
 * Whether the engine may give hints and scores.
 */
help: boolean, review: ReviewView | null, chat: Array<ChatMessage>, 
/**
 * The marbles' colours, if the game came from a file that has them.
 */
colors: [string, string] | null, 
/**
 * Why the computer cannot move.
 */
engine_error: string | null, 
/**
 * Whether the game is only being looked at, and is not listed until it is changed.
 */
draft: boolean, copy: boolean, 
/**
 * For the host only: the guest's token.
 */
invitation: string | null, 
/**
 * For the host only: the origin by which other machines can reach the server.
 */
outside_origin: string | null, };

export type Player = { name: string, mine: boolean, present: boolean, };

export type NodeView = { key: number, parent: number | null, played: MoveDescription | null, comment: string, marks: Array<string>, 
/**
 * Variations of a file that do not replay.
 */
unplayable: Array<string>, };

export type PositionView = { turn: Color, legal: Array<MoveDescription>, ending: Ending | null, };

export type LineView = { id: number, rank: number, depth: number | null, score: ReportedScore, chances: number, moves: Array<MoveDescription>, };

export type ReviewView = { running: boolean, error: string | null, 
/**
 * How many of `judged` are final.
 */
done: number, judged: Array<JudgedMove>, sides: [PlayerAccuracy, PlayerAccuracy], };

export type JudgedMove = { at: number, mover: Color, chances: number, mark: Mark | null, 
/**
 * For a move with a mark, the best line in its place.
 */
better: Array<MoveDescription>, };

export type PlayerAccuracy = { 
/**
 * From 0 to 100.
 */
accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number, };

export type LayoutView = { name: string, fen: string, };

export type NewGame = { mode: Mode, 
/**
 * A layout's name, a position, or a game in any format that is read.
 */
start: string, 
/**
 * The host's side. Without it, a coin is tossed.
 */
side?: Color | null, level?: number | null, 
/**
 * The computer's `UCI_Elo`, in place of a level.
 */
elo?: number | null, 
/**
 * The host's name, against the computer or a guest.
 */
name?: string | null, 
/**
 * Black's and White's names, when both play at one screen.
 */
names?: [string | null, string | null] | null, clock?: ClockSetting | null, 
/**
 * For the `Date` tag of a game that is played.
 */
date?: string | null, 
/**
 * Whether an analysis is stored only once it is changed.
 */
draft?: boolean | null, 
/**
 * Whether an analysis is a copy of another stored game.
 */
copy?: boolean | null, };

export type CreatedGame = { id: string, token: string, };

export type GameSummary = { id: string, token: string, mode: Mode, names: [string, string], plies: number, fen: string, ending: Ending | null, 
/**
 * Its `Event` tag, or nothing.
 */
event: string, updated: number, copy: boolean, } | { id: string, damaged: string, file: string, };

export type FileEntry = FileGame | { error: string, };

export type FileGame = { apgn: string, names: [string, string], plies: number, 
/**
 * The game's last position.
 */
fen: string, ending: Ending | null, event: string, date: string, warnings: Array<string>, };

export type OpenedFile = { id: string, games: Array<FileEntry>, };

export type Opening = { played: MoveDescription, games: number, black_wins: number, draws: number, white_wins: number, };

export type PuzzleKind = "win" | "marble" | "save";

export type Puzzle = { fen: string, solution: Array<string>, continuation: Array<string>, kind: PuzzleKind, rating: number, };

export type LineStep = { 
/**
 * The position before the move.
 */
fen: string, played: MoveDescription, legal: Array<MoveDescription>, };
