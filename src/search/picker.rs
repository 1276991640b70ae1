//! Handing out a node's moves from the best down.

use crate::{
    eval::Logits,
    rules::{Bitboards, MAX_MOVES, MOVE_SLOTS, Move, MoveList},
};

/// A move in the low bits and its order key above, so that whole numbers compare as the moves should.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked(i32);

impl Ranked {
    const LAST: Ranked = Ranked(i32::MIN);

    /// A logit and its bonus are far from filling the 20 bits of a key.
    #[inline(always)]
    fn new(candidate: Move, key: i32) -> Ranked {
        Ranked(key * MOVE_SLOTS as i32 + candidate.slot() as i32)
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
    pub list: MoveList,
    /// The policy's, for the moves in the list.
    pub logits: Logits,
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
        MoveStack { list: MoveList::new(), logits: [0; _], ranked: Vec::new() }
    }

    #[inline(always)]
    pub fn first_ejection(&mut self, board: &Bitboards) -> Move {
        board.list_ejections(&mut self.list);
        self.list.iter().next().unwrap_or(Move::NONE)
    }

    /// Ranks the generated moves, each by its logit and a bonus. They take the place of any others from `start` on.
    /// The bonus takes what `look_up` found, so that it can be worked out for many moves at once.
    #[inline(always)]
    pub fn rank(&mut self, start: usize, look_up: impl Fn(Move) -> i16, bonus: impl Fn(Move, i16) -> i32) -> Picker {
        if self.ranked.len() < start + MAX_MOVES + GROUP {
            self.ranked.resize(2 * (start + MAX_MOVES + GROUP), Ranked::LAST);
        }
        let count = self.list.len();
        let groups = self.list.groups::<GROUP>().iter().zip(self.logits.as_chunks::<GROUP>().0);
        for ((slots, logits), ranked) in groups.zip(self.ranked[start..].as_chunks_mut::<GROUP>().0) {
            let mut found = [0; GROUP];
            for nth in 0..GROUP {
                found[nth] = look_up(Move::from_slot(slots[nth].into()));
            }
            for nth in 0..GROUP {
                let candidate = Move::from_slot(slots[nth].into());
                ranked[nth] = Ranked::new(candidate, i32::from(logits[nth]) + bonus(candidate, found[nth]));
            }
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
