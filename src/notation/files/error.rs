//! Why a game or position could not be read, and what the caller could do about it.

use std::fmt;

use super::{limit::Limit, record::GameResult};
use crate::{
    notation::{moves::MoveError, position_error::ParsePositionError, quote::Quoted},
    rules::Layout,
};

/// What was wrong with a game or position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The input failed, with this message.
    #[error("{0}")]
    Io(String),
    /// It has a zero byte.
    #[error("this is not a text file")]
    NotText,
    /// Nothing in it resembles a game or a position.
    #[error("the format is not known")]
    UnknownFormat,
    /// It has neither a game nor a position, where one was needed.
    #[error("there is no game or position in it")]
    Empty,
    /// It goes past a limit.
    #[error("{0}")]
    Limit(Limit),
    /// A position is wrong.
    #[error(transparent)]
    Position(#[from] ParsePositionError),
    /// The tag with this name should give the start, and does not.
    #[error("the {0} tag: {1}")]
    StartTag(&'static str, ParsePositionError),
    /// The `Variant` is this one, which needs a `Position` tag, and there is none.
    #[error("the variant {} needs a Position tag", Quoted(.0))]
    NoPositionTag(String),
    /// The tag with this name is not closed.
    #[error("the tag {} does not end with a quote and a bracket", Quoted(.0))]
    UnclosedTag(String),
    /// This bracket or quote is not closed.
    #[error("the {0} that opens here is never closed")]
    Unclosed(char),
    /// A move does not replay.
    #[error("ply {ply}, {}: {error}", Quoted(text).bare())]
    #[non_exhaustive]
    Move {
        /// From 1.
        ply: usize,
        /// As it was written.
        text: String,
        /// Why not.
        error: MoveError,
    },
    /// Many of the moves name cells that the board does not have. This is the first.
    #[error(
        "{} is off the board, so the game seems to use other coordinates: expected rows a to i and diagonals 1 to 9, from a1 to i9",
        Quoted(.0)
    )]
    Coordinates(String),
    /// The game names no start, and both of the usual ones fit.
    #[error("the moves fit both belgian-daisy and standard")]
    AmbiguousStart,
    /// The move numbers run in this order, as they do if a game is printed in two columns.
    #[error("the move numbers run {0}: put the moves in the order of their numbers")]
    MoveOrder(String),
    /// The result after the moves, and the other one in the tag.
    #[error("the moves end with {0}, but the Result tag says {1}")]
    TwoResults(GameResult, GameResult),
    /// A row has nothing in the column with this title.
    #[error("the cell in the column {} is empty", Quoted(.0))]
    EmptyCell(String),
    /// The columns with these two titles could each be the one with the positions.
    #[error("the positions could be in the column {} or in {}: call one of them fen", Quoted(.0), Quoted(.1))]
    AmbiguousColumn(String, String),
    /// A row's number of cells, and the header's, which differs.
    #[error("the row has {0} cells and the header {1}, so it is not clear which is the position")]
    RowWidth(usize, usize),
    /// A field is wrong: its text, and what was expected.
    #[error("{}: expected {expected}", Quoted(.0), expected = .1)]
    Field(String, &'static str),
    /// This field puts a second marble on its cell.
    #[error("{}: the cell is listed twice", Quoted(.0))]
    CellTwice(String),
    /// BCIT's marbles have no side to move.
    #[error("expected a line with b or w before the marbles")]
    NoSide,
    /// BCIT's side to move has no marbles.
    #[error("expected a line of marbles, such as C5b,D5b,H9w, after the side to move")]
    NoMarbles,
    /// A saved game of Abalone V1.1 ends after this count of numbers.
    #[error("the file ends after {0} numbers: expected 65")]
    TooFewNumbers(usize),
}

/// Which of the [`ReadOptions`](super::ReadOptions) might let it be read. A front end words it for its own controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Name the start.
    Start,
    /// Name the start, if it was not this one, which was guessed.
    OtherStart(&'static Layout),
    /// Name the side to move.
    Side,
    /// Name the format.
    Format,
    /// Name the format `playstrategy-2025`, in which the game does replay.
    OlderNotation,
}

impl Hint {
    /// The advice in words that name no flag or control.
    pub fn advice(self) -> &'static str {
        match self {
            Hint::Start | Hint::OtherStart(_) => "name the start",
            Hint::Side => "name the side to move",
            Hint::Format => "name the format",
            Hint::OlderNotation => "name the format playstrategy-2025",
        }
    }
}

/// Why one game or position could not be read.
///
/// ```
/// use sumito::records::{Cause, Hint, Record};
///
/// let error = "1. a1b2".parse::<Record>().unwrap_err();
/// assert_eq!((&error.cause, error.hint), (&Cause::AmbiguousStart, Some(Hint::Start)));
/// assert_eq!(
///     error.message(|_| "choose a layout"),
///     "line 1, game 1: the moves fit both belgian-daisy and standard: choose a layout",
/// );
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// From 1.
    pub line: u64,
    /// The game's place in its file, from 1, if the file has games.
    pub game: Option<u64>,
    /// What was wrong.
    pub cause: Cause,
    /// What might help.
    pub hint: Option<Hint>,
}

impl ReadError {
    pub(super) fn at(line: u64, cause: impl Into<Cause>) -> ReadError {
        ReadError { line, game: None, cause: cause.into(), hint: None }
    }

    pub(super) fn with_hint(self, hint: Hint) -> ReadError {
        ReadError { hint: Some(hint), ..self }
    }

    /// Whether the rest of the input is left unread.
    pub fn stops_reading(&self) -> bool {
        matches!(
            self.cause,
            Cause::Io(_)
                | Cause::NotText
                | Cause::UnknownFormat
                | Cause::Limit(Limit::LineBytes | Limit::GameBytes)
                | Cause::Unclosed('"')
                | Cause::AmbiguousColumn(..)
        )
    }

    /// The cause, with the hint in the words of `advice`: an order such as "name the start".
    pub fn reason(&self, advice: impl FnOnce(Hint) -> &'static str) -> String {
        let (cause, Some(hint)) = (&self.cause, self.hint) else { return self.cause.to_string() };
        let advice = advice(hint);
        match hint {
            Hint::Start => format!("{cause}: {advice}"),
            Hint::OtherStart(guess) => {
                format!("{cause} (replayed from {}; if it began otherwise, {advice})", guess.name())
            }
            Hint::Side => format!("{cause}, or {advice}"),
            Hint::Format => format!("{cause}: if it has games or positions, {advice}"),
            Hint::OlderNotation => format!("{cause}; the game does replay in PlayStrategy's older notation: {advice}"),
        }
    }

    /// The line and the game, and then the [reason](ReadError::reason).
    pub fn message(&self, advice: impl FnOnce(Hint) -> &'static str) -> String {
        format!("{}: {}", Location(self.line, self.game), self.reason(advice))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(Hint::advice))
    }
}

impl std::error::Error for ReadError {}

/// Displays a line's number, and the game's number if there is one.
pub(super) struct Location(pub u64, pub Option<u64>);

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.0)?;
        self.1.map_or(Ok(()), |game| write!(f, ", game {game}"))
    }
}
