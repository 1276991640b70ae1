//! A first layer's entries for every pattern of a whole line, so that a line costs one look-up and not one for each run.

use std::io;

use bytemuck::Pod;

use super::{
    shape::{EXTRA_BITS, Ties},
    weights::Row,
};
use crate::{
    eval::lines::{LINE_COUNT, LINE_LENGTHS, line_length},
    platform::{
        Pages,
        simd::{Block, LANES, Simd, prefetch, with_simd},
    },
};

/// No line has more entries.
const MOST_ENTRIES: usize = 12;
/// Every pattern's entries begin below this, which is a power of two so that a mask can stand for a check.
const TABLE_BYTES: u32 = 1 << 22;
/// Room for any [`Place`] in the last pattern.
const SLACK_BYTES: usize = 512;
const CACHE_LINE: usize = 64;

/// Lines of one length share their entries.
pub(super) struct LineTable<T> {
    bytes: Pages<u8>,
    /// For each line, the byte where its entries begin, and how many bytes each pattern has.
    starts: [u32; 32],
    strides: [u32; 32],
    entries: std::marker::PhantomData<T>,
}

/// Where an entry is among a pattern's, in bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Place(u8);

impl Place {
    pub const fn of<T>(entry: usize) -> Place {
        Place((entry * size_of::<T>()) as u8)
    }
}

/// The entries of one pattern.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a, T>(&'a [u8; SLACK_BYTES], std::marker::PhantomData<T>);

impl<T: Pod> Entries<'_, T> {
    #[inline(always)]
    pub fn at(self, place: Place) -> T {
        bytemuck::pod_read_unaligned(&self.0[usize::from(place.0)..][..size_of::<T>()])
    }

    /// Starts to fetch the first three cache lines, which hold nearly all of any pattern.
    #[inline(always)]
    pub fn prefetch(self) {
        (0..3).for_each(|nth| prefetch(&self.0[nth * CACHE_LINE]));
    }
}

impl<T: Pod> LineTable<T> {
    /// `weights` gives a run's entry by its number. `pack` makes each of the table's entries for a pattern from the
    /// layer's, of which it takes `per_entry`.
    pub fn new<'a>(
        ties: &Ties,
        weights: impl Fn(usize) -> &'a Row,
        per_entry: usize,
        pack: impl Fn(&[Row], usize) -> T,
    ) -> io::Result<LineTable<T>> {
        let (layer, limit) = (ties.layer, i16::from(ties.layer.limit()));
        let stride = |length: usize| layer.entries(length) / per_entry * size_of::<T>();
        let size = |length: usize| (3_usize.pow(length as u32) * stride(length)).next_multiple_of(CACHE_LINE);
        let start = |length: usize| (*LINE_LENGTHS.start()..length).map(size).sum::<usize>();
        let mut bytes = Pages::<u8>::zeroed(TABLE_BYTES as usize + SLACK_BYTES)?;
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || for length in LINE_LENGTHS {
                let patterns = bytes[start(length)..][..size(length)].chunks_exact_mut(stride(length));
                for (pattern, entries) in patterns.enumerate() {
                    let mut sums = [[1_i16 << (EXTRA_BITS - 1); LANES]; MOST_ENTRIES];
                    let sums = &mut sums[..layer.entries(length)];
                    for run in ties.runs_of(length, pattern) {
                        for (sum, &number) in sums.iter_mut().zip(run) {
                            let added = *weights(number.into());
                            *sum = std::array::from_fn(|lane| sum[lane].wrapping_add(added[lane]));
                        }
                    }
                    for sum in sums.as_flattened_mut() {
                        *sum = (*sum >> EXTRA_BITS).max(-limit).min(limit);
                    }
                    for (nth, entry) in bytemuck::cast_slice_mut(entries).iter_mut().enumerate() {
                        *entry = pack(sums, nth);
                    }
                }
            }
        ));
        let by_line = |of: &dyn Fn(usize) -> usize| {
            std::array::from_fn(|line| if line < LINE_COUNT { of(line_length(line)) as u32 } else { 0 })
        };
        Ok(LineTable { bytes, starts: by_line(&start), strides: by_line(&stride), entries: std::marker::PhantomData })
    }

    /// Looks up any line's pattern. Making this checks the table's size, so that no look-up need do so.
    #[inline(always)]
    pub fn reader<'a>(&'a self) -> impl Fn(&Block, usize) -> Entries<'a, T> + Copy {
        let bytes = &self.bytes[..TABLE_BYTES as usize + SLACK_BYTES];
        move |patterns, line| {
            let start = self.starts[line % 32] + u32::from(patterns.0[line % 32] as u16) * self.strides[line % 32];
            let entries = bytes[(start % TABLE_BYTES) as usize..].first_chunk().expect("the table has slack");
            Entries(entries, std::marker::PhantomData)
        }
    }
}
