//! The board in a browser: the page, a game as a pure state machine, and the server around them. Every score and every
//! move of the computer's comes from an engine subprocess, over the protocol.

mod game;
mod page;
mod server;

pub(crate) use server::{Config, HostName, serve};
