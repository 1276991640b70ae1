//! What was read, but may not be what its author meant.

use std::fmt;

use super::{
    error::{Cause, Location},
    record::GameResult,
};
use crate::{
    notation::quote::Quoted,
    rules::{Color, Layout},
};

/// What a [`Warning`] is about.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Doubt {
    /// This text was not read, though it holds moves or a position, or stands inside a game.
    #[error("skipped {}", Quoted(.0))]
    Skipped(String),
    /// This text is read as a comment because of where it stands, such as after a semicolon, though it holds moves.
    #[error("{} is read as a comment and not as moves", Quoted(.0))]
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
    /// The start was guessed from the moves, although some text may have named another.
    #[error("{} names no start that is known, so {} is guessed from the moves", Quoted(unread), guess.name())]
    #[non_exhaustive]
    GuessedStart {
        /// The start that was taken.
        guess: &'static Layout,
        /// The heading, tag or comment that was not understood.
        unread: String,
    },
    /// The start comes from a heading, although later text may have named another that the moves fit too.
    #[error("{} names no start that is known, so the start is taken from {}", Quoted(unread), Quoted(taken))]
    #[non_exhaustive]
    StartFromEarlierHeading {
        /// The heading that was used.
        taken: String,
        /// The heading, tag or comment that was not understood.
        unread: String,
    },
    /// The lines above a game name different starts.
    #[error("two starts are named: the one in {} is taken, and not the one in {}", Quoted(taken), Quoted(other))]
    #[non_exhaustive]
    TwoHeadings {
        /// The heading that was used.
        taken: String,
        /// The one that was not.
        other: String,
    },
    /// This heading names one start and the game's tags another.
    #[error("the heading {} differs from the start in the tags, which is taken", Quoted(.0))]
    HeadingAgainstTags(String),
    /// The game has several tags with this name and different values.
    #[error("the game has two {0} tags that differ, and the first is taken")]
    RepeatedTag(&'static str),
    /// A drawn board begins with this row, but is incomplete or has symbols that are not known.
    #[error("skipped the board that is drawn from {} on: expected rows i to a of X, O and dots", Quoted(.0))]
    UnreadDrawing(String),
    /// A move's number does not follow from those before it.
    #[error("move {found} stands where move {expected} is due, so moves seem to be {}", if found > expected { "missing" } else { "repeated" })]
    #[non_exhaustive]
    MoveNumber {
        /// The number in the file.
        found: u32,
        /// The number that the moves before it lead to.
        expected: u32,
    },
    /// Several lines of moves without numbers are read as one game, although each could be a game of its own.
    #[error("these lines are read as one game, but each could be a game of its own: number the moves to say which")]
    LinesJoined,
    /// These words stand where the game's next move would.
    #[error("{} is no move, and is kept as a comment", Quoted(.0))]
    ClosingWords(String),
    /// The `Result` tag has this text, which is no known result.
    #[error("the result {} is not understood: expected 1-0 for Black, 0-1, 1/2-1/2 or a score such as 6-3", Quoted(.0))]
    UnknownResult(String),
    /// The positions have no side to move, and the column with this title or number has colours.
    #[error("the row gives no side to move, so Black moves: if the column {} gives it, call it side", Quoted(.0))]
    UnusedSideColumn(String),
    /// The positions have no score, and the column with this title or number could hold one.
    #[error("the row gives no score, so it is 0-0: if the column {} gives it, use the titles black_score and white_score", Quoted(.0))]
    UnusedScoreColumn(String),
    /// The column with this title or number holds moves, which are not played.
    #[error("the moves in the column {} are not played: to play them, use the titles start and moves", Quoted(.0))]
    UnusedMovesColumn(String),
    /// The column with this title gives another side to move or score than the position itself.
    #[error("the column {} differs from the position, which is taken as it is", Quoted(.0))]
    ColumnAgainstPosition(String),
    /// A table has one side's score in this column, and no column for the other's.
    #[error("the column {} has one side's score, and none has the other's, which is taken as {}", Quoted(.0), .1)]
    LoneScoreColumn(String, u32),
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
                | Doubt::ClosingWords(_)
                | Doubt::UnknownResult(_)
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

/// A piece of the input, kept so that a warning can quote it.
#[derive(Clone)]
pub(super) struct Excerpt {
    pub text: String,
    pub line: u64,
}

impl Excerpt {
    /// More than a message shows.
    const MAX_CHARS: usize = 200;

    pub fn new(text: &str, line: u64) -> Excerpt {
        Excerpt { text: text.chars().take(Excerpt::MAX_CHARS).collect(), line }
    }
}

/// The warnings that have not been taken yet.
#[derive(Default)]
pub(super) struct Warnings {
    pub waiting: Vec<Warning>,
    /// The game that is being read.
    pub game: Option<u64>,
    /// The warnings that are given only once for a file.
    given: Vec<Doubt>,
}

impl Warnings {
    /// Further warnings are dropped, so that a caller that never takes them does not run out of memory.
    const MAX_WAITING: usize = 1000;

    /// Adds a warning about a whole column, unless it has been given before.
    pub fn add_once(&mut self, line: u64, doubt: Doubt) {
        if self.given.len() < Warnings::MAX_WAITING && !self.given.contains(&doubt) {
            self.given.push(doubt.clone());
            self.add(line, doubt);
        }
    }

    pub fn add(&mut self, line: u64, doubt: Doubt) {
        if self.waiting.len() < Warnings::MAX_WAITING {
            self.waiting.push(Warning { line, game: self.game, doubt });
        }
    }
}
