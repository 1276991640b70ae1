//! A cache of recent boards' moves and logits. A search soon comes back to about one board in five.

use bytemuck::Zeroable;

use super::value::Logits;
use crate::{
    platform::simd::{prefetch, prefetch_all},
    rules::{Bitboards, MoveList},
};

/// More slots would hit more often, but lose as much time by crowding the network out of the processor's cache.
const SLOTS: usize = 2048;
/// Most boards have no more moves than this, and leave the rest of a slot untouched.
const USUAL: usize = 64;
/// Few boards have more moves, and those are not kept.
const LONGEST: usize = 96;

/// The key holds the whole board and not its hash, so that a collision cannot give a board another's moves.
#[derive(Clone, Copy, PartialEq, Zeroable)]
pub(super) struct CacheKey {
    pub board: Bitboards,
    pub evaluator: u64,
}

/// `N` moves of a list with their logits, from the one at `FROM` on.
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
    whole_key: CacheKey,
    len: usize,
    part: Part<0, USUAL>,
}

#[derive(Zeroable)]
pub(super) struct MoveListCache {
    /// A few bits of each board's key. They are stored apart from the lists, so that a miss reads only this array.
    tags: [u16; SLOTS],
    lists: [(Head, Part<USUAL, { LONGEST - USUAL }>); SLOTS],
}

fn slot_and_tag(key: u64) -> (usize, u16) {
    (key as usize % SLOTS, (key >> 32) as u16)
}

impl MoveListCache {
    /// Prefetches a board's slot, which holds its list or soon will.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let (slot, _) = slot_and_tag(key);
        prefetch(&self.tags[slot]);
        prefetch_all(&self.lists[slot].0);
    }

    /// Fills `moves` and `logits` if the cache has the board, and returns whether it had. `key` is a hash of the board.
    #[inline(always)]
    pub fn probe(&self, key: u64, whole_key: CacheKey, moves: &mut MoveList, logits: &mut Logits) -> bool {
        let (slot, tag) = slot_and_tag(key);
        let (head, tail) = &self.lists[slot];
        if self.tags[slot] != tag || head.whole_key != whole_key {
            return false;
        }
        head.part.read(head.len, moves, logits);
        if head.len > USUAL {
            tail.read(head.len, moves, logits);
        }
        true
    }

    #[inline(always)]
    pub fn store(&mut self, key: u64, whole_key: CacheKey, moves: &MoveList, logits: &Logits) {
        if moves.len() > LONGEST {
            return;
        }
        let (slot, tag) = slot_and_tag(key);
        let (head, tail) = &mut self.lists[slot];
        (self.tags[slot], head.whole_key, head.len) = (tag, whole_key, moves.len());
        head.part.write(moves, logits);
        if moves.len() > USUAL {
            tail.write(moves, logits);
        }
    }
}
