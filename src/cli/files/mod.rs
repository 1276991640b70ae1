//! The input and output files of subcommands.

mod book;
mod carried;
mod flags;
mod input;
mod output;
mod overwrite;
mod pipe;
mod progress;

pub(super) use book::{open_book, read_openings};
pub(super) use carried::CarriedColumns;
pub(super) use flags::{InputFlags, PositionFlags, ReadFlags, output_format, position_text, stdin_path};
pub(super) use input::{Input, in_words_of_flags, open, warn};
pub(super) use output::{Output, OutputFlag, cannot_write, write_picture};
pub(super) use overwrite::{FileKind, check_output};
pub(super) use progress::{ReadProgress, finish_all};
