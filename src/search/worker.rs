//! One thread's state, and the steps that every node takes.

use std::{
    io,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use bytemuck::Zeroable;

use super::{
    endings::Endings,
    history::Histories,
    key::search_key,
    limits::Limits,
    observer::{Heartbeat, Observer},
    orientation::Orientation,
    params::Params,
    picker::MoveStack,
    table::TranspositionTable,
    time_budget::TimeBudget,
    value::{MAX_PLY, loss_at, win_at},
    variety::Variety,
    window::Window,
};
use crate::{
    eval::{AccumulatorStack, Evaluator, Kernels, Value},
    platform::{Instant, Pages, cold_path},
    rules::{Bitboards, Move, Position, WINNING_SCORE},
};

/// The clock and the stop flags are checked once in this number of nodes, which take some tens of microseconds.
const POLL_INTERVAL: u64 = 128;

/// The observer gets a [`Heartbeat`] this often. Whether one is due is checked once in [`HEARTBEAT_NODES`].
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);
const HEARTBEAT_NODES: u64 = 32 * POLL_INTERVAL;

/// A search that has found a win within this number of plies proves that there is no faster one.
const PROVEN_PLIES: usize = 7;

/// What all threads of one search share.
pub(super) struct Task<'a> {
    pub root: Position,
    pub first_moves: Vec<Move>,
    /// In analysis, `root` and `first_moves` are images of those that were asked about.
    pub orientation: Option<Orientation>,
    pub limits: &'a Limits,
    pub line_count: usize,
    /// How many of those lines the observer hears of.
    pub shown_lines: usize,
    pub merges_mirrors: bool,
    pub variety: Variety,
    pub endings: Endings,
    pub table: &'a TranspositionTable,
    pub evaluator: &'a Evaluator,
    pub params: &'a Params,
    pub started: Instant,
    pub budget: Option<TimeBudget>,
    pub shared: SharedCounters,
}

/// What all threads write to. It has a cache line of its own, so that it does not slow their reads of the [`Task`].
#[derive(Default)]
#[repr(align(64))]
pub(super) struct SharedCounters {
    pub nodes: AtomicU64,
    pub finished: AtomicBool,
}

/// What the search keeps for one ply of the current line.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct StackEntry {
    pub key: u64,
    /// The table's key of the position that is likely to be searched next at this ply. It serves only to prefetch.
    pub sibling_key: u64,
    pub eval: Value,
    /// The move that led here; [`Move::NONE`] at the root and after a pass.
    pub reached_by: Move,
    pub killer: Move,
    /// The first ply that a position here could repeat.
    pub repeats_from: usize,
    /// A one-word Bloom filter of the keys from that ply on, which spares most nodes the search for a repetition.
    pub earlier_keys: u64,
    pub pv_length: usize,
    /// Where this ply's part of the move stack begins.
    pub moves_from: usize,
}

fn key_bit(key: u64) -> u64 {
    1 << (key % 64)
}

/// A move, or with [`Move::NONE`] a pass, with the board that it leads to and that board's key.
#[derive(Clone, Copy)]
pub(super) struct PreparedMove {
    pub played: Move,
    pub child: Bitboards,
    pub key: u64,
}

/// What a thread keeps from one search to the next.
pub(super) struct ThreadData {
    pub stack: [StackEntry; MAX_PLY + 2],
    pub accumulators: Pages<AccumulatorStack>,
    /// The principal variation (PV) from each ply.
    pub pvs: [[Move; MAX_PLY]; MAX_PLY + 1],
    pub histories: Histories,
    pub moves: MoveStack,
}

impl ThreadData {
    /// Clears all that one search could pass to the next.
    pub fn forget(&mut self) {
        self.histories = Histories::zeroed();
        self.stack.iter_mut().for_each(|frame| frame.killer = Move::NONE);
    }

    pub fn new() -> io::Result<Box<ThreadData>> {
        let frame = StackEntry {
            key: 0,
            sibling_key: 0,
            eval: 0,
            reached_by: Move::NONE,
            killer: Move::NONE,
            repeats_from: 0,
            earlier_keys: 0,
            pv_length: 0,
            moves_from: 0,
        };
        Ok(Box::new(ThreadData {
            stack: std::array::from_fn(|_| frame.clone()),
            accumulators: AccumulatorStack::new()?,
            pvs: [[Move::NONE; MAX_PLY]; MAX_PLY + 1],
            histories: Histories::zeroed(),
            moves: MoveStack::new(),
        }))
    }
}

