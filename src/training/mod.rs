//! Making a better network: self-play games, and a trainer that learns from them.

mod calibrate;
pub(crate) mod data;
mod model;
mod optimiser;
mod samples;
pub(crate) mod selfplay;
pub(crate) mod trainer;
#[cfg(feature = "tune")]
pub(crate) mod tuner;
