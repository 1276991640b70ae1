//! One thread's state, and the steps that every node takes.

use std::{
    io,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use bytemuck::Zeroable;

use super::{
    boldness::Boldness,
    clock::Allowance,
    draws::Endings,
    history::Histories,
    key::search_key,
    limits::Limits,
    observer::Observer,
    orientation::Orientation,
    params::Params,
    picker::MoveStack,
    table::TranspositionTable,
    value::{MAX_PLY, loss_at, win_at},
    window::Window,
};
use crate::{
    eval::{Evaluator, Trail, Value},
    platform::{Instant, Pages, cold_path, simd::Simd},
    rules::{Bitboards, Move, Position, WINNING_SCORE},
};

/// Nodes between looks at the clock and the stop flags: some tens of microseconds.
const POLL_INTERVAL: u64 = 128;

/// A search that has found a win this near proves that there is no faster one.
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
    pub endings: Endings,
    pub table: &'a TranspositionTable,
    pub evaluator: &'a Evaluator,
    pub params: &'a Params,
    pub started: Instant,
    pub allowance: Option<Allowance>,
    pub shared: Shared,
}

/// On a cache line of its own, since threads write to it.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Shared {
    pub nodes: AtomicU64,
    pub finished: AtomicBool,
}

/// What the search keeps for one ply of the current line.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Frame {
    pub key: u64,
    /// The table's key of the position that is likely to be searched next at this ply. It serves only to prefetch.
    pub sibling_key: u64,
    pub eval: Value,
    /// The move that led here; [`Move::NONE`] at the root and after a pass.
    pub reached_by: Move,
    pub killer: Move,
    /// The first ply that a position here could repeat.
    pub repeats_from: usize,
    /// A bit for each key from there on, which most keys that do not repeat will miss.
    pub earlier_keys: u64,
    pub line_length: usize,
    /// Where this ply's part of the move stack begins.
    pub moves_from: usize,
}

fn key_bit(key: u64) -> u64 {
    1 << (key % 64)
}

/// A move, or with [`Move::NONE`] a pass, and where it leads.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub played: Move,
    pub child: Bitboards,
    pub key: u64,
}

/// What a thread keeps from one search to the next.
pub(super) struct Memory {
    pub frames: [Frame; MAX_PLY + 2],
    pub trail: Pages<Trail>,
    /// The best line from each ply.
    pub lines: [[Move; MAX_PLY]; MAX_PLY + 1],
    pub histories: Histories,
    pub moves: MoveStack,
}

impl Memory {
    /// Clears all that one search could pass to the next.
    pub fn forget(&mut self) {
        self.histories = Histories::zeroed();
        self.frames.iter_mut().for_each(|frame| frame.killer = Move::NONE);
    }

    pub fn new() -> io::Result<Box<Memory>> {
        let frame = Frame {
            key: 0,
            sibling_key: 0,
            eval: 0,
            reached_by: Move::NONE,
            killer: Move::NONE,
            repeats_from: 0,
            earlier_keys: 0,
            line_length: 0,
            moves_from: 0,
        };
        Ok(Box::new(Memory {
            frames: std::array::from_fn(|_| frame.clone()),
            trail: Trail::new()?,
            lines: [[Move::NONE; MAX_PLY]; MAX_PLY + 1],
            histories: Histories::zeroed(),
            moves: MoveStack::new(),
        }))
    }
}

pub(super) struct Worker<'a, S> {
    pub simd: S,
    pub task: &'a Task<'a>,
    pub memory: &'a mut Memory,
    /// Only the main thread has one. It alone minds the time and the soft limits, and the others stop when it does.
    pub observer: Option<&'a mut dyn Observer>,
    /// When the time limits began to run.
    clock_started: Option<Instant>,
    pub nodes: u64,
    /// How many of `nodes` are in the shared count.
    nodes_shared: u64,
    next_poll: u64,
    pub selective_depth: usize,
    /// The depth of the current iteration.
    pub root_depth: i32,
    /// Every move is tried in a window that asks only about a win or a loss within so many plies of the root.
    pub proven_plies: usize,
    pub boldness: Boldness,
    /// Once this is set, values mean nothing and the search unwinds.
    pub aborted: bool,
}

impl<'a, S: Simd> Worker<'a, S> {
    pub fn new(
        simd: S,
        task: &'a Task<'a>,
        memory: &'a mut Memory,
        mut observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        let is_on_the_clock = observer.as_mut().is_some_and(|observer| !observer.is_pondering());
        let next_poll = task.limits.nodes.map_or(POLL_INTERVAL, |limit| limit.min(POLL_INTERVAL));
        Worker {
            simd,
            task,
            memory,
            observer,
            clock_started: is_on_the_clock.then_some(task.started),
            nodes: 0,
            nodes_shared: 0,
            next_poll,
            selective_depth: 0,
            root_depth: 0,
            proven_plies: PROVEN_PLIES,
            boldness: Boldness::default(),
            aborted: false,
        }
    }

