//! Networks of version 2. Their weights are tied under the board's symmetries, so all 12 images of a position get one value.

mod channels;
mod folding;
mod line_table;
mod policy_net;
pub(crate) mod shape;
mod value_net;
pub(crate) mod weights;

use std::io;

pub(super) use line_table::FIRST_RECORDS;
use line_table::LineTable;
pub(super) use policy_net::CellFeatures;
use policy_net::PolicyNet;
use value_net::ValueNet;
pub(super) use value_net::{Change, ValueSums};
use weights::Weights;

pub(super) struct Network {
    pub table: LineTable,
    pub value: ValueNet,
    pub policy: PolicyNet,
}

impl Network {
    pub fn new(weights: &Weights) -> io::Result<Network> {
        let table = LineTable::new(weights.shape.width, |batch| {
            ValueNet::fill(weights, batch);
            PolicyNet::fill(weights, batch);
        })?;
        Ok(Network { value: ValueNet::new(weights), policy: PolicyNet::new(weights), table })
    }
}
