//! Quiescence search, past the horizon: one ply of pushes, and then ejections until the position is quiet.

use super::{
    endgame::faces_last_ejection,
    ordering::MoveScope,
    value::{INFINITY, is_loss},
    window::Window,
    worker::Worker,
};
use crate::{
    eval::{Kernels, Value},
    rules::Bitboards,
};

impl<S: Kernels> Worker<'_, S> {
    pub fn quiesce(&mut self, board: &Bitboards, ply: usize, window: Window, scope: MoveScope) -> Value {
        self.simd.run(
            #[inline(always)]
            move || {
                if let Some(value) = self.enter(board, ply, window) {
                    return value;
                }
                let eval = self.static_eval(board, ply);
                let is_hopeless = eval + self.params().quiescence_push_margin <= window.alpha;
                let (scope, stand_pat) = match scope {
                    // As in check in chess, the side cannot stand pat, and a quiet move may be its defence.
                    _ if faces_last_ejection(board) => (self.necessary_scope(board, ply), -INFINITY),
                    _ if eval >= window.beta => return eval,
                    MoveScope::Pushes if !is_hopeless => (MoveScope::Pushes, eval),
                    _ if board.can_eject() => (MoveScope::Ejections, eval),
                    _ => return eval,
                };
                self.try_forcing_moves(board, ply, window, scope, stand_pat)
            },
        )
    }

    /// `stand_pat` is the value of making none of the moves.
    #[inline(always)]
    fn try_forcing_moves(
        &mut self,
        board: &Bitboards,
        ply: usize,
        mut window: Window,
        scope: MoveScope,
        stand_pat: Value,
    ) -> Value {
        let is_pv = !window.is_null();
        let mut best = stand_pat;
        window.alpha = window.alpha.max(stand_pat);
        let mut picker = self.rank_moves(board, ply, scope);
        let mut tried = 0;
        while (tried < self.params().quiescence_push_count || is_loss(best))
            && let Some(ranked) = picker.next(self.simd, &self.thread.moves)
        {
            tried += 1;
            let child = self.make_move(board, ply, ranked.candidate());
            let value = -self.quiesce(&child, ply + 1, window.flipped(), MoveScope::Ejections);
            best = best.max(value);
            if value >= window.beta || self.aborted {
                break;
            }
            if value > window.alpha {
                window.alpha = value;
                if is_pv {
                    self.update_pv(ply, ranked.candidate());
                }
            }
        }
        best
    }
}
