//! Static evaluation: the network, and the classic hand-written terms.

mod accumulator_stack;
mod classic;
mod evaluator;
pub(crate) mod file;
mod horizon;
mod kernels;
pub(crate) mod lines;
mod move_list_cache;
pub(crate) mod network;
mod v1;
mod value;

pub(crate) use accumulator_stack::AccumulatorStack;
pub(crate) use evaluator::BUILT_IN_NETWORK;
pub use evaluator::Evaluator;
pub use file::NetworkError;
pub(crate) use horizon::Horizon;
pub(crate) use kernels::{Kernels, SUM_GROUP};
pub(crate) use value::{Calibration, LOGIT, Logits, MAX_EVAL, Value, expected_points, sigmoid};

#[cfg(test)]
mod tests;
