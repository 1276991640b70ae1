//! The messages that a page sends to a game.

use serde::Deserialize;

use super::types::{Key, OfferKind};

#[derive(Debug, Deserialize)]
pub(crate) struct Envelope {
    /// If an action has a `ref`, it is answered by a `done` or an `error` with the same `ref`.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    #[serde(flatten)]
    pub request: Request,
}

/// What an analysis spends its time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Focus {
    /// The best lines, and the graph.
    Lines,
    /// The same, after the foe's threat.
    Threat,
    /// A score for every legal move.
    Moves,
}

/// Only an action changes the game, so a watcher may send all the others. `at` is the key of a position, and the `id`
/// of a question to the engine comes back with each of its answers.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Request {
    Ping,
    /// Asks for a position's legal moves.
    View {
        at: Key,
    },
    /// `graph` lists other positions, which are scored briefly for the game's graph.
    Analyse {
        id: u64,
        at: Key,
        graph: Vec<Key>,
        focus: Focus,
    },
    StopAnalysis,
    Hint {
        id: u64,
        at: Key,
    },
    /// Asks how a review would mark a move.
    Judge {
        id: u64,
        at: Key,
        #[serde(rename = "move")]
        text: String,
    },
    /// Asks for the opening book's moves in any position.
    Book {
        id: u64,
        fen: String,
    },
    /// Looks for a puzzle in each position of the game.
    FindPuzzles {
        id: u64,
    },
    #[serde(untagged)]
    Act(Action),
}

impl Request {
    /// The `id` of a question to the engine.
    pub fn id(&self) -> Option<u64> {
        match *self {
            Request::Analyse { id, .. }
            | Request::Hint { id, .. }
            | Request::Judge { id, .. }
            | Request::Book { id, .. }
            | Request::FindPuzzles { id } => Some(id),
            _ => None,
        }
    }
}

/// What a player can do.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Action {
    /// `at` is the position that the player saw, so that the move is never played in another.
    Move {
        at: Key,
        #[serde(rename = "move")]
        text: String,
    },
    Undo,
    Redo,
    Resign,
    MoveNow,
    Pause {
        paused: bool,
    },
    Offer {
        kind: OfferKind,
    },
    Answer {
        kind: OfferKind,
        accept: bool,
    },
    Withdraw,
    Chat {
        text: String,
    },
    Name {
        name: String,
    },
    /// Adds a variation from a position. Moves that the tree already has are not added again.
    Explore {
        at: Key,
        moves: Vec<String>,
    },
    Promote {
        at: Key,
    },
    Delete {
        at: Key,
    },
    Comment {
        at: Key,
        text: String,
    },
    Review,
    /// Stores a draft as it is.
    Keep,
}
