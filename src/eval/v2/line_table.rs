//! A first layer's entries for every pattern of a whole line, so that a line costs one look-up and not one for each run.

use std::io;

use super::shape::{EXTRA_BITS, Ties};
use crate::{
    eval::lines::{LINE_COUNT, LINE_LENGTHS, line_length},
    platform::{
        Pages,
        simd::{Block, Simd, with_simd},
    },
};

/// No line has more entries.
pub(super) const MOST_ENTRIES: usize = 16;

/// Lines of one length share their entries, each of which has `N` channels.
pub(super) struct LineTable<const N: usize> {
    entries: Pages<[i8; N]>,
    /// For each line, where its entries begin and how many each pattern has.
    lines: [(u32, u32); LINE_COUNT],
}

impl<const N: usize> LineTable<N> {
    /// `weights` gives a run's entry by its number.
    pub fn new<'a>(ties: &Ties, weights: impl Fn(usize) -> &'a [i16; N]) -> io::Result<LineTable<N>> {
        let (layer, limit) = (ties.layer, i16::from(ties.layer.limit()));
        let size = |length: usize| 3_usize.pow(length as u32) * layer.entries(length);
        let start = |length: usize| (*LINE_LENGTHS.start()..length).map(size).sum::<usize>();
        let mut entries = Pages::<[i8; N]>::zeroed(start(LINE_LENGTHS.end() + 1) + MOST_ENTRIES)?;
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || for length in LINE_LENGTHS {
                let rows = entries[start(length)..][..size(length)].chunks_exact_mut(layer.entries(length));
                for (pattern, row) in rows.enumerate() {
                    let mut sums = [[1_i16 << (EXTRA_BITS - 1); N]; MOST_ENTRIES];
                    for run in ties.runs_of(length, pattern) {
                        for (sum, &number) in sums.iter_mut().zip(run) {
                            let added = *weights(number.into());
                            *sum = std::array::from_fn(|lane| sum[lane].wrapping_add(added[lane]));
                        }
                    }
                    for (entry, sum) in row.iter_mut().zip(&sums) {
                        *entry = std::array::from_fn(|lane| (sum[lane] >> EXTRA_BITS).max(-limit).min(limit) as i8);
                    }
                }
            }
        ));
        let lines =
            std::array::from_fn(|line| (start(line_length(line)) as u32, layer.entries(line_length(line)) as u32));
        Ok(LineTable { entries, lines })
    }

    /// The entries of a line's pattern, and some others after them.
    #[inline(always)]
    pub fn row(&self, patterns: &Block, line: usize) -> &[[i8; N]; MOST_ENTRIES] {
        let (start, entries) = self.lines[line];
        let row = start as usize + usize::from(patterns.0[line] as u16) * entries as usize;
        self.entries[row..row + MOST_ENTRIES].first_chunk().expect("the slice has that length")
    }
}
