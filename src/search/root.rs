//! Iterative deepening over the root's moves.

use std::cmp::Reverse;

use super::{
    endgame::faces_last_ejection,
    key::search_key,
    mate_prover::{SPARE_DEPTH, WINS_TO_SEEK},
    node::NodeType,
    observer::Progress,
    params::PLY,
    picker::MoveStack,
    report::{Line, Report},
    root_move::RootMove,
    value::{INFINITY, MAX_DEPTH, is_decisive, win_at, with_bonus},
    window::Window,
    worker::{ThreadData, Worker},
};
use crate::{
    eval::{Kernels, Value},
    rules::{Bitboards, Move},
};

impl<S: Kernels> Worker<'_, S> {
    /// Searches until a limit is reached.
    pub fn iterative_deepening(&mut self) -> Report {
        let limits = self.task.limits;
        let mut moves = self.score_statically();
        self.seek_wanted_win(&mut moves);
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

    /// Reports an iteration to the observer, and returns whether it lets the search go on.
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
        let value_scale = self.thread.histories.volatility.mean() + self.params().root_value_damping;
        self.simd.run(
            #[inline(always)]
            || {
                let root = &mut self.thread.stack[0];
                root.eval = self.thread.accumulators.begin(self.simd, task.evaluator, board, task.endings.horizon);
                (root.key, root.repeats_from) = (search_key(board, task.root.side.index()), 1);
                (self.thread.stack[1].moves_from, self.thread.stack[1].killer) = (0, Move::NONE);
                let ThreadData { accumulators, moves: MoveStack { list, logits, .. }, .. } = &mut *self.thread;
                board.list_moves(self.simd, list);
                accumulators.policy_logits(self.simd, task.evaluator, (board, 0), list, logits);
                for (&first, bonus) in moves.iter().zip(task.variety.bonuses(&task.root, &task.evaluator.calibration()))
                {
                    let MoveStack { list, logits, .. } = &self.thread.moves;
                    let logit = list.iter().position(|listed| listed == first).map_or(0, |nth| logits[nth]);
                    let child = self.make_move(board, 0, first);
                    let value = match self.ending(&child, 1) {
                        Some(value) => -value,
                        None => -self.evaluate(&child, 1),
                    };
                    let value = with_bonus(value, bonus);
                    scored.push(RootMove {
                        first,
                        replies: Vec::new(),
                        value,
                        bonus,
                        depth: 0,
                        is_forced: false,
                        nodes: 0,
                        gap: -i32::from(logit) - value * self.params().root_value_weight / value_scale,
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

    /// One iteration. The best `line_count` moves get exact values, and stay sorted at the front.
    fn iterate(&mut self, moves: &mut [RootMove], depth: u32) {
        let line_count = self.task.line_count.min(moves.len());
        self.root_depth = depth as i32;
        for nth in 0..moves.len() {
            let nodes_before = self.nodes;
            let child = self.make_move(&self.task.root.board, 0, moves[nth].first);
            let to_beat = (nth >= line_count).then(|| moves[line_count - 1].value);
            let is_among_best = match to_beat {
                None => self.aspiration_search(&child, &mut moves[nth], depth, -INFINITY),
                Some(alpha) => self.scout_root_move(&child, &mut moves[nth], nth, depth, alpha),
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
    fn scout_root_move(
        &mut self,
        child: &Bitboards,
        challenger: &mut RootMove,
        rank: usize,
        depth: u32,
        alpha: Value,
    ) -> bool {
        if challenger.is_forced && (challenger.value > alpha || challenger.value < 0) {
            return challenger.value > alpha && self.search_for_faster_end(child, challenger, depth, alpha);
        }
        // At depth 1 the foe may stand pat, so a move whose static value does not beat alpha needs no search.
        let is_static = depth == 1 && challenger.depth == 0 && !faces_last_ejection(child);
        if is_static && !is_decisive(challenger.value) && -self.corrected(child, 1, -challenger.value) <= alpha {
            return false;
        }
        // Moves with a poor prior are skipped at first. The margin grows with the depth, so all are searched in the end.
        let params = self.params();
        let gap = if challenger.depth > 0 || self.task.line_count > 1 { 0 } else { challenger.gap };
        if !is_decisive(alpha) && gap > params.root_unlikely_base + params.root_unlikely_per_ply * depth as i32 {
            return false;
        }
        let (full, scout) = (depth as i32 - 1, Window::above(alpha));
        let reduction = (self.base_reduction(depth as i32, rank) - params.reduction_pv) / PLY;
        let reduction = if is_decisive(alpha) { 0 } else { reduction.clamp(0, (full - 1).max(0)) };
        let mut value = self.search_root_move(child, challenger.bonus, full - reduction, scout, NodeType::Cut);
        if value > alpha && reduction > 0 {
            value = self.search_root_move(child, challenger.bonus, full, scout, NodeType::Cut);
        }
        if self.aborted || value <= alpha {
            return false;
        }
        // If time runs out before its value is known, this is still the better move.
        self.record(challenger, value, depth);
        // A refutation that was not found is no proof that the move loses.
        challenger.is_forced &= value > 0;
        self.aspiration_search(child, challenger, depth, alpha) || self.aborted
    }

    /// Finds a move's exact value, in aspiration windows around its last one. False if that is not above `floor`.
    fn aspiration_search(&mut self, child: &Bitboards, searched: &mut RootMove, depth: u32, floor: Value) -> bool {
        if searched.is_forced {
            return self.search_for_faster_end(child, searched, depth, floor);
        }
        let guess = searched.value;
        let mut width = if depth < 3 || is_decisive(guess) { 2 * INFINITY } else { self.params().aspiration_window };
        let mut window = Window { alpha: (guess - width).max(floor), beta: (guess + width).min(INFINITY) };
        loop {
            let value = self.search_root_move(child, searched.bonus, depth as i32 - 1, window, NodeType::Pv);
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

    /// Searches the board after a root move. The window and the result are for the root's side, and include the bonus.
    fn search_root_move(
        &mut self,
        child: &Bitboards,
        bonus: Value,
        depth: i32,
        window: Window,
        kind: NodeType,
    ) -> Value {
        let window = Window { alpha: with_bonus(window.alpha, -bonus), beta: with_bonus(window.beta, -bonus) };
        with_bonus(-self.search_or_quiesce(child, 1, depth, window.flipped(), kind), bonus)
    }

    fn has_done_enough(&mut self, moves: &[RootMove], depth: u32) -> bool {
        let (limits, best) = (self.task.limits, &moves[0]);
        let is_settled = self.is_result_proven(moves, depth);
        let out_of_time = self.task.budget.zip(self.time_used()).is_some_and(|(budget, used)| {
            moves.len() == 1 || !budget.permits_iteration(used, best.nodes as f64 / self.nodes.max(1) as f64)
        });
        out_of_time
            || self.has_wanted_win(best)
            || (is_settled && limits.depth.is_none())
            || limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes)
    }

    /// A root move's value without its bonus for variety or the cost of repeating, since those are preferences and say
    /// nothing of who is ahead. The value came from the end of the move's `line`.
    fn impartial_value(&mut self, searched: &RootMove, line: &[Move]) -> Value {
        let value = with_bonus(searched.value, -searched.bonus);
        if self.task.endings.persistence == 0 || is_decisive(value) {
            return value;
        }
        let root = self.task.root.board;
        let end = line.iter().enumerate().fold(root, |board, (ply, &next)| self.make_move(&board, ply, next));
        if self.ending(&end, line.len()).is_some() { self.task.endings.draw(0) } else { value }
    }

    fn report(&mut self, moves: &[RootMove]) -> Report {
        let (task, mut lines) = (self.task, Vec::new());
        let calibration = task.evaluator.calibration();
        for searched in moves.iter().take(task.line_count) {
            let line: Vec<_> = std::iter::once(searched.first).chain(searched.replies.iter().copied()).collect();
            let value = self.impartial_value(searched, &line);
            let images = match &task.orientation {
                Some(orientation) => orientation.lines_back(&line),
                None => vec![line],
            };
            let shown = images.into_iter().take(if task.merges_mirrors { 1 } else { usize::MAX });
            lines.extend(shown.map(|moves| Line {
                search_value: searched.value,
                ..Line::new(moves, value, searched.depth, calibration)
            }));
        }
        lines.truncate(task.line_count);
        Report {
            nodes: self.share_nodes(),
            elapsed: self.task.started.elapsed(),
            selective_depth: self.selective_depth as u32,
            ..Report::without_search(lines)
        }
    }
}