    /// Constants, unless they are being tuned.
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
        let deadline = task.limits.movetime.into_iter().chain(task.allowance.map(|allowance| allowance.hard)).min();
        self.aborted |= nodes_left == 0
            || task.shared.finished.load(Relaxed)
            || self.observer.as_mut().is_some_and(|observer| observer.should_stop())
            || deadline.is_some_and(|deadline| self.time_used().is_some_and(|used| used >= deadline));
    }

    /// How long the time limits have run; `None` while pondering, and on a helper thread.
    pub fn time_used(&mut self) -> Option<Duration> {
        if self.clock_started.is_none() && !self.observer.as_mut()?.is_pondering() {
            self.clock_started = Some(Instant::now());
        }
        self.clock_started.map(|started| started.elapsed())
    }

    /// Works out a step from `ply`, and starts to fetch what is remembered of its end.
    #[inline(always)]
    pub fn prepare(&self, board: &Bitboards, ply: usize, played: Move) -> Step {
        let child = board.after(played);
        let key = search_key(&child, self.side(ply + 1));
        self.memory.trail.prefetch(key);
        self.prefetch_correction(&child, ply + 1, played);
        Step { played, child, key }
    }

    /// Records a step from `ply` to the next.
    #[inline(always)]
    pub fn take(&mut self, ply: usize, &Step { played, key, .. }: &Step) {
        let [from, to] = &mut self.memory.frames[ply..ply + 2] else { unreachable!("two frames") };
        (to.key, to.reached_by) = (key, played);
        (to.repeats_from, to.earlier_keys) = match played == Move::NONE || played.ejects() {
            true => (ply + 1, 0),
            false => (from.repeats_from, from.earlier_keys | key_bit(from.key)),
        };
    }

    /// Takes a step at once, and returns the board after it.
    #[inline(always)]
    pub fn play(&mut self, board: &Bitboards, ply: usize, played: Move) -> Bitboards {
        let step = self.prepare(board, ply, played);
        self.take(ply, &step);
        step.child
    }

    /// Counts a node below the root, and returns its value if that needs no search.
    #[inline(always)]
    pub fn enter(&mut self, board: &Bitboards, ply: usize, window: Window) -> Option<Value> {
        self.nodes += u64::from(!self.aborted);
        self.selective_depth = self.selective_depth.max(ply);
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.memory.frames[ply].line_length = 0;
        self.memory.frames[ply + 1].moves_from = self.memory.frames[ply].moves_from;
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
        let frames = &self.memory.frames;
        let Frame { key, repeats_from, earlier_keys, reached_by, .. } = frames[ply];
        let mut earlier = ply;
        while earlier_keys & key_bit(key) != 0 && earlier >= repeats_from + 2 {
            cold_path();
            earlier -= 2;
            if frames[earlier].key == key {
                return true;
            }
        }
        reached_by != Move::NONE && self.task.endings.has_repeats() && self.is_third_occurrence(board, ply)
    }

    #[cold]
    fn is_third_occurrence(&self, board: &Bitboards, ply: usize) -> bool {
        let in_game = self.task.orientation.as_ref().map_or(*board, |turned| turned.way.inverse().board(board));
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
            self.memory.lines[ply][0] = self.memory.moves.first_ejection(board);
            self.memory.frames[ply].line_length = 1;
        }
        Some(win_at(ply + 1))
    }

    /// Evaluates a node below the root. Its parent must have been evaluated.
    #[inline(always)]
    pub fn evaluate(&mut self, board: &Bitboards, ply: usize) -> Value {
        let Frame { key, reached_by, .. } = self.memory.frames[ply];
        self.memory.trail.advance(self.simd, self.task.evaluator, (board, key), reached_by, ply)
    }

    /// Evaluates a node for the search, and keeps the value for the nodes below it.
    #[inline(always)]
    pub fn assess(&mut self, board: &Bitboards, ply: usize) -> Value {
        let raw = self.evaluate(board, ply);
        let eval = self.corrected(board, ply, raw);
        self.memory.frames[ply].eval = eval;
        eval
    }

    /// Makes the best line at `ply` this move and then the best line of the next ply.
    #[inline(always)]
    pub fn extend_line(&mut self, ply: usize, first: Move) {
        let rest = self.memory.frames[ply + 1].line_length;
        let (above, below) = self.memory.lines.split_at_mut(ply + 1);
        above[ply][0] = first;
        above[ply][1..=rest].copy_from_slice(&below[0][..rest]);
        self.memory.frames[ply].line_length = rest + 1;
    }
}
