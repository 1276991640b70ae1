//! The order in which moves are tried: the network's policy, adjusted by what has worked so far in this game.

use super::{history::MAX_HISTORY, picker::MovePicker, worker::Worker};
use crate::{
    eval::Kernels,
    rules::{Bitboards, Move},
};

/// What the greatest history score adds to a move's ordering score. It is a power of two, so that scaling is a shift.
const HISTORY_BONUS: i32 = 512;

/// Which moves a node tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveScope {
    All,
    /// Those that stop a sixth ejection or, if none does, any one.
    Defences,
    Pushes,
    Ejections,
}

impl<S: Kernels> Worker<'_, S> {
    /// Generates and ranks the moves of an evaluated node.
    #[inline(always)]
    pub fn rank_moves(&mut self, board: &Bitboards, ply: usize, scope: MoveScope) -> MovePicker {
        self.simd.run(
            #[inline(always)]
            move || self.rank_steps(board, ply, scope),
        )
    }

    #[inline(always)]
    fn rank_steps(&mut self, board: &Bitboards, ply: usize, scope: MoveScope) -> MovePicker {
        let (simd, side, params, evaluator) = (self.simd, self.side(ply), self.params(), self.task.evaluator);
        let thread = &mut *self.thread;
        match scope {
            MoveScope::All => {
                let scored = (&mut thread.moves.list, &mut thread.moves.logits);
                thread.accumulators.list_with_policy(simd, evaluator, (board, thread.stack[ply].key), ply, scored);
            }
            MoveScope::Defences => {
                board.list_moves(simd, &mut thread.moves.list);
                let threat = board.passed().ejection_cells();
                thread.moves.list.narrow(
                    #[inline(always)]
                    |defence| defence.changes(threat) && !board.after(defence).can_eject(),
                );
            }
            MoveScope::Pushes => board.list_pushes(simd, &mut thread.moves.list),
            MoveScope::Ejections => board.list_ejections(simd, &mut thread.moves.list),
        }
        let (frame, histories) = (&thread.stack[ply], &thread.histories);
        let counter = Move::from_slot(histories.counters[side][frame.reached_by.slot()].into());
        let killer = frame.killer;
        // The list of all moves already has its logits, and a single move needs no ordering.
        if scope != MoveScope::All && thread.moves.list.len() > 1 {
            thread.accumulators.policy_logits(
                simd,
                evaluator,
                (board, ply),
                &thread.moves.list,
                &mut thread.moves.logits,
            );
        }
        let picker = thread.moves.rank(
            frame.moves_from,
            #[inline(always)]
            |candidate| histories.success(side, candidate) as i16,
            #[inline(always)]
            |candidate, success| {
                let when = |holds: bool, bonus: i32| if holds { bonus as i16 } else { 0 };
                (success >> (MAX_HISTORY / HISTORY_BONUS).ilog2())
                    + when(candidate == killer, params.order_killer)
                    + when(candidate == counter, params.order_counter)
            },
        );
        thread.stack[ply + 1].moves_from = picker.end();
        picker
    }

    /// Rewards the move that caused a cut-off, and penalises those that were tried before it.
    #[inline(always)]
    pub fn update_histories(&mut self, ply: usize, depth: i32, best: Move, failed: &[Move]) {
        let (side, params) = (self.side(ply), self.params());
        let (frame, histories) = (&mut self.thread.stack[ply], &mut self.thread.histories);
        frame.killer = best;
        histories.counters[side][frame.reached_by.slot()] = best.slot() as u16;
        histories.update(side, best, (params.history_bonus_per_ply * depth).min(params.history_step_limit));
        for &tried in failed {
            histories.update(side, tried, -(params.history_malus_per_ply * depth).min(params.history_step_limit));
        }
    }
}
