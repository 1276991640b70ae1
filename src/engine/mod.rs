//! The facade that a front end holds: the options, and the searches that they set up.

pub(crate) mod bench;
mod facade;
mod level;
mod opening;
pub(crate) mod options;
pub(crate) mod perft;
pub(crate) mod puzzle;
mod setting;

pub use facade::Engine;
pub(crate) use facade::{ENGINE_NAME, Preferences};
pub use setting::OptionError;
