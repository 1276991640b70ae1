//! What a page says to a game.

use serde::Deserialize;

use super::terms::{Key, OfferKind};
use crate::rules::Color;

#[derive(Debug, Deserialize)]
pub(crate) struct Envelope {
    /// With it, the request is answered by a `done` or an `error` that has the same.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    #[serde(flatten)]
    pub request: Request,
}

/// A position: by its key, or else by the plies of `history` before it, or else the current one.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Place {
    pub at: Option<Key>,
    pub ply: Option<usize>,
}

/// What an analysis spends its time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Focus {
    /// The best lines, and the graph.
    Lines,
    /// A score for every legal move.
    Moves,
}

/// All but an action change nothing, so a watcher may ask them too. An `id` comes back with each answer.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Request {
    Ping,
    View {
        #[serde(flatten)]
        place: Place,
    },
    Analyse {
        id: u64,
        #[serde(flatten)]
        place: Place,
        /// Plies of the game, to be scored briefly.
        graph: Vec<usize>,
        /// Without one, the moves are scored once, and then the lines deepen.
        #[cfg_attr(test, ts(optional))]
        focus: Option<Focus>,
    },
    StopAnalysis,
    Hint {
        id: u64,
        #[serde(flatten)]
        place: Place,
    },
    /// Asks how a review would mark a move.
    Judge {
        id: u64,
        at: Key,
        #[serde(rename = "move")]
        text: String,
    },
    #[serde(untagged)]
    Act(Action),
}

/// What somebody with a seat can do.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Action {
    /// It names the position that the player saw, so that a move never lands on another.
    Move {
        ply: usize,
        #[cfg_attr(test, ts(optional))]
        at: Option<Key>,
        #[serde(rename = "move")]
        text: String,
    },
    /// Against a guest, it offers a take-back.
    Undo,
    Redo,
    /// In analysis, it takes `history` back to the game.
    MainLine,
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
    AnswerTakeback {
        accept: bool,
    },
    Withdraw,
    Chat {
        text: String,
    },
    Name {
        name: String,
        /// For somebody who moves both sides.
        #[cfg_attr(test, ts(optional))]
        side: Option<Color>,
    },
    /// Adds a line from a position, as far as it is new.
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
