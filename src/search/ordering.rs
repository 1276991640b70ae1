//! The order in which moves are tried: the network's policy, adjusted by what has worked so far in this game.

use super::{history::FULL_HISTORY, picker::Picker, worker::Worker};
use crate::{
    platform::simd::Simd,
    rules::{Bitboards, Move},
};

/// What a full history score adds to an order key. A power of two costs least.
const HISTORY_BONUS: i32 = 1024;

/// Which moves a node tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    /// Those that stop a sixth ejection or, if none does, any one.
    Defences,
    Pushes,
    Ejections,
}

impl<S: Simd> Worker<'_, S> {
    /// Generates and ranks the moves of an evaluated node.
    #[inline(always)]
    pub fn rank_moves(&mut self, board: &Bitboards, ply: usize, scope: Scope) -> Picker {
        self.simd.run(
            #[inline(always)]
            move || self.rank_steps(board, ply, scope),
        )
    }

    #[inline(always)]
    fn rank_steps(&mut self, board: &Bitboards, ply: usize, scope: Scope) -> Picker {
        let (simd, side, params, evaluator) = (self.simd, self.side(ply), self.params(), self.task.evaluator);
        let memory = &mut *self.memory;
        match scope {
            Scope::All => {
                let scored = (&mut memory.moves.list, &mut memory.moves.logits);
                memory.trail.list_with_policy(simd, evaluator, (board, memory.frames[ply].key), ply, scored);
            }
            Scope::Defences => {
                board.list_moves(simd, &mut memory.moves.list);
                let threat = board.passed().ejection_cells();
                memory.moves.list.narrow(
                    #[inline(always)]
                    |defence| defence.changes(threat) && !board.after(defence).can_eject(),
                );
            }
            Scope::Pushes => board.list_pushes(simd, &mut memory.moves.list),
            Scope::Ejections => board.list_ejections(simd, &mut memory.moves.list),
        }
        let (frame, histories) = (&memory.frames[ply], &memory.histories);
        let counter = Move::from_slot(histories.counters[side][frame.reached_by.slot()].into());
        let killer = frame.killer;
        // A whole list came with its logits, and a lone move needs no order.
        if scope != Scope::All && memory.moves.list.len() > 1 {
            memory.trail.policy_logits(simd, evaluator, ply, &memory.moves.list, &mut memory.moves.logits);
        }
        let picker = memory.moves.rank(
            frame.moves_from,
            #[inline(always)]
            |candidate| histories.success(side, candidate) as i16,
            #[inline(always)]
            |candidate, success| {
                let when = |holds: bool, bonus: i32| if holds { bonus as i16 } else { 0 };
                (success >> (FULL_HISTORY / HISTORY_BONUS).ilog2())
                    + when(candidate == killer, params.order_killer)
                    + when(candidate == counter, params.order_counter)
            },
        );
        memory.frames[ply + 1].moves_from = picker.end();
        picker
    }

    /// Learns from a move that caused a cut-off, and from those tried before it.
    #[inline(always)]
    pub fn learn(&mut self, ply: usize, depth: i32, best: Move, failed: &[Move]) {
        let (side, params) = (self.side(ply), self.params());
        let (frame, histories) = (&mut self.memory.frames[ply], &mut self.memory.histories);
        frame.killer = best;
        histories.counters[side][frame.reached_by.slot()] = best.slot() as u16;
        histories.nudge(side, best, (params.history_bonus_per_ply * depth).min(params.history_step_limit));
        for &tried in failed {
            histories.nudge(side, tried, -(params.history_malus_per_ply * depth).min(params.history_step_limit));
        }
    }
}
