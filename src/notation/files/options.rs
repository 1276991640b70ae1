use super::format::InputFormat;
use crate::rules::{Color, Position};

/// What a reader is told beside the file itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Detected, if it is not given.
    pub format: Option<InputFormat>,
    /// The start of a game that names none.
    pub start: Option<Position>,
    /// The side to move where the marbles are listed without one. Black, if it is not given.
    pub side: Option<Color>,
}

impl ReadOptions {
    pub(super) fn side_or_black(&self) -> Color {
        self.side.unwrap_or(Color::Black)
    }
}

/// What the caller wants of a file's games, where that changes how they are read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Games,
    /// Openings. A line of moves with no numbers is a whole game.
    Book,
    /// Only the players and results. Any start that fits the moves will do.
    Results,
}
