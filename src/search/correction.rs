//! Correction history: adjusting the static evaluation by how wrong it has lately been in similar positions.

use super::{
    history::FULL_CORRECTION,
    table::{Bound, Entry},
    value::is_decisive,
    worker::Worker,
};
use crate::{
    eval::{MAX_EVAL, Value},
    platform::simd::{Simd, prefetch},
    rules::{Bitboards, MOVE_SLOTS, Move, WINNING_SCORE},
};

#[inline(always)]
fn correction_indexes(board: &Bitboards, reached_by: Move) -> [usize; 3] {
    let hash = |marbles: u64| (marbles.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - MOVE_SLOTS.ilog2())) as usize;
    [hash(board.own), hash(board.foe), reached_by.slot()]
}

impl<S: Simd> Worker<'_, S> {
    /// Starts to fetch what [`Worker::corrected`] will need for this board.
    #[inline(always)]
    pub fn prefetch_correction(&self, board: &Bitboards, ply: usize, reached_by: Move) {
        let tables = &self.memory.histories.corrections[self.side(ply)];
        for (table, index) in tables.iter().zip(correction_indexes(board, reached_by)) {
            prefetch(&table[index]);
        }
    }

    /// The evaluation as the search uses it.
    #[inline(always)]
    pub fn corrected(&self, board: &Bitboards, ply: usize, eval: Value) -> Value {
        let (params, tables) = (self.params(), &self.memory.histories.corrections[self.side(ply)]);
        let [own, foe, last] = correction_indexes(board, self.memory.frames[ply].reached_by);
        let correction = i32::from(tables[0][own]) * params.correction_own
            + i32::from(tables[1][foe]) * params.correction_foe
            + i32::from(tables[2][last]) * params.correction_move;
        (self.by_the_rules(board, ply, eval) + correction / FULL_CORRECTION).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// The network knows neither how long the game has stood still, nor how it ends at the length limit. Where a lead wins
    /// there, that is reason enough to try something, and boldness only loses games.
    #[inline(always)]
    fn by_the_rules(&self, board: &Bitboards, ply: usize, eval: Value) -> Value {
        let Some(plies) = self.task.endings.plies_to_hold(ply) else { return eval + self.boldness.bonus(board, ply) };
        let (params, plies) = (self.params(), plies.min(10_000) as i32);
        let lead = board.own_score.min(WINNING_SCORE) as i32 - board.foe_score.min(WINNING_SCORE) as i32;
        // The nearer the limit, the more a lead counts, and the less all else does. A second marble adds little, so the
        // side that is behind has more to gain from a risk than to lose.
        let position = eval * plies / (plies + params.lead_position_plies);
        let worth = params.lead_worth + params.lead_per_marble * (lead.abs() - 1);
        let nearness = 256 * params.lead_plies.pow(2) / (params.lead_plies.pow(2) + plies.pow(2));
        // A lead in a bad position will not last. Without this, the engine ruins its position to take a marble.
        // Near the limit it need not last long, and the side behind must turn its better position into marbles.
        let doubt = params.lead_doubt + params.lead_trust * nearness / 256;
        let safety = (lead.signum() * position + doubt).clamp(0, doubt);
        position + lead.signum() * (worth * nearness / 256) * safety / doubt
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
        let (indexes, side) = (correction_indexes(board, self.memory.frames[ply].reached_by), self.side(ply));
        for (table, index) in self.memory.histories.corrections[side].iter_mut().zip(indexes) {
            table[index] += (step - i32::from(table[index]) * step.abs() / FULL_CORRECTION) as i16;
        }
    }
}
