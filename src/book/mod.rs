//! The opening book: positions that have been searched deeply, each with its best moves.
//!
//! `positions` holds a book and looks positions up, and `file` stores it. To build one, `growth` chooses the positions to
//! search next, and `graph` backs their values up to the start. `lines` picks the lines to export.

mod file;
mod graph;
mod growth;
mod lines;
mod positions;

pub use file::BookError;
pub(crate) use file::MAGIC;
pub use positions::Book;
pub(crate) use positions::{Origin, Start};

#[cfg(test)]
mod tests;
