//! Making a better network: self-play games, and a trainer that learns from them.

mod calibrate;
mod checkpoint;
pub(crate) mod datagen;
mod dataset;
mod factors;
pub(crate) mod game;
pub(crate) mod labelling;
pub(crate) mod mix;
mod model;
mod optimiser;
pub(crate) mod reader;
mod samples;
pub(crate) mod selfplay;
pub(crate) mod starts;
pub(crate) mod trainer;
#[cfg(feature = "tune")]
pub(crate) mod tuner;
pub(crate) mod writer;
