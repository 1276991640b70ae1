//! The transposition table. An entry is one atomic word, so threads share it without locks and never see half of one.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::value::seen_from;
use crate::{
    eval::Value,
    platform::{Claim, Pages, ResourceError, simd::prefetch},
    rules::Move,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// This may be illegal, since the entry may belong to another position with the same check bits.
    pub best: Move,
    pub value: Value,
    pub depth: i32,
    pub bound: Bound,
}

impl Entry {
    /// Whether the value decides a search whose window is just below `beta`.
    #[inline(always)]
    pub fn is_cutoff(&self, beta: Value) -> bool {
        self.bound != if self.value >= beta { Bound::Upper } else { Bound::Lower }
    }
}

/// From the low bits up: value 16, move 12, depth 7, bound 2, age 4, and 23 of the key. Zero is an empty entry.
#[derive(Clone, Copy)]
struct Packed(u64);

const CHECK_SHIFT: u32 = 41;
const AGES: u64 = 16;

impl Packed {
    fn new(key: u64, entry: Entry, age: u64) -> Packed {
        let fields = u64::from(entry.value as u16) | (entry.best.slot() as u64) << 16;
        let depth = entry.depth.clamp(0, 127) as u64;
        Packed(fields | depth << 28 | (entry.bound as u64) << 35 | age << 37 | key << CHECK_SHIFT)
    }

    /// The caller must check for an empty entry, which matches the keys whose check bits are zero.
    fn matches(self, key: u64) -> bool {
        self.0 >> CHECK_SHIFT == key << CHECK_SHIFT >> CHECK_SHIFT
    }

    fn age(self) -> u64 {
        (self.0 >> 37) % AGES
    }

    fn entry(self) -> Entry {
        Entry {
            best: Move::from_slot((self.0 >> 16) as usize),
            value: (self.0 as i16).into(),
            depth: (self.0 >> 28) as i32 & 127,
            bound: [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact][(self.0 >> 35) as usize & 3],
        }
    }
}

type Bucket = [AtomicU64; 4];

/// The number of buckets in a 4 KiB page of memory.
const PAGE_BUCKETS: usize = 4096 / size_of::<Bucket>();

/// Once a search has filled this number of buckets, clearing the whole table takes no longer than the search did.
const JOURNAL_LENGTH: usize = 1 << 16;

pub(super) struct TranspositionTable {
    buckets: Pages<[Bucket]>,
    age: u64,
    /// The first buckets that were filled, so that clearing after a short search is as quick as the search.
    journal: Pages<[AtomicU32]>,
    filled: AtomicUsize,
    /// Whether this search has several threads.
    is_shared: bool,
    /// Counts the table as used memory until the system has supplied its pages, and so counts them itself.
    claim: Option<Claim>,
}

impl TranspositionTable {
    /// The journal's indexes must fit 32 bits. WebAssembly has 4 GiB in all, and a new table is made before the old one goes.
    pub const MAX_MEBIBYTES: usize = if cfg!(target_family = "wasm") { 1 << 10 } else { 1 << 17 };

    pub fn new(mebibytes: usize) -> Result<TranspositionTable, ResourceError> {
        let refused = |error: std::io::Error| ResourceError::Allocation(error.to_string());
        let mebibytes = mebibytes.clamp(1, TranspositionTable::MAX_MEBIBYTES);
        Ok(TranspositionTable {
            buckets: Pages::zeroed(mebibytes * ((1 << 20) / size_of::<Bucket>())).map_err(refused)?,
            age: 0,
            journal: Pages::zeroed(JOURNAL_LENGTH).map_err(refused)?,
            filled: AtomicUsize::new(0),
            is_shared: false,
            claim: Some(Claim::new((mebibytes as u64) << 20)),
        })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.buckets) as u64
    }

    /// Has the system supply every page now, rather than during a timed search.
    pub fn commit(&mut self) {
        if self.claim.take().is_some() {
            for bucket in self.buckets.iter_mut().step_by(PAGE_BUCKETS) {
                // A plain store could be optimised away.
                std::hint::black_box(bucket[0].fetch_add(std::hint::black_box(0), Relaxed));
            }
        }
    }

    pub fn clear(&mut self) {
        let filled = std::mem::take(self.filled.get_mut());
        if filled >= JOURNAL_LENGTH {
            self.buckets.fill_with(Bucket::default);
        } else {
            for index in &mut self.journal[..filled] {
                self.buckets[*index.get_mut() as usize] = Bucket::default();
            }
        }
        self.age = 0;
    }

    pub fn begin_search(&mut self, is_shared: bool) {
        (self.age, self.is_shared) = ((self.age + 1) % AGES, is_shared);
    }

    /// The share of entries that this search wrote, per mille, from a sample.
    pub fn fullness(&self) -> u32 {
        // Pages fill unevenly, so the sample is spread over the whole table.
        let buckets = self.buckets.iter().step_by(self.buckets.len() / 250).take(250);
        let sample = buckets.flatten().map(|slot| Packed(slot.load(Relaxed)));
        sample.filter(|packed| packed.0 != 0 && packed.age() == self.age).count() as u32
    }

    /// The key's top bits, which sibling positions share, pick a page. The bits above its check bits pick a bucket there.
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        let in_page = (key >> (u64::BITS - CHECK_SHIFT)) as usize % PAGE_BUCKETS;
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize ^ in_page
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.buckets.as_ptr().wrapping_add(self.index(key)));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut slots = self.buckets[self.index(key)].iter().map(|slot| Packed(slot.load(Relaxed)));
        // A bucket fills from the front, so an empty entry hides none behind it.
        let entry = slots.find(|packed| packed.matches(key)).filter(|packed| packed.0 != 0)?.entry();
        Some(Entry { value: seen_from(entry.value, ply as i32), ..entry })
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let index = self.index(key);
        let bucket = &self.buckets[index];
        let (mut victim, mut least_worth) = (0, i32::MAX);
        for (nth, slot) in bucket.iter().enumerate() {
            let packed = Packed(slot.load(Relaxed));
            if packed.0 == 0 {
                if nth == 0 {
                    self.note_filled(index);
                }
                victim = nth;
                break;
            }
            let old = packed.entry();
            if packed.matches(key) {
                if entry.bound != Bound::Exact && packed.age() == self.age && entry.depth + 4 <= old.depth {
                    return;
                }
                if entry.best == Move::NONE {
                    entry.best = old.best;
                }
                victim = nth;
                break;
            }
            let worth = old.depth - 4 * ((self.age + AGES - packed.age()) % AGES) as i32;
            if worth < least_worth {
                (victim, least_worth) = (nth, worth);
            }
        }
        entry.value = seen_from(entry.value, -(ply as i32));
        bucket[victim].store(Packed::new(key, entry, self.age).0, Relaxed);
    }

    #[inline(always)]
    fn note_filled(&self, index: usize) {
        let mut nth = self.filled.load(Relaxed);
        if nth >= JOURNAL_LENGTH {
            return;
        }
        // An atomic addition waits for every earlier write, so a search on one thread uses a plain store.
        if self.is_shared {
            nth = self.filled.fetch_add(1, Relaxed);
        } else {
            self.filled.store(nth + 1, Relaxed);
        }
        if let Some(record) = self.journal.get(nth) {
            record.store(index as u32, Relaxed);
        }
    }
}
