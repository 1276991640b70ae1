//! The text protocol of `protocol.md`, from the engine's side.

mod command;
mod dialect;
mod go;
mod help;
mod inbox;
pub(crate) mod jobs;
mod output;
pub(crate) mod reply;
mod score;
mod session;
pub(crate) mod wire;
pub(crate) mod words;

pub(crate) use dialect::Dialect;
pub(crate) use score::ReportedScore;
pub(crate) use session::serve;
