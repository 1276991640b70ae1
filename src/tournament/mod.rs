//! Refereed matches between engines, their records and their statistics.

mod adjudication;
pub(crate) mod folder;
pub(crate) mod openings;
pub(crate) mod plan;
pub(crate) mod player;
mod ratings;
mod referee;
pub(crate) mod runner;
pub(crate) mod spec;
pub(crate) mod standings;
pub(crate) mod statistics;
mod table;
pub(crate) mod time_control;

pub(crate) use adjudication::{Adjudication, Threshold};
