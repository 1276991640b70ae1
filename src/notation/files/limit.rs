use std::fmt;

use crate::rules::MAX_GAME_PLIES;

/// A bound on what is read, so that no file takes more than a few times its size in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of a line, or of a table's row.
    LineBytes,
    /// The bytes of a game.
    GameBytes,
    /// The bytes of a comment.
    CommentBytes,
    /// The plies of a game's main line.
    Plies,
    /// A game's tags.
    Tags,
    /// A game's moves, comments, marks and variations, all together.
    Items,
    /// How deep variations lie inside one another.
    Nesting,
}

impl Limit {
    /// The most that is allowed.
    pub const fn most(self) -> usize {
        match self {
            // The longest game, written on one line, takes about a quarter of this.
            Limit::LineBytes => 4 << 20,
            Limit::GameBytes => 16 << 20,
            Limit::CommentBytes => 1 << 20,
            Limit::Plies => MAX_GAME_PLIES,
            Limit::Tags => 1000,
            Limit::Items => 500_000,
            Limit::Nesting => 64,
        }
    }
}

/// Displays as an error message, which says that the limit was exceeded.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (most, mebibytes) = (self.most(), self.most() >> 20);
        match self {
            Limit::LineBytes => write!(f, "the line is longer than the limit of {mebibytes} MiB"),
            Limit::GameBytes => write!(f, "the game is longer than the limit of {mebibytes} MiB"),
            Limit::CommentBytes => write!(f, "the comment is longer than the limit of {mebibytes} MiB"),
            Limit::Plies => write!(f, "the game has more than the limit of {most} plies"),
            Limit::Tags => write!(f, "the game has more than the limit of {most} tags"),
            Limit::Items => {
                write!(f, "the game has more than the limit of {most} moves, comments, marks and variations")
            }
            Limit::Nesting => write!(f, "variations are nested deeper than the limit of {most}"),
        }
    }
}
