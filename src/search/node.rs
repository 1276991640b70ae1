//! The principal-variation search (PVS) of one node below the root.

use std::sync::LazyLock;

use super::{
    endgame::faces_last_ejection,
    history::MAX_HISTORY,
    key::search_key,
    ordering::MoveScope,
    params::PLY,
    picker::MovePicker,
    table::{Bound, Entry},
    value::{INFINITY, is_decisive, is_loss},
    window::Window,
    worker::{PreparedMove, Worker},
};
use crate::{
    eval::{Kernels, LOGIT, Value},
    platform::cold_path,
    rules::{Bitboards, Move},
};

/// When a move causes a cut-off, at most this number of the moves before it get a history malus.
const PENALISED_MOVES: usize = 24;
/// A search that tries every move keeps its own entries in the table, since a bound that rests on pruning is no proof.
const PROOF_KEY: u64 = 0x8EBC_6AF0_9C88_C6E3;

/// Whether a node's value is expected inside its window (PV), at or above beta (cut), or at or below alpha (all).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    Pv,
    Cut,
    All,
}

impl NodeType {
    fn of_child(self) -> NodeType {
        match self {
            NodeType::Pv => NodeType::Pv,
            NodeType::Cut => NodeType::All,
            NodeType::All => NodeType::Cut,
        }
    }
}

/// What is known of a node before its moves are tried.
#[derive(Clone, Copy)]
struct Node<'a> {
    board: &'a Bitboards,
    ply: usize,
    depth: i32,
    window: Window,
    node_type: NodeType,
    eval: Value,
    /// The evaluation is better than before this side's last move.
    improving: bool,
    /// Moves may be pruned and reduced. This is false in a search that is proving a win or a loss.
    selective: bool,
    tt_entry: Option<Entry>,
    /// The move that a singular search leaves out.
    excluded: Move,
}

/// The state of a node's loop over its moves.
struct Candidates {
    /// The table's move or the killer, until it has been tried. It often cuts off, and then no others are generated.
    first: Option<Move>,
    skipped: Move,
    picker: Option<MovePicker>,
    best_key: Option<i32>,
}

/// 32 times the natural logarithm of each index.
static LOGARITHMS: LazyLock<[i32; 64]> =
    LazyLock::new(|| std::array::from_fn(|number| ((number.max(1) as f64).ln() * 32.0).round() as i32));

