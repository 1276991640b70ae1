//! Finding and proving forced wins at the root. The usual search is selective, and so overlooks wins that begin with an
//! unlikely move. These searches try every move, but ask only about a win within a few plies.

use super::{
    node::NodeType,
    root_move::RootMove,
    value::{INFINITY, LONGEST_WIN, is_decisive, plies_to_end, win_at},
    window::Window,
    worker::Worker,
};
use crate::{
    eval::{Kernels, LOGIT, Value},
    rules::Bitboards,
};

/// A selective search goes this number of plies deeper than a win's length before it gives up on finding a faster one.
pub(super) const SPARE_DEPTH: u32 = 8;
/// Trying every move takes too long for a win of more plies than this.
const LONGEST_EXHAUSTIVE_WIN: u32 = 9;

/// From this value on, the root looks for short wins.
const WINNING: Value = 3 * LOGIT / 2;
/// The length of each of those wins in plies, and the nodes after which looking for it adds little to the search's cost.
pub(super) const WINS_TO_SEEK: [(u32, u64); 3] = [(3, 10_000), (5, 40_000), (7, 120_000)];
/// At n times [`WINNING`] the root looks after 1/n of those nodes, for n up to this. When a side is that far ahead, the
/// next iteration may meet a long win, and take twenty times as long as all before it.
const MOST_HASTE: Value = 6;

impl<S: Kernels> Worker<'_, S> {
    /// For `go mate`: tries every line for the shortest win within the limit, if that is short enough to be feasible.
    pub fn seek_wanted_win(&mut self, moves: &mut [RootMove]) {
        let longest = self.task.limits.mate_plies.filter(|&plies| plies <= LONGEST_EXHAUSTIVE_WIN);
        for plies in 1..=longest.unwrap_or(0) {
            if !self.has_wanted_win(&moves[0]) {
                self.seek_win(moves, plies);
            }
        }
    }

    pub fn has_wanted_win(&self, best: &RootMove) -> bool {
        self.task
            .limits
            .mate_plies
            .is_some_and(|plies| best.depth > 0 && best.value >= win_at(plies.min(LONGEST_WIN) as usize))
    }

    pub fn is_time_to_seek(&self, best: &RootMove, usual_nodes: u64) -> bool {
        let haste = (best.value / WINNING).clamp(0, MOST_HASTE) as u64;
        self.task.line_count == 1 && self.nodes * haste >= usual_nodes
    }

    /// Tries every line for a forced win within `plies`, and puts the move that begins one first.
    pub fn seek_win(&mut self, moves: &mut [RootMove], plies: u32) {
        let window = Window { alpha: win_at(plies as usize + 1), beta: INFINITY };
        let usual = std::mem::replace(&mut self.proven_plies, plies as usize + 1);
        for nth in 0..moves.len() {
            let child = self.make_move(&self.task.root.board, 0, moves[nth].first);
            let value = -self.search_or_quiesce(&child, 1, plies as i32 - 1, window.flipped(), NodeType::Pv);
            if !self.aborted && value > window.alpha {
                self.record(&mut moves[nth], value, self.root_depth.max(1) as u32);
                moves[..=nth].rotate_right(1);
                break;
            }
        }
        self.proven_plies = usual;
    }

    /// Looks for a faster win or loss than the one that the move is known to lead to, and otherwise keeps the known one,
    /// which a deeper selective search may well miss. Returns whether the move's value is then above `floor`.
    pub fn search_for_faster_end(
        &mut self,
        child: &Bitboards,
        searched: &mut RootMove,
        depth: u32,
        floor: Value,
    ) -> bool {
        let known = searched.value;
        let window =
            if known > 0 { Window { alpha: known, beta: INFINITY } } else { Window { alpha: -INFINITY, beta: known } };
        let value = -self.search_or_quiesce(child, 1, depth as i32 - 1, window.flipped(), NodeType::Pv);
        if !self.aborted {
            if window.alpha < value && value < window.beta {
                self.record(searched, value, depth);
            }
            searched.depth = depth;
        }
        !self.aborted && searched.value > floor
    }

    /// Whether every reported line is a win or a loss whose length is final. Once the selective search has had
    /// [`SPARE_DEPTH`] plies to find a faster end, each call lets the next iteration prove ends that are one move longer.
    pub fn is_result_proven(&mut self, moves: &[RootMove], depth: u32) -> bool {
        let plies_of =
            |searched: &RootMove| if is_decisive(searched.value) { plies_to_end(searched.value) } else { u32::MAX };
        let longest = moves.iter().take(self.task.line_count).map(plies_of).max().unwrap_or(0);
        if depth < longest.saturating_add(SPARE_DEPTH) {
            return false;
        }
        // The proof is skipped on a clock and in self-play, where the time is better spent on other moves.
        let limits = self.task.limits;
        let is_thrifty = limits.clock.is_some() || limits.soft_nodes.is_some() || limits.depth.is_some();
        let is_proven = self.proven_plies >= longest as usize || is_thrifty;
        self.proven_plies += if is_proven { 0 } else { 2 };
        is_proven
    }
}
