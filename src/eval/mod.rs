//! Static evaluation: the network, and the classic hand-written terms.

mod classic;
mod evaluator;
pub(crate) mod file;
pub(crate) mod lines;
mod network;
mod recent_lists;
mod trail;
mod v1;
pub(crate) mod v2;
mod value;

#[cfg(feature = "board")]
pub(crate) use evaluator::BUILT_IN_CALIBRATION;
pub(crate) use evaluator::BUILT_IN_NETWORK;
pub use evaluator::Evaluator;
pub use file::NetworkError;
pub(crate) use trail::Trail;
pub(crate) use value::{Calibration, LOGIT, Logits, MAX_EVAL, Value, expected_points, sigmoid};

#[cfg(test)]
mod tests;
