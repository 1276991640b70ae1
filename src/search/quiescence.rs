//! Quiescence search, past the horizon: one ply of pushes, and then ejections until the position is quiet.

use super::{
    endgame::faces_last_ejection,
    ordering::Scope,
    value::{INFINITY, is_loss},
    window::Window,
    worker::Worker,
};
use crate::{eval::Value, platform::simd::Simd, rules::Bitboards};

impl<S: Simd> Worker<'_, S> {
    pub fn quiesce(&mut self, board: &Bitboards, ply: usize, window: Window, scope: Scope) -> Value {
        self.simd.run(
            #[inline(always)]
            move || {
                if let Some(value) = self.enter(board, ply, window) {
                    return value;
                }
                let eval = self.assess(board, ply);
                let is_hopeless = eval + self.params().quiescence_push_margin <= window.alpha;
                let (scope, standing) = match scope {
                    // Standing still is no option, and any move may be the defence.
                    _ if faces_last_ejection(board) => (self.necessary_scope(board, ply), -INFINITY),
                    _ if eval >= window.beta => return eval,
                    Scope::Pushes if !is_hopeless => (Scope::Pushes, eval),
                    _ if board.can_eject() => (Scope::Ejections, eval),
                    _ => return eval,
                };
                self.try_forcing_moves(board, ply, window, scope, standing)
            },
        )
    }

    /// `standing` is the value of making none of the moves.
    #[inline(always)]
    fn try_forcing_moves(
        &mut self,
        board: &Bitboards,
        ply: usize,
        mut window: Window,
        scope: Scope,
        standing: Value,
    ) -> Value {
        let on_main_line = !window.is_null();
        let mut best = standing;
        window.alpha = window.alpha.max(standing);
        let mut picker = self.rank_moves(board, ply, scope);
        let mut tried = 0;
        while (tried < self.params().quiescence_push_count || is_loss(best))
            && let Some(ranked) = picker.next(self.simd, &self.memory.moves)
        {
            tried += 1;
            let child = self.play(board, ply, ranked.candidate());
            let value = -self.quiesce(&child, ply + 1, window.flipped(), Scope::Ejections);
            best = best.max(value);
            if value >= window.beta || self.aborted {
                break;
            }
            if value > window.alpha {
                window.alpha = value;
                if on_main_line {
                    self.extend_line(ply, ranked.candidate());
                }
            }
        }
        best
    }
}
