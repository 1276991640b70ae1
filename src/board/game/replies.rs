//! What a page is told.

use serde::Serialize;

use super::{
    refusal::Refusal,
    terms::{ClockSetting, Ending, Key, Mode, Offer, Remark, Role},
};
use crate::{
    analysis::review::Mark,
    protocol::{MoveDescription, ReportedScore},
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
        situation: Situation,
    },
    /// Every legal move with its score, best first.
    Scores {
        id: u64,
        moves: Vec<MoveDescription>,
    },
    Line(LineView),
    Point {
        id: u64,
        ply: usize,
        at: Key,
        score: ReportedScore,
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
    /// The current position. It is `end`, but where `move`, `undo` or `redo` have moved it in analysis.
    pub head: Key,
    /// The moves to `head`, what the rules say of it, and how the game has ended there.
    pub history: Vec<MoveDescription>,
    pub now: Situation,
    pub ending: Option<Ending>,
    pub side_line: bool,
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
    /// Who has offered a take-back.
    pub takeback: Option<Color>,
    /// The rematch, in which the seats have the same tokens.
    pub next_game: Option<String>,
    pub help: bool,
    pub review: Option<ReviewView>,
    pub chat: Vec<Remark>,
    /// The marbles' colours, if the game came from a file that has them.
    pub colors: Option<[String; 2]>,
    /// Why the computer cannot go on.
    pub trouble: Option<String>,
    /// It is not stored until it is changed.
    pub draft: bool,
    pub copy: bool,
    /// For the host: the guest's token, and how a link for another machine begins.
    pub invitation: Option<String>,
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
pub(crate) struct Situation {
    pub fen: String,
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
    pub pv: Vec<String>,
    /// The first moves of `pv`.
    pub moves: Vec<MoveDescription>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReviewView {
    pub running: bool,
    pub trouble: Option<String>,
    /// How many of `judged` are final.
    pub done: usize,
    pub judged: Vec<Judged>,
    pub sides: [SideView; 2],
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Judged {
    pub at: Key,
    pub mover: Color,
    pub chances: f32,
    pub mark: Option<Mark>,
    /// For a move with a mark, the best line in its place.
    pub better: Vec<MoveDescription>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct SideView {
    /// From 0 to 100.
    pub accuracy: Option<f64>,
    pub inaccuracies: u32,
    pub mistakes: u32,
    pub blunders: u32,
}

/// A new game, and the host's seat in it.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Created {
    pub id: String,
    pub token: String,
}

/// A line of the list of saved games.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(crate) enum Listed {
    Whole {
        id: String,
        token: String,
        mode: Mode,
        names: [String; 2],
        plies: usize,
        fen: String,
        ending: Option<Ending>,
        updated: u64,
        copy: bool,
    },
    Damaged {
        id: String,
        damaged: String,
        file: String,
    },
}
