//! Text and files, to and from the rules' types, and the game tree.

mod cells;
mod diagram;
mod fen;
pub(crate) mod files;
mod moves;
mod names;
mod position;
mod position_error;
mod quote;
pub(crate) mod stored_rules;
mod tree;

pub(crate) use diagram::Diagram;
pub use moves::{MoveError, Notation, ParseCellError};
pub use names::ParseNameError;
pub(crate) use position::parse_position;
pub use position_error::ParsePositionError;
pub(crate) use quote::Quoted;
pub use tree::{NodeId, Note, Step, Tree};
