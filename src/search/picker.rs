//! Handing out a node's moves from the best down.

use bytemuck::{Pod, Zeroable};

use crate::{
    eval::Logits,
    platform::simd::{Portable, SCAN_GROUP, SUM_GROUP, Simd},
    rules::{Bitboards, Move, MoveList},
};

/// A move in the low bits and its order key above, so that whole numbers compare as the moves should.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Ranked(i32);

impl Ranked {
    const LAST: Ranked = Ranked(i32::MIN);

    #[inline(always)]
    fn new(candidate: Move, key: i16) -> Ranked {
        Ranked(i32::from(key) << 16 | candidate.slot() as i32)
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
    /// The policy's, for the moves in the list.
    pub logits: Logits,
    ranked: Vec<[Ranked; SCAN_GROUP]>,
}

/// One node's part of the [`MoveStack`]. It hands out moves from the best down, without sorting the many never asked for.
pub(super) struct Picker {
    /// In groups.
    start: usize,
    end: usize,
    last: Ranked,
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

    /// Ranks the generated moves, each by its logit and a bonus. They take the place of any others from `start` on.
    /// The bonus takes what `look_up` found, so that it can be worked out for many moves at once.
    #[inline(always)]
    pub fn rank(&mut self, start: usize, look_up: impl Fn(Move) -> i16, bonus: impl Fn(Move, i16) -> i16) -> Picker {
        let count = self.list.len();
        let end = start + count.div_ceil(SCAN_GROUP).max(1);
        if self.ranked.len() <= end {
            self.ranked.resize(2 * end, [Ranked::LAST; SCAN_GROUP]);
        }
        let room = self.ranked[start..].as_flattened_mut();
        let groups = self.list.groups::<SUM_GROUP>().iter().zip(self.logits.as_chunks::<SUM_GROUP>().0);
        let mut left = count as i32;
        for ((&slots, &logits), ranked) in groups.zip(room.as_chunks_mut::<SUM_GROUP>().0) {
            let (mut found, mut group) = ([0; SUM_GROUP], [Ranked::LAST; SUM_GROUP]);
            for nth in 0..SUM_GROUP {
                found[nth] = look_up(Move::from_slot(slots[nth].into()));
            }
            for nth in 0..SUM_GROUP {
                let candidate = Move::from_slot(slots[nth].into());
                let own = Ranked::new(candidate, logits[nth].wrapping_add(bonus(candidate, found[nth])));
                group[nth] = if (nth as i32) < left { own } else { Ranked::LAST };
            }
            (*ranked, left) = (group, left - SUM_GROUP as i32);
        }
        // A read that spans two recent writes must wait for both, so the padding keeps to whole groups.
        room[count.next_multiple_of(SUM_GROUP)..][..SCAN_GROUP].fill(Ranked::LAST);
        Picker { start, end, last: Ranked(i32::MAX) }
    }
}

impl Picker {
    /// Where the moves of deeper nodes may begin.
    pub fn end(&self) -> usize {
        self.end
    }

    #[inline(always)]
    pub fn next(&mut self, simd: impl Simd, stack: &MoveStack) -> Option<Ranked> {
        // Taken from one less than the last and read without a sign, those below it come before all others, highest first.
        let origin = self.last.0.wrapping_sub(1);
        let mut least = simd.least_below(origin, bytemuck::cast_ref(&stack.ranked[self.start]));
        for nth in self.start + 1..self.end {
            least = least.min(simd.least_below(origin, bytemuck::cast_ref(&stack.ranked[nth])));
        }
        let next = Ranked(origin.wrapping_sub_unsigned(least));
        self.last = if next < self.last { next } else { Ranked::LAST };
        (self.last != Ranked::LAST).then_some(self.last)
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
