//! The messages that a page is sent.

use serde::Serialize;

use super::{
    refusal::Refusal,
    types::{ChatMessage, ClockSetting, Ending, Key, Mode, Offer, Role},
};
use crate::{
    analysis::review::Mark,
    protocol::{MoveDescription, PuzzleDescription, ReportedScore},
    rules::Color,
};

/// Scores are for the side to move. Chances are White's expected points, from 0 to 1.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Reply {
    Game(Box<GameView>),
    Position {
        at: Key,
        position: PositionView,
    },
    /// Every legal move, or every book move, with its score. The best is first.
    Scores {
        id: u64,
        moves: Vec<MoveDescription>,
    },
    Line(LineView),
    /// The foe's best line, if the side to move were to pass. Its score is for the foe.
    Threat(LineView),
    /// What has been found in one more position of the game.
    Puzzle {
        id: u64,
        puzzle: Option<PuzzleDescription>,
        positions_left: usize,
    },
    /// A point of the game's graph.
    Point {
        id: u64,
        at: Key,
        chances: f32,
    },
    Hint {
        id: u64,
        #[serde(rename = "move")]
        text: String,
    },
    Judgement {
        id: u64,
        mark: Option<Mark>,
    },
    /// The question waits for an engine.
    Queued {
        id: u64,
        message: String,
    },
    Pong,
    Done {
        #[serde(rename = "ref")]
        reference: String,
    },
    /// A request failed, and changed nothing.
    Error {
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        id: Option<u64>,
        #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        reference: Option<String>,
    },
    /// The connection is about to close.
    Refused {
        message: String,
    },
}

impl Reply {
    pub fn error(Refusal(message): Refusal, id: Option<u64>, reference: Option<String>) -> Reply {
        Reply::Error { message, id, reference }
    }
}

/// A game as one connection may see it.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct GameView {
    pub role: Role,
    pub mode: Mode,
    pub players: [Player; 2],
    pub watchers: usize,
    pub tags: Vec<(String, String)>,
    pub start: String,
    /// Each node comes after its parent and its elder siblings. A first child continues its parent's line.
    pub tree: Vec<NodeView>,
    /// The game's last position, and how the game ended there.
    pub end: Key,
    pub result: Option<Ending>,
    /// For a file's game that has no result, what its `Termination` tag says.
    pub termination: Option<String>,
    /// The position at `end`.
    pub now: PositionView,
    pub clock: Option<ClockSetting>,
    /// Black's and White's milliseconds as this is sent.
    pub clocks: Option<[u64; 2]>,
    pub clock_running: bool,
    /// The side whose clock waits for its player to come back.
    pub awaited: Option<Color>,
    pub thinking: bool,
    pub paused: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub offer: Option<Offer>,
    pub declined: Option<Offer>,
    /// The rematch, in which the seats have the same tokens.
    pub next_game: Option<String>,
    /// Whether the engine may give hints and scores.
    pub help: bool,
    pub review: Option<ReviewView>,
    pub chat: Vec<ChatMessage>,
    /// The marbles' colours, if the game came from a file that has them.
    pub colors: Option<[String; 2]>,
    /// Why the computer cannot move.
    pub engine_error: Option<String>,
    /// Whether the game is only being looked at, and is not listed until it is changed.
    pub draft: bool,
    pub copy: bool,
    /// For the host only: the guest's token.
    pub invitation: Option<String>,
    /// For the host only: the origin by which other machines can reach the server.
    pub outside_origin: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Player {
    pub name: String,
    pub mine: bool,
    pub present: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct NodeView {
    pub key: Key,
    pub parent: Option<Key>,
    pub played: Option<MoveDescription>,
    pub comment: String,
    pub marks: Vec<String>,
    /// Variations of a file that do not replay.
    pub unplayable: Vec<String>,
}

/// What the rules say about one position. It gives away no scores, not even by the order of its moves.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PositionView {
    pub turn: Color,
    pub legal: Vec<MoveDescription>,
    pub ending: Option<Ending>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LineView {
    pub id: u64,
    pub rank: usize,
    pub depth: Option<u32>,
    pub score: ReportedScore,
    pub chances: f32,
    pub moves: Vec<MoveDescription>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReviewView {
    pub running: bool,
    pub error: Option<String>,
    /// How many of `judged` are final.
    pub done: usize,
    pub judged: Vec<JudgedMove>,
    pub sides: [PlayerAccuracy; 2],
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct JudgedMove {
    pub at: Key,
    pub mover: Color,
    pub chances: f32,
    pub mark: Option<Mark>,
    /// For a move with a mark, the best line in its place.
    pub better: Vec<MoveDescription>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PlayerAccuracy {
    /// From 0 to 100.
    pub accuracy: Option<f64>,
    pub inaccuracies: u32,
    pub mistakes: u32,
    pub blunders: u32,
}

/// A new game, and the host's seat in it.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CreatedGame {
    pub id: String,
    pub token: String,
}

/// An entry in the list of saved games.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(crate) enum GameSummary {
    Whole {
        id: String,
        token: String,
        mode: Mode,
        names: [String; 2],
        plies: usize,
        fen: String,
        ending: Option<Ending>,
        /// Its `Event` tag, or nothing.
        event: String,
        updated: u64,
        copy: bool,
    },
    Damaged {
        id: String,
        damaged: String,
        file: String,
    },
}
