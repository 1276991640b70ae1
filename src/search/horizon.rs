//! The search past its depth: one ply of pushes, and then ejections until the position is quiet.

use super::{
    endgame::faces_last_ejection,
    node::{Expect, Window},
    ordering::Scope,
    worker::Worker,
};
use crate::{eval::Value, rules::Board, simd::Simd};

impl<S: Simd> Worker<'_, S> {
    pub fn quiesce(&mut self, board: &Board, ply: usize, window: Window, scope: Scope) -> Value {
        self.simd.run(
            #[inline(always)]
            || {
                // Standing still is no option, and any move may be the defence.
                if faces_last_ejection(board) {
                    let expect = if window.is_null() { Expect::FailLow } else { Expect::Exact };
                    return self.search(board, ply, 1, window, expect);
                }
                if let Some(value) = self.enter(board, ply) {
                    return value;
                }
                let eval = self.assess(board, ply);
                if eval >= window.beta {
                    return eval;
                }
                let hopeless = eval + self.params().horizon_push_margin <= window.alpha;
                self.try_pushes(board, ply, window, if hopeless { Scope::Ejections } else { scope }, eval)
            },
        )
    }

    #[inline(always)]
    fn try_pushes(&mut self, board: &Board, ply: usize, mut window: Window, scope: Scope, eval: Value) -> Value {
        if scope == Scope::Ejections && !board.can_eject() {
            return eval;
        }
        let on_main_line = !window.is_null();
        let mut best = eval;
        window.alpha = window.alpha.max(eval);
        let mut picker = self.rank_moves(board, ply, scope);
        let mut tried = 0;
        while let Some(ranked) = picker.next(&self.memory.moves) {
            let push = ranked.candidate();
            if tried >= self.params().horizon_push_count {
                break;
            }
            tried += 1;
            let child = self.play(board, ply, push);
            let value = -self.quiesce(&child, ply + 1, window.flipped(), Scope::Ejections);
            best = best.max(value);
            if value >= window.beta || self.aborted {
                break;
            }
            if value > window.alpha {
                window.alpha = value;
                if on_main_line {
                    self.extend_line(ply, push);
                }
            }
        }
        best
    }
}
