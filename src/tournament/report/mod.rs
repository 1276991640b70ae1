//! Results from folders and files, added up and shown.

pub(crate) mod merge;
pub(crate) mod page;
mod replay;
pub(crate) mod sources;
pub(crate) mod spreadsheet;
mod terminal;
mod wording;
