//! The server around the games: it keeps them on the disk, runs their engines, and connects them to browsers.

mod engines;
mod guard;
mod http;
mod limits;
mod lru;
mod room;
mod rooms;
mod routes;
mod runtime;
mod shared;
mod socket;
mod start;
mod store;
mod wire;

pub(crate) use guard::HostName;
pub(crate) use start::{Config, serve};
