//! The text protocol of `protocol.md`: a line in and lines out, for any sink; and the loop on stdin and stdout.

mod command;
mod description;
mod dialect;
mod go;
mod help;
#[cfg(target_family = "wasm")]
pub(crate) mod hosted;
mod info;
pub(crate) mod jobs;
mod link;
mod puzzle;
mod queries;
pub(crate) mod reply;
mod score;
mod session;
#[cfg(not(target_family = "wasm"))]
mod stdio;
pub(crate) mod wire;
pub(crate) mod words;

pub(crate) use command::MAX_PERFT_DEPTH;
pub(crate) use description::MoveDescription;
pub(crate) use dialect::Dialect;
pub(crate) use info::Info;
pub(crate) use puzzle::PuzzleDescription;
pub(crate) use score::ReportedScore;
#[cfg(not(target_family = "wasm"))]
pub(crate) use stdio::serve;
