//! The moves and logits of the boards that were last asked about. A search soon comes back to about one in ten.

use bytemuck::Zeroable;

use super::value::Logits;
use crate::rules::{Bitboards, MoveList};

/// More would find more boards, but lose as much by crowding the network's rows out of the processor's cache.
const SLOTS: usize = 128;
/// Few boards have more moves, and those are not kept.
const LONGEST: usize = 96;

/// The whole board and not its hash, so that no move can come from another.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Subject {
    pub board: Bitboards,
    pub evaluator: u64,
}

#[derive(Zeroable)]
#[repr(align(64))]
struct List {
    moves: [u16; LONGEST],
    logits: [i16; LONGEST],
}

pub(super) struct RecentLists {
    /// With each list's length. They are apart from the lists, so that a miss reads none of those.
    subjects: [Option<(Subject, usize)>; SLOTS],
    lists: Box<[List; SLOTS]>,
}

impl RecentLists {
    pub fn new() -> RecentLists {
        RecentLists { subjects: [None; SLOTS], lists: bytemuck::zeroed_box() }
    }

    /// Whether it had them. `key` is a hash of the board.
    #[inline(always)]
    pub fn recall(&self, key: u64, subject: Subject, moves: &mut MoveList, logits: &mut Logits) -> bool {
        let slot = key as usize % SLOTS;
        match self.subjects[slot] {
            Some((kept, len)) if kept == subject => {
                moves.restore(&self.lists[slot].moves, len);
                logits[..LONGEST].copy_from_slice(&self.lists[slot].logits);
                true
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub fn keep(&mut self, key: u64, subject: Subject, moves: &MoveList, logits: &Logits) {
        if let [group] = moves.groups() {
            let slot = key as usize % SLOTS;
            self.subjects[slot] = Some((subject, moves.len()));
            self.lists[slot].moves = *group;
            self.lists[slot].logits.copy_from_slice(&logits[..LONGEST]);
        }
    }
}
