//! Iterative deepening over the root's moves.

use std::cmp::Reverse;

use super::{
    boldness::Boldness,
    endgame::faces_last_ejection,
    key::search_key,
    node::Expect,
    observer::Progress,
    params::PLY,
    picker::MoveStack,
    report::{Line, Report, Score},
    value::{INFINITY, LONGEST_WIN, MAX_DEPTH, is_decisive, plies_to_end, win_at},
    window::Window,
    worker::{Memory, Worker},
};
use crate::{
    eval::{LOGIT, Value},
    platform::simd::Simd,
    rules::{Bitboards, Move},
};

/// How much deeper than a win's length a selective search goes before it gives up on finding a faster one.
const SPARE_DEPTH: u32 = 8;
/// Trying every move takes too long for a longer win than this.
const LONGEST_EXHAUSTIVE_WIN: u32 = 9;

/// A selective search overlooks wins that begin with an unlikely move. So from this value on, it also tries every line
/// for a win of so many plies, once it has spent so many nodes that this costs little more.
const WINNING: Value = 3 * LOGIT / 2;
const WINS_TO_SEEK: [(u32, u64); 3] = [(3, 10_000), (5, 40_000), (7, 120_000)];
/// At a multiple of `WINNING` it does so that many times sooner, up to this. There, the next iteration may meet a long win,
/// and take twenty times as long as all before it.
const MOST_HASTE: Value = 6;

struct RootMove {
    first: Move,
    /// The rest of its line.
    replies: Vec<Move>,
    /// From the last iteration in which it was among the best.
    value: Value,
    depth: u32,
    /// The value is a forced win or loss that has been shown, so later iterations can only find a faster one.
    is_forced: bool,
    nodes: u64,
    /// How far its promise, by the policy and the static value, falls short of the best.
    gap: i32,
}

