//! Refereed matches between engines, their records and their statistics.

pub(crate) mod adjudication;
pub(crate) mod book;
mod checksum;
mod cholesky;
pub(crate) mod compliance;
mod engine_files;
mod error;
mod evidence;
pub(crate) mod folder;
mod names;
pub(crate) mod openings;
pub(crate) mod plan;
mod played;
pub(crate) mod player;
pub(crate) mod preflight;
mod ratings;
mod referee;
pub(crate) mod report;
pub(crate) mod runner;
mod schedule;
pub(crate) mod spec;
pub(crate) mod sprt;
mod standings;
mod statistics;
pub(crate) mod summary;
pub(crate) mod time_control;
mod timekeeper;
