//! Sumito.

mod analysis;
mod atomic_file;
#[cfg(feature = "board")]
mod board;
#[doc(hidden)]
pub mod cli;
mod engine;
mod eval;
mod notation;
mod protocol;
mod rules;
mod search;
mod shard;
mod simd;
mod tournament;
mod training;

pub use engine::{Engine, OptionError};
pub use notation::{MoveError, Notation, ParseCellError, ParsePositionError};
pub use rules::{
    AtMaxPlies, Cell, Color, Direction, Game, IllegalMove, Layout, Move, MoveKind, NoMoves, Outcome, Position, Reason,
    Rules,
};
pub use search::{Limits, Line, Report, Score};
