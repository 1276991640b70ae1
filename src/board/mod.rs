//! The board in a browser. `game` is a pure state machine, which runs inside `server`, or inside the static site by way
//! of `local`. Every score and every move of the computer's comes over the protocol.

mod game;
#[cfg(target_family = "wasm")]
pub(crate) mod local;
#[cfg(not(target_family = "wasm"))]
mod server;

#[cfg(not(target_family = "wasm"))]
pub(crate) use server::{Config, HostName, serve};
