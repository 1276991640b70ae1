//! Drives another engine as a subprocess, in any of the protocols that Abalone programs speak.

mod budget;
pub(crate) mod codingame;
mod connection;
pub(crate) mod fenline;
mod group;
mod launch;
mod process;
mod traffic;
pub(crate) mod uci;

pub(crate) use budget::Budget;
pub(crate) use connection::{Client, Fault};
pub(crate) use launch::{Launch, Protocol};
pub(crate) use traffic::{TrafficLog, escape_controls};
