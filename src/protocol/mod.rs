//! The text protocol of `protocol.md`: a line in and lines out, for any sink; and the loop on stdin and stdout.

mod command;
mod description;
mod dialect;
mod go;
mod help;
mod info;
pub(crate) mod jobs;
mod link;
pub(crate) mod reply;
mod score;
mod session;
mod stdio;
pub(crate) mod wire;
pub(crate) mod words;

pub(crate) use command::MAX_PERFT_DEPTH;
pub(crate) use description::MoveDescription;
pub(crate) use dialect::Dialect;
pub(crate) use info::Info;
pub(crate) use score::ReportedScore;
pub(crate) use stdio::serve;
