//! What the search knows of the sixth ejection: when it threatens, and how soon it can come.

use super::{
    ordering::MoveScope,
    value::{loss_at, win_at},
    window::Window,
    worker::Worker,
};
use crate::{
    eval::{Kernels, Value},
    platform::cold_path,
    rules::{Bitboards, WINNING_SCORE},
};

/// A side that has this number of legal moves is not about to be left without one.
const AMPLE_MOVES: u64 = 20;

/// Whether the side to move loses at once if it passes: Abalone's check.
#[inline(always)]
pub(super) fn faces_last_ejection(board: &Bitboards) -> bool {
    if board.foe_score + 1 < WINNING_SCORE {
        return false;
    }
    cold_path();
    board.passed().can_eject()
}

impl<S: Kernels> Worker<'_, S> {
    /// Whether the window asks only about a win or loss so near that every move can be tried.
    #[inline(always)]
    pub fn is_proving(&self, window: Window) -> bool {
        window.distance_from_zero() >= win_at(self.proven_plies)
    }

    /// The moves that a proof must try: all of them, except those that lose at once.
    #[inline(always)]
    pub fn necessary_scope(&self, board: &Bitboards, ply: usize) -> MoveScope {
        let must_defend = faces_last_ejection(board) && !self.task.endings.reaches_length_limit(ply + 1);
        if must_defend { MoveScope::Defences } else { MoveScope::All }
    }

    /// Mate-distance pruning: the bound for a node whose decisive window lies beyond the fastest win or loss from it.
    #[inline(always)]
    pub fn mate_distance_bound(&self, board: &Bitboards, ply: usize, window: Window) -> Option<Value> {
        let win = win_at(self.earliest_loss(&board.passed(), ply, ply + 1));
        let loss = loss_at(self.earliest_loss(board, ply, ply + 2));
        if window.alpha >= win { Some(win) } else { (window.beta <= loss).then_some(loss) }
    }

    /// The first ply at which the side to move on `board` could have lost. The foe's next move would lead to ply `next`.
    #[inline(always)]
    fn earliest_loss(&self, board: &Bitboards, ply: usize, next: usize) -> usize {
        let ejections_needed = (WINNING_SCORE - board.foe_score) as usize;
        let moves_needed = ejections_needed + usize::from(!board.passed().can_eject());
        let by_ejections = next + 2 * (moves_needed - 1);
        let may_end_otherwise =
            self.task.endings.reaches_length_limit(by_ejections) || board.count_moves(self.simd) < AMPLE_MOVES;
        if may_end_otherwise { ply + 1 } else { by_ejections }
    }
}
