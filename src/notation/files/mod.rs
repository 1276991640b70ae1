//! Files of games and positions, in every format of `docs/formats.md`, behind one reader and one writer.
//!
//! The reader has one rule: whatever could change a position is either used, or named in a warning or an error. A file
//! goes through `lines` and `detect`. For games, `game_text` and `move_text` split the text, `heading` and `start` choose
//! the start, `numbering` checks the move numbers, and `games` makes the record. Positions come from `position_list`,
//! or from `table`, whose rows `columns` reads by the `header`, and whose leftovers `unused_cells` checks.

mod abalone95;
mod apgn;
mod bcit;
mod columns;
mod detect;
mod drawing;
mod error;
mod fields;
mod format;
mod game_text;
mod games;
mod header;
mod heading;
mod limit;
mod lines;
mod move_text;
mod numbering;
mod options;
mod position_list;
mod reader;
mod record;
mod start;
mod table;
mod tags;
mod unused_cells;
mod variations;
mod warning;
mod words;
mod writer;

pub use error::{Cause, Hint, ReadError};
pub use format::{InputFormat, OutputFormat};
pub use limit::Limit;
pub(crate) use lines::Pause;
pub use options::ReadOptions;
pub use reader::Reader;
#[cfg(feature = "board")]
pub(crate) use record::COLOR_TAGS;
pub use record::{GameResult, Record};
pub(crate) use table::TableRow;
pub use warning::{Doubt, Warning};
pub use writer::{Dropped, Writer};

#[cfg(test)]
mod tests;
