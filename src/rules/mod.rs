//! The rules of Abalone: cells, moves, positions and games. No I/O, no threads and no text.
#![forbid(unsafe_code)]

mod bitboards;
mod cell;
mod color;
mod game;
mod layout;
mod legality;
mod movegen;
mod moves;
mod outcome;
mod perft;
mod position;
mod steps;
mod symmetry;

pub(crate) use bitboards::{Bitboards, WINNING_SCORE, side_key};
pub(crate) use cell::{CELL_COUNT, cells_in};
pub use cell::{Cell, Direction};
pub use color::Color;
pub use game::Game;
pub use layout::Layout;
pub use legality::IllegalMove;
pub(crate) use legality::MAX_GAME_PLIES;
pub use movegen::MoveList;
pub(crate) use movegen::{LONGEST_PUSH, MAX_MOVES};
pub(crate) use moves::MOVE_SLOTS;
pub use moves::{Move, MoveKind};
pub use outcome::{AtMaxPlies, NoMoves, Outcome, Reason, Repetition, Rules};
pub(crate) use perft::count_paths;
pub use position::Position;
pub(crate) use symmetry::Child;
pub use symmetry::Symmetry;

#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
