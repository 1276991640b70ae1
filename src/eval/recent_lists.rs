//! The moves and logits of the boards that were last asked about. A search soon comes back to about one in five.

use bytemuck::Zeroable;

use super::value::Logits;
use crate::{
    platform::simd::{prefetch, prefetch_all},
    rules::{Bitboards, MoveList},
};

/// More would find more boards, but lose as much by crowding the network's rows out of the processor's cache.
const SLOTS: usize = 2048;
/// Most boards have no more moves than this, and leave the rest of a slot untouched.
const USUAL: usize = 64;
/// Few boards have more moves, and those are not kept.
const LONGEST: usize = 96;

/// The whole board and not its hash, so that no move can come from another.
#[derive(Clone, Copy, PartialEq, Zeroable)]
pub(super) struct Subject {
    pub board: Bitboards,
    pub evaluator: u64,
}

/// So many moves of a list, from the one at `FROM` on.
#[derive(Zeroable)]
#[repr(align(64))]
struct Part<const FROM: usize, const N: usize> {
    moves: [u16; N],
    logits: [i16; N],
}

impl<const FROM: usize, const N: usize> Part<FROM, N> {
    #[inline(always)]
    fn read(&self, len: usize, moves: &mut MoveList, logits: &mut Logits) {
        moves.restore(FROM, &self.moves, len);
        logits[FROM..][..N].copy_from_slice(&self.logits);
    }

    #[inline(always)]
    fn write(&mut self, moves: &MoveList, logits: &Logits) {
        self.moves = moves.slots_from(FROM);
        self.logits.copy_from_slice(&logits[FROM..][..N]);
    }
}

#[derive(Zeroable)]
struct Head {
    subject: Subject,
    len: usize,
    part: Part<0, USUAL>,
}

#[derive(Zeroable)]
pub(super) struct RecentLists {
    /// A few bits of each board's key. They are apart from the lists, so that a miss waits for none of those.
    tags: [u16; SLOTS],
    lists: [(Head, Part<USUAL, { LONGEST - USUAL }>); SLOTS],
}

fn slot_and_tag(key: u64) -> (usize, u16) {
    (key as usize % SLOTS, (key >> 32) as u16)
}

impl RecentLists {
    /// Starts to fetch a board's slot, which holds its list or soon will.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let (slot, _) = slot_and_tag(key);
        prefetch(&self.tags[slot]);
        prefetch_all(&self.lists[slot].0);
    }

    /// Whether it had them. `key` is a hash of the board.
    #[inline(always)]
    pub fn recall(&self, key: u64, subject: Subject, moves: &mut MoveList, logits: &mut Logits) -> bool {
        let (slot, tag) = slot_and_tag(key);
        let (head, tail) = &self.lists[slot];
        if self.tags[slot] != tag || head.subject != subject {
            return false;
        }
        head.part.read(head.len, moves, logits);
        if head.len > USUAL {
            tail.read(head.len, moves, logits);
        }
        true
    }

    #[inline(always)]
    pub fn keep(&mut self, key: u64, subject: Subject, moves: &MoveList, logits: &Logits) {
        if moves.len() > LONGEST {
            return;
        }
        let (slot, tag) = slot_and_tag(key);
        let (head, tail) = &mut self.lists[slot];
        (self.tags[slot], head.subject, head.len) = (tag, subject, moves.len());
        head.part.write(moves, logits);
        if moves.len() > USUAL {
            tail.write(moves, logits);
        }
    }
}
