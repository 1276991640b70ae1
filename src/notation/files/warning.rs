//! What was read, but may not be what its author meant.

use std::fmt;

use super::{
    error::{Cause, Location},
    record::GameResult,
};
use crate::{notation::quote::Quoted, rules::Color};

/// What a [`Warning`] is about.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Doubt {
    /// This text was not read, though it holds moves or a position, or stands inside a game.
    #[error("skipped {}", Quoted(.0))]
    Skipped(String),
    /// This text follows a semicolon, and so is a comment, though it is all moves.
    #[error("{} follows a semicolon, so it is read as a comment and not as moves", Quoted(.0))]
    MovesInComment(String),
    /// A variation does not replay, for this reason.
    #[error("a variation is kept as text, since it does not replay: {0}")]
    Unplayable(Cause),
    /// A game's number of plies, and the different number in its `Plies` tag.
    #[error("the game {}: it has {found} plies, and its Plies tag says {tagged}", if .0 < .1 { "seems cut short" } else { "is longer than it says" }, found = .0, tagged = .1)]
    Plies(usize, usize),
    /// A game has a `Result` tag, but stops with neither a result nor a sixth ejection.
    #[error("the game seems cut short: its moves do not end with a result")]
    NoClosingResult,
    /// A bare list of moves begins with this number.
    #[error("the game seems to lack its beginning: its first move has the number {0}")]
    LateStart(u32),
    /// The record's result, and the side that has ejected six marbles.
    #[error("the result is {0}, but {1} won on the board")]
    ResultAgainstBoard(GameResult, Color),
    /// The `FEN` and `Position` tags differ.
    #[error("the FEN and Position tags differ, and the FEN is taken")]
    TwoStarts,
    /// The moves do not replay from the start that this heading names, but do from another.
    #[error("the moves do not fit the heading {}, and are read from another start", Quoted(.0))]
    HeadingIgnored(String),
    /// A table with no header has several positions in a row.
    #[error("the row has several positions and no header says which to read, so the first is taken")]
    SeveralPositions,
}

impl Doubt {
    /// Whether the file says something here that its record does not keep, so that writing it back would lose that.
    pub fn loses_text(&self) -> bool {
        !matches!(
            self,
            Doubt::MovesInComment(_)
                | Doubt::Unplayable(_)
                | Doubt::Plies(..)
                | Doubt::NoClosingResult
                | Doubt::ResultAgainstBoard(..)
        )
    }
}

/// Something that was read, but may not be what its author meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// From 1.
    pub line: u64,
    /// The game's place in its file, from 1, if it is about a game.
    pub game: Option<u64>,
    /// What it is about.
    pub doubt: Doubt,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Location(self.line, self.game), self.doubt)
    }
}

/// The warnings that have not been taken yet.
#[derive(Default)]
pub(super) struct Warnings {
    pub waiting: Vec<Warning>,
    /// The game that is being read.
    pub game: Option<u64>,
}

impl Warnings {
    /// Further warnings are dropped, so that a caller that never takes them does not run out of memory.
    const MAX_WAITING: usize = 1000;

    pub fn add(&mut self, line: u64, doubt: Doubt) {
        if self.waiting.len() < Warnings::MAX_WAITING {
            self.waiting.push(Warning { line, game: self.game, doubt });
        }
    }
}
