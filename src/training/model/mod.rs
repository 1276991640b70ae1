//! The network in floating point, with its loss and gradient.

mod floats;
mod line_cache;
mod pass;
mod policy;
mod value;

pub(super) use floats::Floats;
pub(crate) use pass::Loss;
pub(super) use pass::{Backprop, Example, Pass};

#[cfg(test)]
mod tests;
