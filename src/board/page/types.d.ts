// What the server sends.

export type Side = "black" | "white";
export type Direction = "E" | "NE" | "NW" | "W" | "SW" | "SE";
export type Mode = "computer" | "hotseat" | "remote" | "engines" | "analysis";
export type Score = { cp?: number; mate?: number };
export type Ending = { winner: Side | null; reason: string };

export interface Move {
  move: string;
  marbles: string[];
  direction: Direction;
  kind: string;
  pushed: string[];
  ejected: string | null;
  fen: string;
  score?: Score;
}

export interface Situation {
  fen: string;
  turn: Side;
  legal: Move[];
  ending: Ending | null;
}

export interface Game {
  type: "game";
  role: "host" | "guest" | "watcher";
  mode: Mode;
  players: { name: string; mine: boolean; present: boolean }[];
  watchers: number;
  start: string;
  history: Move[];
  now: Situation;
  ending: Ending | null;
  clocks: number[] | null;
  clock_running: boolean;
  thinking: boolean;
  paused: boolean;
  can_redo: boolean;
  side_line: boolean;
  takeback: Side | null;
  help: boolean;
  chat: { side: Side; text: string }[];
  colors: string[] | null;
  trouble: string | null;
  invitation: string | null;
  outside_origin: string | null;
}

export type Line = { type: "line"; id: number; rank: number; depth: number; score: Score; pv: string[] };

export type Answer =
  | Line
  | { type: "scores"; id: number; moves: Move[] }
  | { type: "point"; id: number; ply: number; score: Score | null }
  | { type: "hint"; id: number; move: string };

export type Message =
  | Game
  | Answer
  | { type: "position"; situation: Situation }
  | { type: "error"; message: string }
  | { type: "refused"; message: string };

export type Send = (message: { type: string; [field: string]: unknown }) => void;

export interface SavedGame {
  id: string;
  token: string;
  mode: Mode;
  names: string[];
  plies: number;
  fen: string;
  ending: Ending | null;
  updated: number;
  damaged?: string;
  file?: string;
}

export type Layout = { name: string; fen: string };
export type ReadEntry = { apgn: string; names: string[]; plies: number; fen: string; error?: string };
