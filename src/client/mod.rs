//! Drives another engine as a subprocess.

mod connection;
mod process;

pub(crate) use connection::{Client, Fault, Identity, Launch, Protocol};
