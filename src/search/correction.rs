//! Correction history: adjusting the static evaluation by how wrong it has lately been in similar positions.

use super::{
    history::FULL_CORRECTION,
    table::{Bound, Entry},
    value::is_decisive,
    worker::Worker,
};
use crate::{
    eval::{MAX_EVAL, Value},
    platform::simd::Simd,
    rules::{Bitboards, MOVE_SLOTS},
};

impl<S: Simd> Worker<'_, S> {
    #[inline(always)]
    fn correction_indexes(&self, board: &Bitboards, ply: usize) -> [usize; 3] {
        let hash = |marbles: u64| (marbles.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - MOVE_SLOTS.ilog2())) as usize;
        [hash(board.own), hash(board.foe), self.memory.frames[ply].reached_by.slot()]
    }

    /// The evaluation as the search uses it.
    #[inline(always)]
    pub fn corrected(&self, board: &Bitboards, ply: usize, eval: Value) -> Value {
        let (params, tables) = (self.params(), &self.memory.histories.corrections[self.side(ply)]);
        let [own, foe, last] = self.correction_indexes(board, ply);
        let correction = i32::from(tables[0][own]) * params.correction_own
            + i32::from(tables[1][foe]) * params.correction_foe
            + i32::from(tables[2][last]) * params.correction_move;
        // A lead that has brought no ejection for long is worth less, so the leader tries something.
        let stale = (self.memory.frames[ply].quiet_plies - params.stale_after).clamp(0, STALEST);
        let faded = eval - eval * stale * params.stale_fade / (STALEST * 256);
        (faded + correction / FULL_CORRECTION).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// Learns from a node whose search found its evaluation too high or too low.
    #[inline(always)]
    pub fn learn_error(&mut self, board: &Bitboards, ply: usize, result: &Entry) {
        let error = result.value - self.memory.frames[ply].eval;
        let is_known = result.bound != if error > 0 { Bound::Upper } else { Bound::Lower };
        if !is_known || is_decisive(result.value) || result.best.ejects() {
            return;
        }
        let step = (error * result.depth * self.params().correction_rate / 64)
            .clamp(-FULL_CORRECTION / 4, FULL_CORRECTION / 4);
        let (indexes, side) = (self.correction_indexes(board, ply), self.side(ply));
        for (table, index) in self.memory.histories.corrections[side].iter_mut().zip(indexes) {
            table[index] += (step - i32::from(table[index]) * step.abs() / FULL_CORRECTION) as i16;
        }
    }
}

/// The fade is complete so many plies after it begins.
const STALEST: i32 = 128;
