//! Static evaluation: the network, and the classic hand-written terms.

mod classic;
mod evaluator;
pub(crate) mod lines;
mod network;
mod value;
pub(crate) mod weights;

pub(crate) use evaluator::BUILT_IN_NETWORK;
pub use evaluator::Evaluator;
pub(crate) use network::Accumulator;
pub(crate) use value::{Calibration, LOGIT, MAX_EVAL, Value, expected_points, sigmoid};
pub use weights::NetworkError;

#[cfg(test)]
mod tests;
