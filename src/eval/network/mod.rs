//! The network as the search runs it: incrementally, and in integers. `docs/network.md` has its diagram and formulas.
//!
//! Its weights are tied under the board's symmetries, so all 12 images of a position get one value and one policy.

mod accumulator;
mod channels;
mod heads;
mod line_table;
mod policy_net;
pub(crate) mod shape;
mod value_net;
pub(crate) mod weights;

pub(super) use accumulator::{Accumulator, Network};
pub(super) use policy_net::CellFeatures;
