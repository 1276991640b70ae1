//! Files of games and positions, in every format of `docs/formats.md`, behind one reader and one writer.

mod abalone95;
mod apgn;
mod bcit;
mod columns;
mod detect;
mod error;
mod fields;
mod format;
mod game_text;
mod games;
mod heading;
mod limit;
mod lines;
mod move_text;
mod options;
mod position_list;
mod reader;
mod record;
mod table;
mod tags;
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
pub use warning::{Doubt, Warning};
pub use writer::{Dropped, Writer};

#[cfg(test)]
mod tests;
