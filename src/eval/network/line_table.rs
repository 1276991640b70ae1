//! The first layers' entries for every pattern of a whole line, so that a line costs one look-up and not one for each run.
//!
//! A pattern's entries for both networks make one *record*, so that they share a page of memory. Lines of one length share
//! their records.

use std::io;

use bytemuck::Pod;

use super::{
    shape::{EXTRA_BITS, MAX_VALUE_BANKS, Ties},
    weights::Row,
};
use crate::{
    eval::lines::{LINE_COUNT, LINE_LENGTHS, RUN_LENGTH, RUN_PATTERNS, line_length},
    platform::{
        Pages, on_two_threads,
        simd::{Block, Bytes, CACHE_LINE, LANES, Simd, prefetch, with_simd},
    },
    rules::Symmetry,
};

/// The size of the policy's part, which begins each record. A line of nine cells borrows room from the value's part.
pub(super) const POLICY_BYTES: usize = 8 * size_of::<Bytes>();
/// The 12 images are summed in pairs: an image, and the same turned by half a circle. The two entries that a line needs
/// for one such pair are also needed together by every other line, so the table packs them into the same lanes.
pub(super) const PAIRS: usize = Symmetry::COUNT / 2;

/// The size of the value's part of a record: an entry for each pair of images, with its banks side by side.
pub(super) const fn value_bytes(banks: usize) -> usize {
    PAIRS * banks * size_of::<Row>()
}

/// The greatest number of entries that a line has in either layer.
const MOST_ENTRIES: usize = 12;
const MOST_RUNS: usize = *LINE_LENGTHS.end() + 1 - RUN_LENGTH;
/// There is room for any record that 16 bits can name, so that a look-up needs no check. The system supplies no pages for
/// those that do not exist. WebAssembly would, and so pays for a mask instead.
const RECORD_SLOTS: usize = if cfg!(target_family = "wasm") { RECORDS.next_power_of_two() } else { 1 << u16::BITS };
const MOST_RECORD_BYTES: usize = POLICY_BYTES + value_bytes(MAX_VALUE_BANKS);
/// The table has this much spare room at its end, so that no [`Offset`] into the last record needs a bounds check.
const SLACK_BYTES: usize = (1 << u16::BITS) + CACHE_LINE;
const TABLE_BYTES: usize = RECORD_SLOTS * MOST_RECORD_BYTES + SLACK_BYTES;

/// The number of the first record for lines of this length.
const fn first_record(length: usize) -> usize {
    (3_usize.pow(length as u32) - RUN_PATTERNS) / 2
}

const RECORDS: usize = first_record(*LINE_LENGTHS.end() + 1);

/// Added to the lines' patterns, this gives their records' numbers.
pub(crate) const FIRST_RECORDS: Block = {
    let (mut firsts, mut line) = ([0; 32], 0);
    while line < LINE_COUNT {
        firsts[line] = first_record(line_length(line)) as i16;
        line += 1;
    }
    Block(firsts)
};

pub(crate) struct LineTable {
    bytes: Pages<[u8]>,
    record_bytes: usize,
}

/// The records of lines that differ only in their first run. They stay in the processor's cache while each part is filled.
pub(super) struct Batch<'a> {
    length: usize,
    first_pattern: usize,
    record_bytes: usize,
    records: &'a mut [u8],
}

