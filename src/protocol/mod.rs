//! The text protocol of `protocol.md`: the engine's side, and a client that drives an engine as a subprocess.

pub(crate) mod client;
mod command;
mod go;
mod help;
mod inbox;
pub(crate) mod jobs;
mod output;
mod process;
pub(crate) mod reply;
mod score;
mod session;
mod wire;

pub(crate) use score::ReportedScore;
pub(crate) use session::serve;
