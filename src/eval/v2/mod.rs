//! Networks of version 2. Their weights are tied under the board's symmetries, so all 12 images of a position get one value.

mod line_table;
mod policy_net;
pub(crate) mod shape;
mod value_net;
pub(crate) mod weights;

pub(super) use policy_net::{CellFeatures, PolicyNet};
pub(super) use value_net::{ValueNet, ValueSums};
