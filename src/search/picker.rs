//! Handing out a node's moves from the best down.

use bytemuck::{Pod, Zeroable};

use crate::{
    eval::{Logits, SUM_GROUP},
    platform::simd::{Portable, SCAN_GROUP, Simd},
    rules::{Bitboards, Move, MoveList},
};

/// A move in the low 16 bits and its ordering score in the high ones, so that comparing integers compares moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct ScoredMove(i32);

impl ScoredMove {
    const LAST: ScoredMove = ScoredMove(i32::MIN);

    #[inline(always)]
    fn new(candidate: Move, key: i16) -> ScoredMove {
        ScoredMove(i32::from(key) << 16 | candidate.slot() as i32)
    }

    #[inline(always)]
    pub fn candidate(self) -> Move {
        Move::from_slot(self.0 as usize)
    }

    #[inline(always)]
    pub fn key(self) -> i32 {
        self.0 >> 16
    }
}

/// The ranked moves of every node on the current line, each node's padded to whole groups.
pub(super) struct MoveStack {
    pub list: MoveList,
    /// The policy's logit for each move in the list.
    pub logits: Logits,
    ranked: Vec<[ScoredMove; SCAN_GROUP]>,
}

/// One node's part of the [`MoveStack`]. It hands out moves from the best down, without sorting the many never asked for.
pub(super) struct MovePicker {
    /// The range of the node's groups in the stack.
    start: usize,
    end: usize,
    last: ScoredMove,
}

impl MoveStack {
    pub fn new() -> MoveStack {
        MoveStack { list: MoveList::new(), logits: [0; _], ranked: Vec::new() }
    }

    #[cold]
    pub fn first_ejection(&mut self, board: &Bitboards) -> Move {
        board.list_ejections(Portable, &mut self.list);
        self.list.iter().next().unwrap_or(Move::NONE)
    }

    /// Scores each generated move by its logit plus `bonus`, and puts them on the stack from the group `start` on.
    /// `bonus` is given the result of `look_up`. They are separate because only the arithmetic can be vectorised.
    #[inline(always)]
    pub fn rank(
        &mut self,
        start: usize,
        look_up: impl Fn(Move) -> i16,
        bonus: impl Fn(Move, i16) -> i16,
    ) -> MovePicker {
        let count = self.list.len();
        let end = start + count.div_ceil(SCAN_GROUP).max(1);
        if self.ranked.len() <= end {
            self.ranked.resize(2 * end, [ScoredMove::LAST; SCAN_GROUP]);
        }
        let room = self.ranked[start..].as_flattened_mut();
        let groups = self.list.groups::<SUM_GROUP>().iter().zip(self.logits.as_chunks::<SUM_GROUP>().0);
        let mut left = count as i32;
        for ((&slots, &logits), ranked) in groups.zip(room.as_chunks_mut::<SUM_GROUP>().0) {
            let (mut found, mut group) = ([0; SUM_GROUP], [ScoredMove::LAST; SUM_GROUP]);
            for nth in 0..SUM_GROUP {
                found[nth] = look_up(Move::from_slot(slots[nth].into()));
            }
            for nth in 0..SUM_GROUP {
                let candidate = Move::from_slot(slots[nth].into());
                let own = ScoredMove::new(candidate, logits[nth].wrapping_add(bonus(candidate, found[nth])));
                group[nth] = if (nth as i32) < left { own } else { ScoredMove::LAST };
            }
            (*ranked, left) = (group, left - SUM_GROUP as i32);
        }
        // The padding starts at a group's boundary, since a read that spans two recent writes stalls store forwarding.
        room[count.next_multiple_of(SUM_GROUP)..][..SCAN_GROUP].fill(ScoredMove::LAST);
        MovePicker { start, end, last: ScoredMove(i32::MAX) }
    }
}

impl MovePicker {
    /// Where the moves of deeper nodes may begin.
    pub fn end(&self) -> usize {
        self.end
    }

    #[inline(always)]
    pub fn next(&mut self, simd: impl Simd, stack: &MoveStack) -> Option<ScoredMove> {
        // As an unsigned number, `origin - move` is least for the best move that is worse than the last one handed out.
        let origin = self.last.0.wrapping_sub(1);
        let mut least = simd.least_below(origin, bytemuck::cast_ref(&stack.ranked[self.start]));
        for nth in self.start + 1..self.end {
            least = least.min(simd.least_below(origin, bytemuck::cast_ref(&stack.ranked[nth])));
        }
        let next = ScoredMove(origin.wrapping_sub_unsigned(least));
        self.last = if next < self.last { next } else { ScoredMove::LAST };
        (self.last != ScoredMove::LAST).then_some(self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{platform::simd::with_simd, rules::Layout};

    #[test]
    fn every_move_is_handed_out_once_and_in_order_whatever_its_key() {
        let mut stack = MoveStack::new();
        Layout::BELGIAN_DAISY.position().board.list_moves(Portable, &mut stack.list);
        stack.logits = std::array::from_fn(|nth| [i16::MIN, -1, 0, 7, i16::MAX][nth % 5]);
        let mut expected: Vec<_> =
            stack.logits.iter().zip(stack.list.iter()).map(|(&key, next)| (i32::from(key), next.slot())).collect();
        expected.sort_unstable_by(|one, other| other.cmp(one));

        let mut picker = stack.rank(1, |_| 0, |_, found| found);
        let picked = std::iter::from_fn(|| with_simd!(|simd| picker.next(simd, &stack)))
            .map(|ranked| (ranked.key(), ranked.candidate().slot()));
        assert_eq!(picked.collect::<Vec<_>>(), expected);
        assert!(with_simd!(|simd| picker.next(simd, &stack)).is_none());
    }
}
