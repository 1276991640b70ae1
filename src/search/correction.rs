//! Correction history: adjusting the static evaluation by how wrong it has lately been in similar positions.

use super::{
    history::MAX_CORRECTION,
    table::{Bound, Entry},
    value::is_decisive,
    worker::Worker,
};
use crate::{
    eval::{Kernels, MAX_EVAL, Value},
    platform::simd::prefetch,
    rules::{Bitboards, MOVE_SLOTS, Move},
};

#[inline(always)]
fn correction_indexes(board: &Bitboards, reached_by: Move) -> [usize; 3] {
    let hash = |marbles: u64| (marbles.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - MOVE_SLOTS.ilog2())) as usize;
    [hash(board.own), hash(board.foe), reached_by.slot()]
}

impl<S: Kernels> Worker<'_, S> {
    /// Prefetches the entries that [`Worker::corrected`] will read for this board.
    #[inline(always)]
    pub fn prefetch_correction(&self, board: &Bitboards, ply: usize, reached_by: Move) {
        let tables = &self.thread.histories.corrections[self.side(ply)];
        for (table, index) in tables.iter().zip(correction_indexes(board, reached_by)) {
            prefetch(&table[index]);
        }
    }

    /// The static evaluation `eval` with what the correction history adds.
    #[inline(always)]
    pub fn corrected(&self, board: &Bitboards, ply: usize, eval: Value) -> Value {
        let (params, tables) = (self.params(), &self.thread.histories.corrections[self.side(ply)]);
        let [own, foe, last] = correction_indexes(board, self.thread.stack[ply].reached_by);
        let correction = i32::from(tables[0][own]) * params.correction_own
            + i32::from(tables[1][foe]) * params.correction_foe
            + i32::from(tables[2][last]) * params.correction_move;
        (eval + correction / MAX_CORRECTION).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// Learns from a node whose search found its evaluation too high or too low.
    #[inline(always)]
    pub fn update_correction_history(&mut self, board: &Bitboards, ply: usize, result: &Entry) {
        let error = result.value - self.thread.stack[ply].eval;
        let is_known = result.bound != if error > 0 { Bound::Upper } else { Bound::Lower };
        if !is_known || is_decisive(result.value) || result.best.ejects() {
            return;
        }
        let step =
            (error * result.depth * self.params().correction_rate / 64).clamp(-MAX_CORRECTION / 4, MAX_CORRECTION / 4);
        let (indexes, side) = (correction_indexes(board, self.thread.stack[ply].reached_by), self.side(ply));
        for (table, index) in self.thread.histories.corrections[side].iter_mut().zip(indexes) {
            table[index] += (step - i32::from(table[index]) * step.abs() / MAX_CORRECTION) as i16;
        }
    }
}
