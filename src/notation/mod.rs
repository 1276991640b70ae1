//! Text and files, to and from the rules' types.

mod diagram;
mod fen;
pub(crate) mod files;
mod moves;
mod quote;

pub(crate) use diagram::Diagram;
pub use fen::ParsePositionError;
pub(crate) use moves::Spelling;
pub use moves::{MoveError, Notation, ParseCellError};
pub(crate) use quote::Quoted;