impl Batch<'_> {
    /// Works out one part of the records. `weights` gives a run's entry by its number. `write` gets the line's length, its
    /// entries, and the record.
    pub fn fill<'a>(
        &mut self,
        ties: &Ties,
        weights: impl Fn(usize) -> &'a Row,
        write: impl Fn(usize, &[Row], &mut [u8]),
    ) {
        // A batch's first pattern must compute the sums of all runs, since it has no earlier pattern to reuse.
        const { assert!(MOST_RUNS <= RUN_LENGTH + 1) };
        let (length, limit) = (self.length, i16::from(ties.layer.limit()));
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || {
                let (count, runs) = (ties.layer.entries(length), length + 1 - RUN_LENGTH);
                // `sums[start]` is the sum of the runs from `start` on. Consecutive patterns differ mostly in their first
                // cells, so the sums of the later runs can be reused.
                let mut sums = [[[1_i16 << (EXTRA_BITS - 1); LANES]; MOST_ENTRIES]; MOST_RUNS + 1];
                let mut entries = [[0; LANES]; MOST_ENTRIES];
                for (pattern, record) in (self.first_pattern..).zip(self.records.chunks_exact_mut(self.record_bytes)) {
                    let (mut stale, mut rest) = (1, pattern);
                    while stale < runs && rest.is_multiple_of(3) {
                        (stale, rest) = (stale + 1, rest / 3);
                    }
                    for start in (0..stale).rev() {
                        for (nth, &number) in ties.run(length, start, rest % RUN_PATTERNS).iter().enumerate() {
                            let (later, added) = (sums[start + 1][nth], *weights(number.into()));
                            sums[start][nth] = std::array::from_fn(|lane| later[lane].wrapping_add(added[lane]));
                        }
                        rest *= 3;
                    }
                    for (entry, sum) in entries[..count].as_flattened_mut().iter_mut().zip(sums[0].as_flattened()) {
                        *entry = (sum >> EXTRA_BITS).max(-limit).min(limit);
                    }
                    write(length, &entries[..count], record);
                }
            }
        ));
    }
}

/// Where an entry is in its part of a record, in bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Offset(u16);

impl Offset {
    pub const fn of<T>(entry: usize) -> Offset {
        Offset((entry * size_of::<T>()) as u16)
    }
}

/// One part of a record.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a>(&'a [u8; SLACK_BYTES]);

impl Entries<'_> {
    #[inline(always)]
    pub fn at<T: Pod>(self, offset: Offset) -> T {
        bytemuck::pod_read_unaligned(&self.0[usize::from(offset.0)..][..size_of::<T>()])
    }
}

impl LineTable {
    /// Makes the table for a value layer with this number of banks. `fill` is called once for each batch of records.
    pub(super) fn new(banks: usize, fill: impl Fn(&mut Batch) + Sync) -> io::Result<LineTable> {
        let (mut bytes, record_bytes) = (Pages::zeroed(TABLE_BYTES)?, POLICY_BYTES + value_bytes(banks));
        let (mut batches, mut rest) = (Vec::new(), &mut bytes[..]);
        for length in LINE_LENGTHS {
            for first_pattern in (0..3_usize.pow(length as u32)).step_by(RUN_PATTERNS) {
                let records;
                (records, rest) = rest.split_at_mut(RUN_PATTERNS * record_bytes);
                batches.push(Batch { length, first_pattern, record_bytes, records });
            }
        }
        on_two_threads(&mut batches, fill);
        Ok(LineTable { bytes, record_bytes })
    }

    /// Prefetches `bytes` from `start` on, in the record of each line whose bit is set in `lines`.
    #[inline(always)]
    pub(super) fn prefetch(&self, start: usize, bytes: usize, records: &Block, mut lines: u32) {
        let read = self.reader(start);
        while lines != 0 {
            let Entries(part) = read(records, lines.trailing_zeros() as usize);
            (0..bytes / CACHE_LINE).for_each(|nth| prefetch(&part[nth * CACHE_LINE]));
            lines &= lines - 1;
        }
    }

    /// Looks up the part of any line's record that begins at `start`. Making this checks the table's size, so that no
    /// look-up need do so.
    #[inline(always)]
    pub(super) fn reader<'a>(&'a self, start: usize) -> impl Fn(&Block, usize) -> Entries<'a> + Copy {
        let (bytes, record_bytes) = (&self.bytes[start..TABLE_BYTES], self.record_bytes.min(MOST_RECORD_BYTES));
        move |records, line| {
            let at = usize::from(records.0[line % 32] as u16) % RECORD_SLOTS * record_bytes;
            Entries(bytes[at..].first_chunk().expect("the table has slack"))
        }
    }
}