impl<S: Kernels> Worker<'_, S> {
    /// Searches to `depth`, or by quiescence if that is used up.
    #[inline(always)]
    pub fn search_or_quiesce(
        &mut self,
        board: &Bitboards,
        ply: usize,
        depth: i32,
        window: Window,
        node_type: NodeType,
    ) -> Value {
        if depth <= 0 {
            self.quiesce(board, ply, window, MoveScope::Pushes)
        } else {
            self.search(board, ply, depth, window, node_type)
        }
    }

    pub fn search(&mut self, board: &Bitboards, ply: usize, depth: i32, window: Window, node_type: NodeType) -> Value {
        self.simd.run(
            #[inline(always)]
            move || self.search_steps(board, ply, depth, window, node_type),
        )
    }

    #[inline(always)]
    fn search_steps(
        &mut self,
        board: &Bitboards,
        ply: usize,
        depth: i32,
        window: Window,
        node_type: NodeType,
    ) -> Value {
        if let Some(value) = self.enter(board, ply, window) {
            return value;
        }
        let (table, mut selective) = (self.task.table, true);
        let mut key = self.task.endings.table_key(self.thread.stack[ply].key, ply);
        if window.is_decisive() {
            cold_path();
            if let Some(value) = self.mate_distance_bound(board, ply, window) {
                return value;
            }
            if self.is_proving(window) {
                (key, selective) = (key ^ PROOF_KEY, false);
            }
        }

        // The evaluation comes before the probe, because it hides the table's cache miss. Even a prefetch stalls on a TLB
        // miss, so the next sibling's entry is prefetched here too, where the stall overlaps with the network's reads.
        table.prefetch(key);
        table.prefetch(self.thread.stack[ply].sibling_key);
        let eval = self.static_eval(board, ply);
        let improving = ply < 2 || eval > self.thread.stack[ply - 2].eval;
        let margin = self.reverse_futility_margin(ply, depth, eval);
        if eval - margin < window.beta {
            self.prefetch_for_moves(board, ply, depth);
        }
        let tt_entry = table.probe(key, ply);
        // A stored result that is deep enough ends the node: the transposition table (TT) cut-off.
        if let Some(tt_entry) = tt_entry
            && tt_entry.depth >= depth
            && tt_entry.is_cutoff(window.beta)
            && node_type != NodeType::Pv
        {
            return tt_entry.value;
        }

        self.thread.stack[ply + 1].killer = Move::NONE;
        let may_prune = node_type != NodeType::Pv && !is_decisive(window.beta) && !faces_last_ejection(board);
        let estimate = estimate(eval, tt_entry);
        if may_prune && estimate - margin >= window.beta {
            return (estimate + window.beta) / 2;
        }
        let mut node =
            Node { board, ply, depth, window, node_type, eval, improving, selective, tt_entry, excluded: Move::NONE };
        if may_prune && let Some(value) = self.null_move(&node, estimate) {
            return value;
        }
        node.depth -= i32::from(node.deserves_iir());

        let result = self.try_moves(&node);
        if !self.aborted {
            table.store(key, ply, result);
            self.update_correction_history(board, ply, &result);
        }
        result.value
    }

    /// Prefetches what a node's moves will read, so that those cache misses overlap with the miss on its table entry.
    #[inline(always)]
    fn prefetch_for_moves(&self, board: &Bitboards, ply: usize, depth: i32) {
        if depth > 1 {
            // A pass leads to the same page of the table as each quiet move.
            let passed = search_key(&board.passed(), self.side(ply + 1));
            self.task.table.prefetch(self.task.endings.table_key(passed, ply + 1));
        }
        self.thread.accumulators.prefetch_for_moves(self.task.evaluator, self.thread.stack[ply].key, ply);
    }

    /// Reverse futility pruning (RFP): near the horizon, an evaluation that beats beta by this margin is trusted. It is
    /// trusted less after a move that has often been good.
    #[inline(always)]
    fn reverse_futility_margin(&self, ply: usize, depth: i32, eval: Value) -> Value {
        let params = self.params();
        let history = self.thread.histories.success(self.side(ply - 1), self.thread.stack[ply].reached_by);
        let margin = params.reverse_futility_base
            + params.reverse_futility_per_ply * depth
            + params.reverse_futility_history * history / MAX_HISTORY;
        if depth <= params.reverse_futility_depth { self.margin(margin, eval) } else { 2 * INFINITY }
    }

    /// Null-move pruning (NMP): if passing still reaches beta, so will a move.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, estimate: Value) -> Option<Value> {
        let (params, beta) = (self.params(), node.window.beta);
        let promising =
            node.depth >= params.null_move_depth && estimate >= beta + self.margin(params.null_move_margin, node.eval);
        if !promising || self.thread.stack[node.ply].reached_by == Move::NONE {
            return None;
        }
        cold_path();
        let depth = node.depth - (params.null_move_reduction + params.null_move_per_ply * node.depth) / PLY;
        let passed = self.make_move(node.board, node.ply, Move::NONE);
        let value = -self.search_or_quiesce(&passed, node.ply + 1, depth, node.window.flipped(), NodeType::All);
        (value >= beta).then_some(if is_decisive(value) { beta } else { value })
    }

    /// Not inlined: most nodes return before they try a move, and this keeps their stack frame small.
    #[inline(never)]
    fn try_moves(&mut self, node: &Node) -> Entry {
        self.simd.run(
            #[inline(always)]
            move || self.try_moves_steps(node),
        )
    }

    #[inline(always)]
    fn try_moves_steps(&mut self, node: &Node) -> Entry {
        let &Node { board, ply, depth, mut window, .. } = node;
        let first = match node.tt_entry {
            Some(Entry { best, .. }) if node.excluded == Move::NONE && board.allows(best) => Some(best),
            _ => None,
        };
        let extension = match first.map(|first| self.test_singular(node, first)) {
            Some(Singular::Refuted(entry)) => return entry,
            Some(Singular::Only) => 1,
            Some(Singular::OneOfSeveral) | None => 0,
        };
        let first = if first.is_some() { first } else { self.killer_before_policy(node) };
        let mut candidates =
            Candidates { first, skipped: first.unwrap_or(node.excluded), picker: None, best_key: None };
        let mut result = Entry { best: Move::NONE, value: -INFINITY, depth, bound: Bound::Upper };
        let mut failed = [Move::NONE; PENALISED_MOVES];
        let mut tried = 0;

        let mut upcoming = None;
        loop {
            let may_prune = node.selective && !is_loss(result.value);
            if may_prune && self.prunes_remaining_moves(node, window.alpha, tried) {
                break;
            }
            if upcoming.is_none() {
                upcoming = self.next_candidate(node, &mut candidates);
            }
            let Some((prepared, gap)) = upcoming.take() else { break };
            let PreparedMove { played: candidate, child, .. } = prepared;
            if may_prune && gap > self.params().unlikely_base + self.params().unlikely_per_ply * depth {
                break;
            }
            self.push_move(ply, &prepared);
            // The next move is prepared early, so that its prefetches finish while this one is searched.
            let is_last = node.selective && self.prunes_remaining_moves(node, window.alpha, tried + 1);
            if candidates.picker.is_some() && !is_last && (tried > 0 || node.node_type != NodeType::Cut) {
                upcoming = self.next_candidate(node, &mut candidates);
            }
            let next_key = upcoming.map_or(prepared.key, |(next, _)| next.key);
            self.thread.stack[ply + 1].sibling_key = self.task.endings.table_key(next_key, ply + 1);
            let value = if tried == 0 {
                -self.search_or_quiesce(
                    &child,
                    ply + 1,
                    depth - 1 + extension,
                    window.flipped(),
                    node.node_type.of_child(),
                )
            } else {
                let reduction =
                    if node.selective && depth > 2 { self.late_move_reduction(node, candidate, tried, gap) } else { 0 };
                self.search_later_move(node, &child, window, reduction)
            };
            if self.aborted {
                cold_path();
                break;
            }
            result.value = result.value.max(value);
            if value > window.alpha {
                (window.alpha, result.best, result.bound) = (value, candidate, Bound::Exact);
                if node.node_type == NodeType::Pv {
                    cold_path();
                    self.update_pv(ply, candidate);
                }
                if value >= window.beta {
                    result.bound = Bound::Lower;
                    self.update_histories(ply, depth, candidate, &failed[..tried.min(PENALISED_MOVES)]);
                    break;
                }
            }
            failed[tried.min(PENALISED_MOVES - 1)] = candidate;
            tried += 1;
        }
        result
    }

    /// Near the horizon, in a position that is already good enough, the killer move is worth a try before any policy.
    #[inline(always)]
    fn killer_before_policy(&self, node: &Node) -> Option<Move> {
        let killer = self.thread.stack[node.ply].killer;
        let is_easy = node.node_type == NodeType::Cut && node.selective && node.eval >= node.window.beta;
        (is_easy && node.depth <= self.params().killer_first_depth && node.board.allows(killer)).then_some(killer)
    }

    /// The next move to try, and its gap: how far its ordering score falls short of the best generated move's.
    #[inline(always)]
    fn next_candidate(&mut self, node: &Node, candidates: &mut Candidates) -> Option<(PreparedMove, i32)> {
        if let Some(first) = candidates.first.take() {
            return Some((self.prepare_move(node.board, node.ply, first), 0));
        }
        let picker = match &mut candidates.picker {
            Some(picker) => picker,
            none => none.insert(self.rank_moves(
                node.board,
                node.ply,
                if node.selective { MoveScope::All } else { self.necessary_scope(node.board, node.ply) },
            )),
        };
        loop {
            let ranked = picker.next(self.simd, &self.thread.moves)?;
            let best_key = *candidates.best_key.get_or_insert(ranked.key());
            if ranked.candidate() != candidates.skipped {
                let prepared = self.prepare_move(node.board, node.ply, ranked.candidate());
                return Some((prepared, best_key - ranked.key()));
            }
        }
    }

    /// Late-move pruning (LMP) and futility pruning: near the horizon, late moves are not worth trying, and fewer still in
    /// a position far below alpha.
    #[inline(always)]
    fn prunes_remaining_moves(&self, node: &Node, alpha: Value, tried: usize) -> bool {
        let params = self.params();
        let growth = params.late_move_per_ply_squared + params.late_move_improving * i32::from(node.improving);
        let futile = node.depth <= params.futility_depth
            && node.eval + self.margin(params.futility_base + params.futility_per_ply * node.depth, node.eval) <= alpha;
        let base = params.late_move_base + params.late_move_pv * i32::from(node.node_type == NodeType::Pv);
        futile || 16 * tried as i32 >= base + (params.late_move_per_ply + growth * node.depth) * node.depth
    }

    /// The late-move reduction (LMR) of any move, in 1024ths of a ply.
    #[inline(always)]
    pub fn base_reduction(&self, depth: i32, tried: usize) -> i32 {
        let (params, logarithms) = (self.params(), &*LOGARITHMS);
        let product = logarithms[(depth as usize).min(63)] * logarithms[(tried + 1).min(63)];
        params.reduction_base + params.reduction_scale * product / (32 * 32)
    }

    /// The LMR of this move, in plies.
    #[inline(always)]
    fn late_move_reduction(&self, node: &Node, candidate: Move, tried: usize, gap: i32) -> i32 {
        let params = self.params();
        let history = self.thread.histories.success(self.side(node.ply), candidate);
        let reduction = self.base_reduction(node.depth, tried)
            - params.reduction_pv * i32::from(node.node_type == NodeType::Pv)
            + params.reduction_worsening * i32::from(!node.improving)
            - params.reduction_push * i32::from(candidate.pushes())
            - params.reduction_history * history / MAX_HISTORY
            + params.reduction_gap * gap / LOGIT;
        (reduction / PLY).min(node.depth - 2).max(0)
    }

    /// Tries to show cheaply that a move is no better than alpha, and searches it properly if that fails.
    #[inline(always)]
    fn search_later_move(&mut self, node: &Node, child: &Bitboards, window: Window, reduction: i32) -> Value {
        let (ply, depth, scout) = (node.ply + 1, node.depth - 1, Window::above(window.alpha).flipped());
        let mut value = -self.search_or_quiesce(child, ply, depth - reduction, scout, NodeType::Cut);
        if value > window.alpha && reduction > 0 {
            cold_path();
            let node_type = if node.node_type == NodeType::Cut { NodeType::All } else { NodeType::Cut };
            value = -self.search_or_quiesce(child, ply, depth, scout, node_type);
        }
        if value > window.alpha && node.node_type == NodeType::Pv {
            cold_path();
            value = -self.search_or_quiesce(child, ply, depth, window.flipped(), NodeType::Pv);
        }
        value
    }

    /// Singular extension and multi-cut: a shallow search of the other moves shows whether the table's is the only good one.
    #[inline(always)]
    fn test_singular(&mut self, node: &Node, first: Move) -> Singular {
        let params = self.params();
        let worth_testing =
            node.selective && node.depth >= params.singular_depth && (node.ply as i32) < 2 * self.root_depth;
        let Some(tt_entry) = node.tt_entry.filter(|tt_entry| {
            worth_testing
                && tt_entry.depth + 3 >= node.depth
                && tt_entry.bound != Bound::Upper
                && !is_decisive(tt_entry.value)
        }) else {
            return Singular::OneOfSeveral;
        };
        cold_path();
        let window = Window::above(tt_entry.value - self.margin(params.singular_margin * node.depth / 16, node.eval));
        let others = Node { depth: (node.depth - 1) / 2, window, node_type: NodeType::All, excluded: first, ..*node };
        let value = self.try_moves(&others).value;
        if value <= window.alpha {
            Singular::Only
        } else if value >= node.window.beta && node.node_type != NodeType::Pv && !is_decisive(value) {
            Singular::Refuted(Entry { best: first, value, depth: others.depth, bound: Bound::Lower })
        } else {
            Singular::OneOfSeveral
        }
    }
}

enum Singular {
    /// No other move comes close, so this one is extended by a ply.
    Only,
    OneOfSeveral,
    /// A second move reaches beta too, so the node cuts off.
    Refuted(Entry),
}

/// The evaluation, or the table's value where that is known to be nearer the truth.
#[inline(always)]
fn estimate(eval: Value, tt_entry: Option<Entry>) -> Value {
    let better = tt_entry.filter(|tt_entry| tt_entry.is_cutoff(eval) && !is_decisive(tt_entry.value));
    better.map_or(eval, |tt_entry| tt_entry.value)
}

impl Node<'_> {
    /// Internal iterative reduction (IIR): a deep node that should have a best move, yet has none stored, was not
    /// important in the last iteration.
    #[inline(always)]
    fn deserves_iir(&self) -> bool {
        let has_move = self.tt_entry.is_some_and(|tt_entry| tt_entry.best != Move::NONE);
        self.selective && self.depth >= 4 && self.node_type != NodeType::All && !has_move
    }
}
