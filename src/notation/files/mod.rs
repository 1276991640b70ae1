//! Files of games and positions, in every format of `docs/formats.md`, behind one reader and one writer.

mod abalone95;
mod apgn;
mod bcit;
mod cells;
mod game_text;
mod lines;
mod position_list;
mod reader;
mod record;
mod writer;

pub(crate) use apgn::numbered_move;
pub(crate) use reader::{InputFormat, ReadOptions, Reader};
#[cfg(feature = "board")]
pub(crate) use record::COLOR_TAGS;
pub(crate) use record::{GameResult, Note, ReadError, Record};
pub(crate) use writer::{OutputFormat, Writer};

#[cfg(test)]
mod tests;