pub(super) struct Worker<'a, S> {
    pub simd: S,
    pub task: &'a Task<'a>,
    pub thread: &'a mut ThreadData,
    /// Only the main thread has an observer. That thread alone checks the time, and the others stop when it does.
    pub observer: Option<&'a mut dyn Observer>,
    /// When the time limits began to run.
    clock_started: Option<Instant>,
    pub nodes: u64,
    /// How many of `nodes` are in the shared count.
    nodes_shared: u64,
    next_poll: u64,
    /// The time since the start at which the next heartbeat is due.
    next_heartbeat: Duration,
    pub selective_depth: usize,
    /// The depth of the current iteration.
    pub root_depth: i32,
    /// Every move is tried in a window that asks only about a win or a loss within `proven_plies` of the root.
    pub proven_plies: usize,
    /// Once this is set, values mean nothing and the search unwinds.
    pub aborted: bool,
}

impl<'a, S: Kernels> Worker<'a, S> {
    pub fn new(
        simd: S,
        task: &'a Task<'a>,
        thread: &'a mut ThreadData,
        mut observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        let is_on_the_clock = observer.as_mut().is_some_and(|observer| !observer.is_pondering());
        let next_poll = task.limits.nodes.map_or(POLL_INTERVAL, |limit| limit.min(POLL_INTERVAL));
        Worker {
            simd,
            task,
            thread,
            observer,
            clock_started: is_on_the_clock.then_some(task.started),
            nodes: 0,
            nodes_shared: 0,
            next_poll,
            next_heartbeat: HEARTBEAT_INTERVAL,
            selective_depth: 0,
            root_depth: 0,
            proven_plies: PROVEN_PLIES,
            aborted: false,
        }
    }

