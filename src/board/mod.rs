//! The board in a browser: the page, a game as a pure state machine, and the server around them, or in
//! WebAssembly the calls of the static site. Every score and every move of the computer's comes over the protocol.

mod game;
#[cfg(target_family = "wasm")]
pub(crate) mod local;
#[cfg(not(target_family = "wasm"))]
mod page;
#[cfg(not(target_family = "wasm"))]
mod server;

#[cfg(not(target_family = "wasm"))]
pub(crate) use server::{Config, HostName, serve};