impl<S: Simd> Worker<'_, S> {
    /// Searches until a limit is reached.
    pub fn deepen(&mut self) -> Report {
        let limits = self.task.limits;
        let mut moves = self.score_statically();
        if let Some(plies) = limits.mate_plies.filter(|&plies| plies <= LONGEST_EXHAUSTIVE_WIN) {
            for plies in 1..=plies {
                if !self.has_wanted_win(&moves[0]) {
                    self.seek_win(&mut moves, plies);
                }
            }
        }
        let mut wins_to_seek = WINS_TO_SEEK.into_iter().peekable();
        let depths = [limits.depth, limits.mate_plies.map(|plies| plies.saturating_add(SPARE_DEPTH)), Some(MAX_DEPTH)];
        let last_depth = depths.into_iter().flatten().min().unwrap_or(MAX_DEPTH).max(1);
        for depth in 1..=last_depth {
            if self.aborted || self.has_wanted_win(&moves[0]) {
                break;
            }
            self.iterate(&mut moves, depth);
            if depth == 1 {
                moves[self.task.line_count.min(self.task.first_moves.len())..].sort_by_key(|other| other.gap);
            }
            while let Some((plies, _)) = wins_to_seek.next_if(|&(_, nodes)| self.is_time_to_seek(&moves[0], nodes)) {
                if moves[0].value < win_at(plies as usize) {
                    self.seek_win(&mut moves, plies);
                }
            }
            if self.observer.is_some()
                && (self.aborted
                    || depth == last_depth
                    || self.has_done_enough(&moves, depth)
                    || !self.may_go_on(&moves))
            {
                break;
            }
        }
        self.report(&moves)
    }

    /// Tells the observer of an iteration.
    fn may_go_on(&mut self, moves: &[RootMove]) -> bool {
        let mut report = self.report(moves);
        report.lines.truncate(self.task.shown_lines);
        let progress = Progress { report, table: self.task.table };
        self.observer.as_mut().is_none_or(|observer| observer.on_iteration(&progress).is_continue())
    }

    /// Orders the moves by the static evaluation after each, so that there is an answer however soon the search ends.
    fn score_statically(&mut self) -> Vec<RootMove> {
        let (task, board, moves) = (self.task, &self.task.root.board, &self.task.first_moves);
        let mut scored = Vec::with_capacity(moves.len());
        self.simd.run(
            #[inline(always)]
            || {
                let root = &mut self.memory.frames[0];
                root.eval = self.memory.trail.begin(self.simd, task.evaluator, board);
                self.boldness = Boldness::new(board, root.eval, task.endings.stale_plies, task.params);
                (root.key, root.repeats_from) = (search_key(board, task.root.side.index()), 1);
                (self.memory.frames[1].moves_from, self.memory.frames[1].killer) = (0, Move::NONE);
                let Memory { trail, moves: MoveStack { list, logits, .. }, .. } = &mut *self.memory;
                board.list_moves(self.simd, list);
                trail.policy_logits(self.simd, task.evaluator, 0, list, logits);
                for &first in moves {
                    let MoveStack { list, logits, .. } = &self.memory.moves;
                    let logit = list.iter().position(|listed| listed == first).map_or(0, |nth| logits[nth]);
                    let child = self.play(board, 0, first);
                    let value = match self.ending(&child, 1) {
                        Some(value) => -value,
                        None => -self.evaluate(&child, 1),
                    };
                    scored.push(RootMove {
                        first,
                        replies: Vec::new(),
                        value,
                        depth: 0,
                        is_forced: false,
                        nodes: 0,
                        gap: -i32::from(logit) - value * self.params().root_value_share / 16,
                    });
                }
            },
        );
        let least = scored.iter().map(|scored| scored.gap).min().unwrap_or(0);
        scored.iter_mut().for_each(|scored| scored.gap -= least);
        scored.sort_by_key(|scored| Reverse(scored.value));
        scored
    }

    /// The report of a search that goes no further than the static evaluation after each move.
    pub fn report_static(&mut self) -> Report {
        let moves = self.score_statically();
        self.report(&moves)
    }

    fn is_time_to_seek(&self, best: &RootMove, usual_nodes: u64) -> bool {
        let haste = (best.value / WINNING).clamp(0, MOST_HASTE) as u64;
        self.task.line_count == 1 && self.nodes * haste >= usual_nodes
    }

    /// Looks for a forced win of so many plies, and puts it first.
    fn seek_win(&mut self, moves: &mut [RootMove], plies: u32) {
        let window = Window { alpha: win_at(plies as usize + 1), beta: INFINITY };
        let usual = std::mem::replace(&mut self.proven_plies, plies as usize + 1);
        for nth in 0..moves.len() {
            let child = self.play(&self.task.root.board, 0, moves[nth].first);
            let value = -self.descend(&child, 1, plies as i32 - 1, window.flipped(), Expect::Exact);
            if !self.aborted && value > window.alpha {
                self.record(&mut moves[nth], value, self.root_depth.max(1) as u32);
                moves[..=nth].rotate_right(1);
                break;
            }
        }
        self.proven_plies = usual;
    }

    /// One iteration. The best `line_count` moves get exact values, and stay sorted at the front.
    fn iterate(&mut self, moves: &mut [RootMove], depth: u32) {
        let line_count = self.task.line_count.min(moves.len());
        self.root_depth = depth as i32;
        for nth in 0..moves.len() {
            let nodes_before = self.nodes;
            let child = self.play(&self.task.root.board, 0, moves[nth].first);
            let to_beat = (nth >= line_count).then(|| moves[line_count - 1].value);
            let is_among_best = match to_beat {
                None => self.resolve(&child, &mut moves[nth], depth, -INFINITY),
                Some(alpha) => self.challenge(&child, &mut moves[nth], nth, depth, alpha),
            };
            moves[nth].nodes += self.nodes - nodes_before;
            if is_among_best {
                let place = moves[..nth.min(line_count)].partition_point(|other| other.value >= moves[nth].value);
                moves[place..=nth].rotate_right(1);
            }
            if self.aborted {
                moves[..line_count].sort_by_key(|searched| Reverse(searched.value));
                return;
            }
        }
    }

    /// Whether a later move beats `alpha`. If so, it gets its value and line.
    fn challenge(
        &mut self,
        child: &Bitboards,
        challenger: &mut RootMove,
        rank: usize,
        depth: u32,
        alpha: Value,
    ) -> bool {
        if challenger.is_forced && (challenger.value > alpha || challenger.value < 0) {
            return challenger.value > alpha && self.hasten(child, challenger, depth, alpha);
        }
        // In the first iteration the foe may stand still, which the static value has already shown to be enough.
        let is_static = depth == 1 && challenger.depth == 0 && !faces_last_ejection(child);
        if is_static && !is_decisive(challenger.value) && -self.corrected(child, 1, -challenger.value) <= alpha {
            return false;
        }
        // Deeper iterations take in less likely moves, and in the end all.
        let params = self.params();
        let gap = if challenger.depth > 0 || self.task.line_count > 1 { 0 } else { challenger.gap };
        if !is_decisive(alpha) && gap > params.root_unlikely_base + params.root_unlikely_per_ply * depth as i32 {
            return false;
        }
        let (full, scout) = (depth as i32 - 1, Window::above(alpha).flipped());
        let reduction = (self.base_reduction(depth as i32, rank) - params.reduction_pv) / PLY;
        let reduction = if is_decisive(alpha) { 0 } else { reduction.clamp(0, (full - 1).max(0)) };
        let mut value = -self.descend(child, 1, full - reduction, scout, Expect::FailHigh);
        if value > alpha && reduction > 0 {
            value = -self.descend(child, 1, full, scout, Expect::FailHigh);
        }
        if self.aborted || value <= alpha {
            return false;
        }
        // If time runs out before its value is known, this is still the better move.
        self.record(challenger, value, depth);
        // A refutation that was not found is no proof that the move loses.
        challenger.is_forced &= value > 0;
        self.resolve(child, challenger, depth, alpha) || self.aborted
    }

    /// Finds a move's exact value, in aspiration windows around its last one. False if that is not above `floor`.
    fn resolve(&mut self, child: &Bitboards, searched: &mut RootMove, depth: u32, floor: Value) -> bool {
        if searched.is_forced {
            return self.hasten(child, searched, depth, floor);
        }
        let guess = searched.value;
        let mut width = if depth < 3 || is_decisive(guess) { 2 * INFINITY } else { self.params().aspiration_window };
        let mut window = Window { alpha: (guess - width).max(floor), beta: (guess + width).min(INFINITY) };
        loop {
            let value = -self.descend(child, 1, depth as i32 - 1, window.flipped(), Expect::Exact);
            width += width / 2 + 1;
            if self.aborted || value <= floor {
                return false;
            } else if value <= window.alpha {
                window.alpha = (value - width).max(floor);
            } else if value >= window.beta {
                window.beta = (value + width).min(INFINITY);
            } else {
                self.record(searched, value, depth);
                return true;
            }
        }
    }

    /// Looks for a faster end than the one that a move is known to force or to suffer. A deeper search that prunes may
    /// well not see that one again. False if the value is then not above `floor`.
    fn hasten(&mut self, child: &Bitboards, searched: &mut RootMove, depth: u32, floor: Value) -> bool {
        let known = searched.value;
        let window =
            if known > 0 { Window { alpha: known, beta: INFINITY } } else { Window { alpha: -INFINITY, beta: known } };
        let value = -self.descend(child, 1, depth as i32 - 1, window.flipped(), Expect::Exact);
        if !self.aborted {
            if window.alpha < value && value < window.beta {
                self.record(searched, value, depth);
            }
            searched.depth = depth;
        }
        !self.aborted && searched.value > floor
    }

    fn record(&self, searched: &mut RootMove, value: Value, depth: u32) {
        (searched.value, searched.depth, searched.is_forced) = (value, depth, is_decisive(value));
        searched.replies.clear();
        searched.replies.extend(&self.memory.lines[1][..self.memory.frames[1].line_length]);
    }

    fn has_wanted_win(&self, best: &RootMove) -> bool {
        self.task
            .limits
            .mate_plies
            .is_some_and(|plies| best.depth > 0 && best.value >= win_at(plies.min(LONGEST_WIN) as usize))
    }

    /// Whether every line ends the game, and no more is to be learnt of how soon. Once a selective search has had its chance
    /// to find faster ends, each further iteration tries every move for ends that are a move further off.
    fn settle(&mut self, moves: &[RootMove], depth: u32) -> bool {
        let plies_of =
            |searched: &RootMove| if is_decisive(searched.value) { plies_to_end(searched.value) } else { u32::MAX };
        let longest = moves.iter().take(self.task.line_count).map(plies_of).max().unwrap_or(0);
        if depth < longest.saturating_add(SPARE_DEPTH) {
            return false;
        }
        // Time on a clock is better saved, and self-play wants its nodes for other positions.
        let limits = self.task.limits;
        let is_thrifty = limits.clock.is_some() || limits.soft_nodes.is_some() || limits.depth.is_some();
        let is_proven = self.proven_plies >= longest as usize || is_thrifty;
        self.proven_plies += if is_proven { 0 } else { 2 };
        is_proven
    }

    fn has_done_enough(&mut self, moves: &[RootMove], depth: u32) -> bool {
        let (limits, best) = (self.task.limits, &moves[0]);
        let is_settled = self.settle(moves, depth);
        let out_of_time = self.task.allowance.zip(self.time_used()).is_some_and(|(allowance, used)| {
            moves.len() == 1 || !allowance.permits_iteration(used, best.nodes as f64 / self.nodes.max(1) as f64)
        });
        out_of_time
            || self.has_wanted_win(best)
            || (is_settled && limits.depth.is_none())
            || limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes)
    }

    fn report(&mut self, moves: &[RootMove]) -> Report {
        let calibration = self.task.evaluator.calibration();
        let lines_of = |searched: &RootMove| {
            let (value, depth, score) = (searched.value, searched.depth, Score::new(searched.value, &calibration));
            let line: Vec<_> = std::iter::once(searched.first).chain(searched.replies.iter().copied()).collect();
            let lines = match &self.task.orientation {
                Some(orientation) => orientation.lines_back(&line),
                None => vec![line],
            };
            lines.into_iter().map(move |moves| Line { score, moves, depth, value, calibration })
        };
        Report {
            lines: moves.iter().flat_map(lines_of).take(self.task.line_count).collect(),
            nodes: self.share_nodes(),
            elapsed: self.task.started.elapsed(),
            selective_depth: self.selective_depth as u32,
        }
    }
}
