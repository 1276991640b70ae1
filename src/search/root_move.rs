//! What the search knows of each move at the root.

use super::{value::is_decisive, worker::Worker};
use crate::{
    eval::{Kernels, Value},
    rules::Move,
};

pub(super) struct RootMove {
    pub first: Move,
    /// The rest of its principal variation.
    pub replies: Vec<Move>,
    /// The value from the last iteration in which the move was among the best, with its `bonus`.
    pub value: Value,
    /// What `Variety` adds to the move's value.
    pub bonus: Value,
    pub depth: u32,
    /// The value is a forced win or loss that has been shown, so later iterations can only find a faster one.
    pub is_forced: bool,
    pub nodes: u64,
    /// How far the move's prior, a sum of its policy logit and the static value after it, falls short of the best prior.
    pub gap: i32,
}

impl<S: Kernels> Worker<'_, S> {
    /// Gives a move the value and the principal variation of the search that has just ended below it.
    pub fn record(&self, searched: &mut RootMove, value: Value, depth: u32) {
        (searched.value, searched.depth, searched.is_forced) = (value, depth, is_decisive(value));
        searched.replies.clear();
        searched.replies.extend(&self.thread.pvs[1][..self.thread.stack[1].pv_length]);
    }
}