    /// Without the `tune` feature these are constants, which the compiler folds into the code.
    #[inline(always)]
    pub fn params(&self) -> &'a Params {
        if cfg!(feature = "tune") { self.task.params } else { &Params::DEFAULT }
    }

    /// 0 if Black is to move at this ply, and 1 if White.
    #[inline(always)]
    pub fn side(&self, ply: usize) -> usize {
        (self.task.root.side.index() + ply) % 2
    }

    /// Adds this thread's new nodes to the shared count, and returns the sum.
    pub fn share_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.task.shared.nodes.fetch_add(new, Relaxed) + new
    }

    #[cold]
    fn poll(&mut self) {
        let (task, total) = (self.task, self.share_nodes());
        let nodes_left = task.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total));
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        let deadline = task.limits.movetime.into_iter().chain(task.budget.map(|budget| budget.hard)).min();
        self.aborted |= nodes_left == 0
            || task.shared.finished.load(Relaxed)
            || self.observer.as_mut().is_some_and(|observer| observer.should_stop())
            || deadline.is_some_and(|deadline| self.time_used().is_some_and(|used| used >= deadline));
        if self.nodes % HEARTBEAT_NODES < POLL_INTERVAL && !self.aborted {
            self.beat_if_due(total);
        }
    }

    fn beat_if_due(&mut self, nodes: u64) {
        let (task, searched) = (self.task, self.thread.stack[1].reached_by);
        let Some(observer) = &mut self.observer else { return };
        let elapsed = task.started.elapsed();
        if elapsed >= self.next_heartbeat {
            self.next_heartbeat = elapsed + HEARTBEAT_INTERVAL;
            let current_move =
                task.orientation.as_ref().map_or(searched, |turned| turned.lines_back(&[searched])[0][0]);
            observer.on_heartbeat(&Heartbeat { nodes, elapsed, hash_fullness: task.table.fullness(), current_move });
        }
    }

    /// How long the time limits have run; `None` while pondering, and on a helper thread.
    pub fn time_used(&mut self) -> Option<Duration> {
        if self.clock_started.is_none() && !self.observer.as_mut()?.is_pondering() {
            self.clock_started = Some(Instant::now());
        }
        self.clock_started.map(|started| started.elapsed())
    }

    /// Computes the board after a move at `ply`, and prefetches that board's cached value and corrections.
    #[inline(always)]
    pub fn prepare_move(&self, board: &Bitboards, ply: usize, played: Move) -> PreparedMove {
        let child = board.after(played);
        let key = search_key(&child, self.side(ply + 1));
        self.thread.accumulators.prefetch(key);
        self.prefetch_correction(&child, ply + 1, played);
        PreparedMove { played, child, key }
    }

    /// Fills the stack's entry for `ply + 1` with a prepared move.
    #[inline(always)]
    pub fn push_move(&mut self, ply: usize, &PreparedMove { played, key, .. }: &PreparedMove) {
        let [from, to] = &mut self.thread.stack[ply..ply + 2] else { unreachable!("two entries") };
        (to.key, to.reached_by) = (key, played);
        (to.repeats_from, to.earlier_keys) = match played == Move::NONE || played.ejects() {
            true => (ply + 1, 0),
            false => (from.repeats_from, from.earlier_keys | key_bit(from.key)),
        };
    }

    /// Prepares a move and pushes it at once, and returns the board after it.
    #[inline(always)]
    pub fn make_move(&mut self, board: &Bitboards, ply: usize, played: Move) -> Bitboards {
        let prepared = self.prepare_move(board, ply, played);
        self.push_move(ply, &prepared);
        prepared.child
    }

    /// Counts a node below the root, and returns its value if that needs no search.
    #[inline(always)]
    pub fn enter(&mut self, board: &Bitboards, ply: usize, window: Window) -> Option<Value> {
        self.nodes += u64::from(!self.aborted);
        self.selective_depth = self.selective_depth.max(ply);
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.thread.stack[ply].pv_length = 0;
        self.thread.stack[ply + 1].moves_from = self.thread.stack[ply].moves_from;
        if self.aborted {
            cold_path();
            return Some(0);
        }
        // The compiler would not inline `or_else` here, and so would leave out the vector instructions.
        match self.ending(board, ply) {
            None => self.win_in_one(board, ply, window),
            over => over,
        }
    }

    /// The value of a position in which the game is over.
    #[inline(always)]
    pub fn ending(&self, board: &Bitboards, ply: usize) -> Option<Value> {
        let endings = &self.task.endings;
        if board.foe_score >= WINNING_SCORE {
            cold_path();
            Some(loss_at(ply))
        } else if !board.has_moves() {
            Some(endings.without_moves(ply))
        } else if endings.draws_by_repetition() && self.is_repetition(board, ply) {
            cold_path();
            Some(endings.repetition(ply))
        } else if ply >= MAX_PLY - 1 {
            cold_path();
            Some(endings.draw(ply))
        } else {
            endings.at_length_limit(board, ply)
        }
    }

    /// A line that comes back to a position below the root could do so again, so that counts as a draw too.
    #[inline(always)]
    fn is_repetition(&self, board: &Bitboards, ply: usize) -> bool {
        let stack = &self.thread.stack;
        let StackEntry { key, repeats_from, earlier_keys, reached_by, .. } = stack[ply];
        let mut earlier = ply;
        while earlier_keys & key_bit(key) != 0 && earlier >= repeats_from + 2 {
            cold_path();
            earlier -= 2;
            if stack[earlier].key == key {
                return true;
            }
        }
        reached_by != Move::NONE && self.task.endings.has_repeats() && self.is_third_occurrence(board, ply)
    }

    #[cold]
    fn is_third_occurrence(&self, board: &Bitboards, ply: usize) -> bool {
        let in_game = self.task.orientation.as_ref().map_or(*board, |turned| turned.symmetry.inverse().board(board));
        self.task.endings.is_third_occurrence(in_game.key_with_side(self.side(ply)))
    }

    #[inline(always)]
    fn win_in_one(&mut self, board: &Bitboards, ply: usize, window: Window) -> Option<Value> {
        if board.own_score + 1 < WINNING_SCORE {
            return None;
        }
        cold_path();
        if !board.can_eject() {
            return None;
        }
        if !window.is_null() {
            self.thread.pvs[ply][0] = self.thread.moves.first_ejection(board);
            self.thread.stack[ply].pv_length = 1;
        }
        Some(win_at(ply + 1))
    }

    /// Evaluates a node below the root. Its parent must have been evaluated.
    #[inline(always)]
    pub fn evaluate(&mut self, board: &Bitboards, ply: usize) -> Value {
        let StackEntry { key, reached_by, .. } = self.thread.stack[ply];
        self.thread.accumulators.advance(self.simd, self.task.evaluator, (board, key), reached_by, ply)
    }

    /// The corrected static evaluation of a node, which the stack keeps for the nodes below it.
    #[inline(always)]
    pub fn static_eval(&mut self, board: &Bitboards, ply: usize) -> Value {
        let raw = self.evaluate(board, ply);
        let eval = self.corrected(board, ply, raw);
        self.thread.stack[ply].eval = eval;
        if ply >= 2 {
            self.thread.histories.volatility.observe(eval - self.thread.stack[ply - 2].eval);
        }
        eval
    }

    /// A pruning margin from [`Params`], scaled to how fast evaluations move around a node with this one.
    #[inline(always)]
    pub fn margin(&self, usual: Value, eval: Value) -> Value {
        self.thread.histories.volatility.scale(usual, eval, self.params())
    }

    /// Makes the best line at `ply` this move and then the best line of the next ply.
    #[inline(always)]
    pub fn update_pv(&mut self, ply: usize, first: Move) {
        let rest = self.thread.stack[ply + 1].pv_length;
        let (above, below) = self.thread.pvs.split_at_mut(ply + 1);
        above[ply][0] = first;
        above[ply][1..=rest].copy_from_slice(&below[0][..rest]);
        self.thread.stack[ply].pv_length = rest + 1;
    }
}
