//! The order in which moves are tried: the network's policy, adjusted by what has worked so far in this game.

use bytemuck::Zeroable;

use super::{correction::Corrections, worker::Worker};
use crate::{
    platform::simd::Simd,
    rules::{Bitboards, MAX_MOVES, MOVE_SLOTS, Move, MoveList},
};

/// History scores stay within this.
pub(super) const FULL_HISTORY: i32 = 1 << 14;

/// Each table is indexed by the side to move and a move's slot.
#[derive(Zeroable)]
pub(super) struct Histories {
    /// How often each move was best, less how often it was tried in vain.
    success: [[i16; MOVE_SLOTS]; 2],
    /// The slot of the last good answer to each move.
    counters: [[u16; MOVE_SLOTS]; 2],
    pub corrections: Corrections,
}

impl Histories {
    #[inline(always)]
    pub fn success(&self, side: usize, candidate: Move) -> i32 {
        self.success[side][candidate.slot()].into()
    }

    #[inline(always)]
    fn nudge(&mut self, side: usize, tried: Move, step: i32) {
        let score = &mut self.success[side][tried.slot()];
        *score += (step - i32::from(*score) * step.abs() / FULL_HISTORY) as i16;
    }
}

/// A move in the low bits and its order key above, so that whole numbers compare as the moves should.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked(i32);

impl Ranked {
    const LAST: Ranked = Ranked(i32::MIN);
    const KEY_LIMIT: i32 = 1 << 18;

    #[inline(always)]
    fn new(candidate: Move, key: i32) -> Ranked {
        Ranked(key.clamp(-Ranked::KEY_LIMIT, Ranked::KEY_LIMIT) * MOVE_SLOTS as i32 + candidate.slot() as i32)
    }

    #[inline(always)]
    pub fn candidate(self) -> Move {
        Move::from_slot(self.0 as usize)
    }

    #[inline(always)]
    pub fn key(self) -> i32 {
        self.0 >> MOVE_SLOTS.ilog2()
    }
}

/// A node's moves are padded to whole vectors of this many.
const GROUP: usize = 16;

/// The ranked moves of every node on the current line.
pub(super) struct MoveStack {
    list: MoveList,
    ranked: Vec<Ranked>,
}

/// One node's part of the [`MoveStack`]. It hands out moves from the best down, without sorting the many never asked for.
pub(super) struct Picker {
    start: usize,
    end: usize,
    last: Ranked,
}

impl MoveStack {
    pub fn new() -> MoveStack {
        MoveStack { list: MoveList::new(), ranked: Vec::new() }
    }

    #[inline(always)]
    pub fn first_ejection(&mut self, board: &Bitboards) -> Move {
        board.list_ejections(&mut self.list);
        self.list.iter().next().unwrap_or(Move::NONE)
    }

    /// Ranks the generated moves. They take the place of any others from `start` on.
    #[inline(always)]
    fn rank(&mut self, start: usize, key: impl Fn(Move) -> i32) -> Picker {
        if self.ranked.len() < start + MAX_MOVES + GROUP {
            self.ranked.resize(2 * (start + MAX_MOVES + GROUP), Ranked::LAST);
        }
        let count = self.list.iter().len();
        for (ranked, candidate) in self.ranked[start..].iter_mut().zip(self.list.iter()) {
            *ranked = Ranked::new(candidate, key(candidate));
        }
        self.ranked[start + count..][..GROUP].fill(Ranked::LAST);
        Picker { start, end: start + count.next_multiple_of(GROUP), last: Ranked(i32::MAX) }
    }
}

impl Picker {
    /// Where the moves of deeper nodes may begin.
    pub fn end(&self) -> usize {
        self.end
    }

    #[inline(always)]
    pub fn next(&mut self, stack: &MoveStack) -> Option<Ranked> {
        let mut best = [Ranked::LAST.0; GROUP];
        for group in stack.ranked[self.start..self.end].chunks_exact(GROUP) {
            for (best, ranked) in best.iter_mut().zip(group) {
                *best = (*best).max(if ranked.0 < self.last.0 { ranked.0 } else { Ranked::LAST.0 });
            }
        }
        self.last = Ranked(best.into_iter().fold(Ranked::LAST.0, i32::max));
        (self.last != Ranked::LAST).then_some(self.last)
    }
}

/// Which moves a node tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    /// Those that stop a sixth ejection or, if none does, any one.
    Defences,
    Pushes,
    Ejections,
}

impl<S: Simd> Worker<'_, S> {
    /// Generates and ranks the moves of an evaluated node.
    #[inline(always)]
    pub fn rank_moves(&mut self, board: &Bitboards, ply: usize, scope: Scope) -> Picker {
        let (simd, side, params, evaluator) = (self.simd, self.side(ply), self.params(), self.task.evaluator);
        let memory = &mut *self.memory;
        match scope {
            Scope::All => board.list_moves(simd, &mut memory.moves.list),
            Scope::Defences => {
                board.list_moves(simd, &mut memory.moves.list);
                memory.moves.list.narrow(
                    #[inline(always)]
                    |defence| !board.after(defence).can_eject(),
                );
            }
            Scope::Pushes => board.list_pushes(&mut memory.moves.list),
            Scope::Ejections => board.list_ejections(&mut memory.moves.list),
        }
        let (frame, histories) = (&memory.frames[ply], &memory.histories);
        let counter = Move::from_slot(histories.counters[side][frame.reached_by.slot()].into());
        let picker = memory.moves.rank(
            frame.moves_from,
            #[inline(always)]
            |candidate| {
                evaluator.promise(simd, &frame.accumulator, candidate)
                    + ((histories.success(side, candidate) * params.order_history) >> FULL_HISTORY.ilog2())
                    + i32::from(candidate == frame.killer) * params.order_killer
                    + i32::from(candidate.pushes()) * params.order_push
                    + i32::from(candidate == counter) * params.order_counter
            },
        );
        memory.frames[ply + 1].moves_from = picker.end();
        picker
    }

    /// Learns from a move that caused a cut-off, and from those tried before it.
    #[inline(always)]
    pub fn learn(&mut self, ply: usize, depth: i32, best: Move, failed: &[Move]) {
        let (side, params) = (self.side(ply), self.params());
        let (frame, histories) = (&mut self.memory.frames[ply], &mut self.memory.histories);
        frame.killer = best;
        histories.counters[side][frame.reached_by.slot()] = best.slot() as u16;
        histories.nudge(side, best, (params.history_bonus_per_ply * depth).min(params.history_step_limit));
        for &tried in failed {
            histories.nudge(side, tried, -(params.history_malus_per_ply * depth).min(params.history_step_limit));
        }
    }
}
