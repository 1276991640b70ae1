//! The value: one small network looks at each of the board's 12 images, and a second layer takes the sum of what they see.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{
    channels::Channels,
    heads::{Biases, Head, Heads},
    line_table::{Batch, LineTable, Offset, PAIRS, POLICY_BYTES, value_bytes},
    shape::{GEOMETRY, HIDDEN, HIDDEN_LIMIT, MAX_VALUE_BANKS, Shape},
    weights::{Row, Weights},
};
use crate::{
    eval::{
        kernels::{Kernels, SQUARE_SCALE},
        lines::{LINE_COUNT, LINE_LENGTHS, line_length},
        value::{LOGIT, MAX_EVAL, Value},
    },
    platform::simd::{Block, Lanes},
    rules::Symmetry,
};

/// The integer that stands for 1 in a hidden unit, and in the weights on both sides of it.
const HIDDEN_SCALE: i32 = 1024;
const HIGHEST_HIDDEN: i32 = HIDDEN_LIMIT * HIDDEN_SCALE;

/// The first layer's sums for one side's view: by vector of [`Channels`], and then by pair of images.
pub(crate) type ValueSums = [[Block; 2]; PAIRS];

/// A line of nine cells has half as many value entries as the others. They start one late, to make room for the policy's
/// ninth entry.
fn first_entry(length: usize) -> usize {
    usize::from(length == *LINE_LENGTHS.end())
}

/// Calls a method with the type of [`Channels`] that suits the processor, and the number of those that the network fills.
macro_rules! in_vectors {
    ($net:ident . $method:ident($simd:ident, $($argument:expr),*)) => {
        match $net.banks {
            1 => $net.$method::<Lanes, 1>($simd, $($argument),*),
            _ if S::HOLDS_BLOCKS => $net.$method::<Block, 1>($simd, $($argument),*),
            _ => $net.$method::<Lanes, MAX_VALUE_BANKS>($simd, $($argument),*),
        }
    };
}

/// How a move changed one view's records.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub old: &'a Block,
    pub new: &'a Block,
    /// A bit for each line that differs.
    pub lines: u32,
}

/// Where a line finds its entry for each pair of images, within the value's part of a record.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct LineOffsets([Offset; PAIRS]);

impl LineOffsets {
    fn of(line: usize, shape: &Shape) -> LineOffsets {
        let (mut offsets, placements) = (LineOffsets::default(), &GEOMETRY.placements);
        let forward_images = (0..Symmetry::COUNT).filter(|&image| usize::from(placements[0][image]) < PAIRS);
        for (offset, image) in offsets.0.iter_mut().zip(forward_images) {
            let entry = first_entry(line_length(line)) + usize::from(placements[line][image]);
            *offset = Offset::of::<Lanes>(entry * shape.value_banks);
        }
        offsets
    }
}

pub(crate) struct ValueNet {
    banks: usize,
    /// One for each line.
    offsets: [LineOffsets; 32],
    heads: Heads,
    /// The lower clipping bound of each hidden unit. Only the first may be negative.
    floors: [i32; HIDDEN],
}

impl ValueNet {
    pub(super) fn fill(weights: &Weights, batch: &mut Batch) {
        let (shape, runs) = (&weights.shape, weights.section(&weights.shape.value_runs));
        for bank in 0..shape.value_banks {
            batch.fill(
                &GEOMETRY.value_ties,
                |number| &runs[number * shape.value_banks + bank],
                #[inline(always)]
                |length, entries, record| {
                    let pairs = cast_slice_mut(&mut record[POLICY_BYTES..]);
                    for forwards in 0..entries.len() / 2 {
                        pairs[(first_entry(length) + forwards) * shape.value_banks + bank] = pair(entries, forwards);
                    }
                },
            );
        }
    }

    pub fn new(weights: &Weights) -> ValueNet {
        let shape = &weights.shape;
        let mut offsets = [LineOffsets::default(); 32];
        (0..LINE_COUNT).for_each(|line| offsets[line] = LineOffsets::of(line, shape));
        ValueNet {
            banks: shape.value_banks,
            offsets,
            heads: Heads::new(weights),
            floors: std::array::from_fn(|unit| if unit == 0 { -HIGHEST_HIDDEN } else { 0 }),
        }
    }

    #[inline(always)]
    pub fn refresh<S: Kernels>(&self, simd: S, table: &LineTable, records: &Block, sums: &mut ValueSums) -> Value {
        in_vectors!(self.refresh_in(simd, table, records, sums))
    }

