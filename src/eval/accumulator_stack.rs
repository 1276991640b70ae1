//! Evaluation along the lines of a search: each board's value comes from a cache, or from its parent's accumulator.

use std::io;

use bytemuck::Zeroable;

use super::{
    evaluator::Evaluator,
    horizon::Horizon,
    kernels::Kernels,
    move_list_cache::{CacheKey, MoveListCache},
    network::{Accumulator, CellFeatures},
    value::{Logits, Value},
};
use crate::{
    platform::{Pages, cold_path, simd::prefetch},
    rules::{Bitboards, Move, MoveList},
};

/// Through iterations and transpositions, a search meets half of its boards again. A larger cache of their values would
/// itself miss the processor's cache too often.
const CACHED_VALUES: usize = 1 << 16;
/// An entry of that cache is a key with the value in these bits. The entry's index already holds those bits of the key.
const VALUE_BITS: u64 = 0xFFFF;

/// One thread's state for the boards from the root to the current one. Its caches never change a result.
#[derive(Zeroable)]
pub(crate) struct AccumulatorStack {
    /// One for each ply.
    accumulators: [Accumulator; AccumulatorStack::PLIES],
    values: [u64; CACHED_VALUES],
    lists: MoveListCache,
    /// Mixed into the caches' keys, so that a search finds no entry of another evaluator or horizon.
    salt: u64,
    features: CellFeatures,
}

/// In these methods, `key` is a hash of the board, and `ply` is the board's distance from the root.
impl AccumulatorStack {
    pub const PLIES: usize = 128;

    pub fn new() -> io::Result<Pages<AccumulatorStack>> {
        Pages::one()
    }

    /// Evaluates the root's board from scratch. Its horizon holds for all the boards below it.
    #[inline(always)]
    pub fn begin(&mut self, simd: impl Kernels, evaluator: &Evaluator, board: &Bitboards, horizon: Horizon) -> Value {
        // The lone bit keeps the empty board's key, which is 0, from matching an empty entry.
        self.salt = u64::from(evaluator.checksum().unwrap_or(0)) << 32 | 1 << 31 | (horizon.index() as u64) << 16;
        let Some(network) = evaluator.network() else { return evaluator.value_from_scratch(board, horizon) };
        network.refresh(simd, board, horizon, &mut self.accumulators[0])
    }

    /// Prefetches the board's entry in the cache of values.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.values[key as usize % CACHED_VALUES]);
    }

    /// Evaluates the board that `played`, or a pass, led to. Its parent must be the last board evaluated at `ply - 1`.
    #[inline(always)]
    pub fn advance(
        &mut self,
        simd: impl Kernels,
        evaluator: &Evaluator,
        (board, key): (&Bitboards, u64),
        played: Move,
        ply: usize,
    ) -> Value {
        let Some(network) = evaluator.network() else {
            cold_path();
            // Only the current network knows of horizons.
            return evaluator.value_from_scratch(board, Horizon::OPEN);
        };
        let (entry, check) = (&mut self.values[key as usize % CACHED_VALUES], (key ^ self.salt) & !VALUE_BITS);
        let cached = (*entry & !VALUE_BITS == check).then_some((*entry as i16).into());
        let value = network.advance(simd, board, played, &mut self.accumulators[..=ply], cached);
        *entry = check | u64::from(value as u16);
        value
    }

    /// Prefetches what [`AccumulatorStack::list_with_policy`] will read, and what the values after those moves will.
    #[inline(always)]
    pub fn prefetch_for_moves(&self, evaluator: &Evaluator, key: u64, ply: usize) {
        self.lists.prefetch(key);
        if let Some(network) = evaluator.network() {
            network.prefetch_for_moves(&self.accumulators[..=ply]);
        }
    }

    /// Lists every move of the last board evaluated at `ply`, with the policy's logits.
    #[inline(always)]
    pub fn list_with_policy(
        &mut self,
        simd: impl Kernels,
        evaluator: &Evaluator,
        (board, key): (&Bitboards, u64),
        ply: usize,
        (moves, logits): (&mut MoveList, &mut Logits),
    ) {
        let whole_key = CacheKey { board: *board, evaluator: self.salt };
        if self.lists.probe(key, whole_key, moves, logits) {
            return;
        }
        board.list_moves(simd, moves);
        self.policy_logits(simd, evaluator, (board, ply), moves, logits);
        self.lists.store(key, whole_key, moves, logits);
    }

    /// The policy's logits for some moves of the last board evaluated at `ply`.
    #[inline(always)]
    pub fn policy_logits(
        &mut self,
        simd: impl Kernels,
        evaluator: &Evaluator,
        (board, ply): (&Bitboards, usize),
        moves: &MoveList,
        logits: &mut Logits,
    ) {
        match evaluator.network() {
            None => evaluator.logits_from_scratch(board, moves, logits),
            Some(network) => network.policy_logits(simd, &self.accumulators[ply], moves, &mut self.features, logits),
        }
    }
}
