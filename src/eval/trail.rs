//! Evaluation along the lines of a search: each board from the one before it, or from memory.

use std::io;

use bytemuck::Zeroable;

use super::{
    classic,
    evaluator::Evaluator,
    network::Accumulator,
    recent_lists::{RecentLists, Subject},
    v2::CellFeatures,
    value::{Logits, Value},
};
use crate::{
    platform::{
        Pages, cold_path,
        simd::{Simd, prefetch},
    },
    rules::{Bitboards, Move, MoveList},
};

/// Iterations and transpositions meet half of a search's boards again. More than this would miss the cache too often.
const REMEMBERED: usize = 1 << 16;
/// A remembered value takes the place of these bits of its key, which its index holds.
const VALUE_BITS: u64 = 0xFFFF;

/// One thread's state for the boards from the root to the current one. What it remembers never changes a result.
#[derive(Zeroable)]
pub(crate) struct Trail {
    /// By ply.
    accumulators: [Accumulator; Trail::PLIES],
    values: [u64; REMEMBERED],
    lists: RecentLists,
    /// Tells the evaluators apart.
    salt: u64,
    features: CellFeatures,
}

impl Trail {
    pub const PLIES: usize = 128;

    pub fn new() -> io::Result<Pages<Trail>> {
        Pages::one()
    }

    /// Evaluates the board at ply 0.
    #[inline(always)]
    pub fn begin(&mut self, simd: impl Simd, evaluator: &Evaluator, board: &Bitboards) -> Value {
        // The last bit keeps the empty board's key, which is 0, from matching an empty entry.
        self.salt = evaluator.network().map_or(0, |network| u64::from(network.checksum) << 32 | 1 << 31);
        let Some(network) = evaluator.network() else { return classic::evaluate(board) };
        network.refresh(simd, board, &mut self.accumulators[0])
    }

    /// Starts to fetch what is remembered of the board with this key.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.values[key as usize % REMEMBERED]);
    }

    /// Evaluates the board that `played`, or a pass, led to from the last one at the ply before. `key` is a hash of it.
    #[inline(always)]
    pub fn advance(
        &mut self,
        simd: impl Simd,
        evaluator: &Evaluator,
        (board, key): (&Bitboards, u64),
        played: Move,
        ply: usize,
    ) -> Value {
        let Some(network) = evaluator.network() else {
            cold_path();
            return classic::evaluate(board);
        };
        let (entry, check) = (&mut self.values[key as usize % REMEMBERED], (key ^ self.salt) & !VALUE_BITS);
        let known = (*entry & !VALUE_BITS == check).then_some((*entry as i16).into());
        let value = network.advance(simd, board, played, &mut self.accumulators[..=ply], known);
        *entry = check | u64::from(value as u16);
        value
    }

    /// Starts to fetch what [`Trail::list_with_policy`] will need, and the values after those moves.
    #[inline(always)]
    pub fn prefetch_for_moves(&self, evaluator: &Evaluator, key: u64, ply: usize) {
        self.lists.prefetch(key);
        if let Some(network) = evaluator.network() {
            network.prefetch_for_moves(&self.accumulators[..=ply]);
        }
    }

    /// Lists every move of the last board at this ply, with the policy for them. `key` is a hash of the board.
    #[inline(always)]
    pub fn list_with_policy(
        &mut self,
        simd: impl Simd,
        evaluator: &Evaluator,
        (board, key): (&Bitboards, u64),
        ply: usize,
        (moves, logits): (&mut MoveList, &mut Logits),
    ) {
        let subject = Subject { board: *board, evaluator: self.salt };
        if self.lists.recall(key, subject, moves, logits) {
            return;
        }
        board.list_moves(simd, moves);
        self.policy_logits(simd, evaluator, ply, moves, logits);
        self.lists.keep(key, subject, moves, logits);
    }

    /// The policy for moves of the last board at this ply.
    #[inline(always)]
    pub fn policy_logits(
        &mut self,
        simd: impl Simd,
        evaluator: &Evaluator,
        ply: usize,
        moves: &MoveList,
        logits: &mut Logits,
    ) {
        match evaluator.network() {
            None => classic::policy_logits(moves, logits),
            Some(network) => {
                network.policy_logits(simd, &mut self.accumulators[..=ply], moves, &mut self.features, logits)
            }
        }
    }
}