    #[inline(always)]
    fn refresh_in<C: Channels, const VECTORS: usize>(
        &self,
        simd: impl Kernels,
        table: &LineTable,
        records: &Block,
        sums: &mut ValueSums,
    ) -> Value {
        let (head, mut products) = (self.heads.of(records), [0; HIDDEN]);
        for vector in 0..VECTORS {
            let (mut totals, read) = ([[C::zeroed(); 2]; PAIRS], table.reader(POLICY_BYTES + vector * size_of::<C>()));
            for (line, offsets) in self.offsets[..LINE_COUNT].iter().enumerate() {
                let entries = read(records, line);
                for (pair, total) in totals.iter_mut().enumerate() {
                    let entry = entries.at(offsets.0[pair]);
                    *total = C::replace_pairs(simd, *total, &C::zeroed(), &entry);
                }
            }
            cast_slice_mut(sums)[vector] = totals;
            products = self.add_products(simd, products, head, vector, totals);
        }
        self.output(head, products)
    }

    /// Prefetches what [`ValueNet::update`] will need of these lines.
    #[inline(always)]
    pub fn prefetch(&self, table: &LineTable, records: &Block, lines: u32) {
        match self.banks {
            1 => table.prefetch(POLICY_BYTES, value_bytes(1), records, lines),
            _ => table.prefetch(POLICY_BYTES, value_bytes(MAX_VALUE_BANKS), records, lines),
        }
    }

    /// Computes the sums of the new records from those of the old, and returns their value. If the caller ignores the
    /// value, the compiler drops the later layers.
    #[inline(always)]
    pub fn update<S: Kernels>(
        &self,
        simd: S,
        table: &LineTable,
        change: Change,
        sums: (&ValueSums, &mut ValueSums),
    ) -> Value {
        in_vectors!(self.update_in(simd, table, change, sums))
    }

    #[inline(always)]
    fn update_in<C: Channels, const VECTORS: usize>(
        &self,
        simd: impl Kernels,
        table: &LineTable,
        change: Change,
        (from, to): (&ValueSums, &mut ValueSums),
    ) -> Value {
        let (head, mut products) = (self.heads.of(change.new), [0; HIDDEN]);
        for vector in 0..VECTORS {
            let mut totals: [[C; 2]; PAIRS] = cast_slice(from)[vector];
            let (mut lines, read) = (change.lines, table.reader(POLICY_BYTES + vector * size_of::<C>()));
            while lines != 0 {
                let line = lines.trailing_zeros() as usize;
                lines &= lines - 1;
                let (old, new, offsets) = (read(change.old, line), read(change.new, line), &self.offsets[line]);
                for (pair, total) in totals.iter_mut().enumerate() {
                    let offset = offsets.0[pair];
                    *total = C::replace_pairs(simd, *total, &old.at(offset), &new.at(offset));
                }
            }
            cast_slice_mut(to)[vector] = totals;
            products = self.add_products(simd, products, head, vector, totals);
        }
        self.output(head, products)
    }

    /// Adds one vector's part of the hidden units' sums.
    #[inline(always)]
    fn add_products<C: Channels>(
        &self,
        simd: impl Kernels,
        products: [i32; HIDDEN],
        (biases, head): (&Biases, &Head),
        vector: usize,
        sums: [[C; 2]; PAIRS],
    ) -> [i32; HIDDEN] {
        let (mut pooled, bias) = (C::zeroed(), cast_slice(std::slice::from_ref(&biases.first_layer))[vector]);
        for sum in sums {
            pooled = C::add_squares(simd, pooled, sum, bias);
        }
        simd.dense(products, cast_slice(&[pooled]), head.dense[vector..][..C::BANKS].as_flattened())
    }

    #[inline(always)]
    fn output(&self, (biases, head): (&Biases, &Head), products: [i32; HIDDEN]) -> Value {
        let mut total = 0_i32;
        for (unit, product) in products.into_iter().enumerate() {
            let sum = (product >> SQUARE_SCALE.ilog2()) + i32::from(biases.hidden[unit]);
            let hidden = sum.max(self.floors[unit]).min(HIGHEST_HIDDEN);
            total = total.wrapping_add(hidden * i32::from(head.output[unit]));
        }
        (total / (HIDDEN_SCALE * HIDDEN_SCALE / LOGIT)).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

/// Packs a line's entry for a forward placement with its entry in the same image turned by half a circle, where it is
/// the opposite line, reversed.
#[inline(always)]
fn pair(entries: &[Row], forwards: usize) -> Lanes {
    // A line through the centre is its own opposite.
    let opposite = forwards ^ usize::from(entries.len() == Symmetry::COUNT);
    let (low, high) = (entries[forwards], entries[entries.len() - 1 - opposite]);
    Lanes(std::array::from_fn(|lane| low[lane] + 256 * high[lane]))
}
