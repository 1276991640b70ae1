//! How an engine is started, and what it speaks.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::traffic::EngineLog;
use crate::protocol::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Protocol {
    Fenline,
    /// `fenline` as the engine of this name reads it.
    Steinbeisser,
    CodinGame,
    /// The protocols with a handshake, options and commands.
    #[serde(untagged)]
    #[strum(transparent)]
    Session(Dialect),
}

impl Protocol {
    pub const UCI: Protocol = Protocol::Session(Dialect::Uci);
    pub const ALL: [Protocol; 5] = [
        Protocol::UCI,
        Protocol::Session(Dialect::Ugi),
        Protocol::Fenline,
        Protocol::Steinbeisser,
        Protocol::CodinGame,
    ];

    /// `None` for a protocol with no handshake.
    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Protocol::Session(dialect) => Some(dialect),
            Protocol::Fenline | Protocol::Steinbeisser | Protocol::CodinGame => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub protocol: Protocol,
    /// The engine's working folder, if it differs from this program's.
    pub directory: Option<PathBuf>,
    /// A file that its stderr is added to.
    pub stderr: Option<PathBuf>,
    pub log: Option<EngineLog>,
}

impl Launch {
    /// A UCI engine with no arguments.
    pub fn new(program: PathBuf) -> Launch {
        Launch { program, arguments: Vec::new(), protocol: Protocol::UCI, directory: None, stderr: None, log: None }
    }
}
