//! The value: one small network looks at each of the board's 12 images, and a second layer takes the sum of what they see.

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};

use super::{
    channels::{Channels, Folded},
    folding::{self, FOLDED_PAIRS, fold},
    line_table::{Batch, LineTable, PAIRS, POLICY_BYTES, Place, value_bytes},
    shape::{FULL_WIDTH, GEOMETRY, HALF_BANK, HIDDEN, HIDDEN_LIMIT, MAX_VALUE_BANKS, Shape},
    weights::{Row, Weights},
};
use crate::{
    eval::{
        lines::{LINE_COUNT, LINE_LENGTHS, SCORE_LANE, line_length},
        value::{LOGIT, MAX_EVAL, Value},
    },
    platform::simd::{Block, LANES, Lanes, SQUARE_SCALE, Simd},
    rules::Symmetry,
};

/// The whole number that stands for 1 in a hidden unit, and in the weights on both sides of it.
const HIDDEN_SCALE: i32 = 1024;
const HIGHEST_HIDDEN: i32 = HIDDEN_LIMIT * HIDDEN_SCALE;

/// The first layer's sums for one side's view: by vector of [`Channels`], and then by pair of images.
pub(crate) type ValueSums = [[Block; 2]; PAIRS];

/// More than there are patterns of the scores.
const SCORE_SLOTS: usize = 64;

/// The longest lines have half as many entries, and leave room before them for the policy's ninth.
fn first_entry(length: usize) -> usize {
    usize::from(length == *LINE_LENGTHS.end())
}

/// Calls a method with the type of [`Channels`] that suits the processor, the number of them that the network fills, and
/// the number of pairs that it has sums for.
macro_rules! in_vectors {
    ($net:ident . $method:ident($simd:ident, $($argument:expr),*)) => {
        match $net.width {
            HALF_BANK => $net.$method::<Folded, 1, FOLDED_PAIRS>($simd, $($argument),*),
            LANES => $net.$method::<Lanes, 1, PAIRS>($simd, $($argument),*),
            _ if S::HOLDS_BLOCKS => $net.$method::<Block, 1, PAIRS>($simd, $($argument),*),
            _ => $net.$method::<Lanes, MAX_VALUE_BANKS, PAIRS>($simd, $($argument),*),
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

/// Where a line finds its entries.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Places {
    /// By pair of images.
    entries: [Place; PAIRS],
    is_swapped: bool,
}

impl Places {
    fn of(line: usize, shape: &Shape) -> Places {
        let (mut places, placements) = (Places::default(), &GEOMETRY.placements);
        let entries: Vec<_> = if shape.width == HALF_BANK {
            let entries;
            (entries, places.is_swapped) = folding::entries_of(line);
            entries.into()
        } else {
            let forwards = (0..Symmetry::COUNT).filter(|&image| usize::from(placements[0][image]) < PAIRS);
            forwards.map(|image| placements[line][image].into()).collect()
        };
        for (place, entry) in places.entries.iter_mut().zip(entries) {
            *place = Place::of::<Lanes>((first_entry(line_length(line)) + entry) * shape.value_banks);
        }
        places
    }
}

pub(crate) struct ValueNet {
    width: usize,
    /// By line.
    places: [Places; 32],
    scores: [Block; SCORE_SLOTS],
    /// In the order that [`Simd::dense`] takes.
    dense: [[Block; LANES / 2]; MAX_VALUE_BANKS],
    hidden_biases: [Row; SCORE_SLOTS],
    /// The least of each hidden unit. Only the first may be negative.
    floors: [i32; HIDDEN],
    output: Row,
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
                    if shape.width == HALF_BANK {
                        for (nth, &[turned, mirrored]) in folding::stored(length).iter().enumerate() {
                            pairs[first_entry(length) + nth] = fold(pair(entries, turned), pair(entries, mirrored));
                        }
                        return;
                    }
                    for forwards in 0..entries.len() / 2 {
                        pairs[(first_entry(length) + forwards) * shape.value_banks + bank] = pair(entries, forwards);
                    }
                },
            );
        }
    }

    pub fn new(weights: &Weights) -> ValueNet {
        let shape = &weights.shape;
        let (mut places, is_folded) = ([Places::default(); 32], shape.width == HALF_BANK);
        places[..LINE_COUNT].iter_mut().enumerate().for_each(|(line, places)| *places = Places::of(line, shape));
        let mut dense = [[Block::zeroed(); LANES / 2]; MAX_VALUE_BANKS];
        for lane in 0..shape.value_banks * LANES {
            let channel = if is_folded { lane / 2 } else { lane };
            for (unit, &weight) in weights.section(&shape.dense)[channel].iter().enumerate() {
                dense.as_flattened_mut()[lane / 2].0[2 * unit + lane % 2] = weight;
            }
        }
        let (mut scores, mut hidden_biases) =
            ([[Lanes::zeroed(); MAX_VALUE_BANKS]; SCORE_SLOTS], [[0; LANES]; SCORE_SLOTS]);
        for (nth, &row) in weights.section(&shape.scores).iter().enumerate() {
            scores[nth / shape.value_banks][nth % shape.value_banks] =
                if is_folded { fold(Lanes(row), Lanes(row)) } else { Lanes(row) };
        }
        hidden_biases[..shape.hidden_biases.rows.len()].copy_from_slice(weights.section(&shape.hidden_biases));
        ValueNet {
            width: shape.width,
            places,
            scores: cast(scores),
            dense,
            hidden_biases,
            floors: std::array::from_fn(|unit| if unit == 0 { -HIGHEST_HIDDEN } else { 0 }),
            output: weights.section(&shape.output)[0],
        }
    }

    #[inline(always)]
    pub fn refresh<S: Simd>(&self, simd: S, table: &LineTable, records: &Block, sums: &mut ValueSums) -> Value {
        in_vectors!(self.refresh_in(simd, table, records, sums))
    }

    #[inline(always)]
    fn refresh_in<C: Channels, const VECTORS: usize, const SUMS: usize>(
        &self,
        simd: impl Simd,
        table: &LineTable,
        records: &Block,
        sums: &mut ValueSums,
    ) -> Value {
        let (score, mut products) = (score_slot(records), [0; HIDDEN]);
        for vector in 0..VECTORS {
            let (mut totals, read) = ([[C::zeroed(); 2]; SUMS], table.reader(POLICY_BYTES + vector * size_of::<C>()));
            for (line, places) in self.places[..LINE_COUNT].iter().enumerate() {
                let entries = read(records, line);
                for (pair, total) in totals.iter_mut().enumerate() {
                    let entry = entries.at(places.entries[pair]);
                    *total = C::replace_pairs(simd, *total, &C::zeroed(), &entry, places.is_swapped);
                }
            }
            cast_slice_mut(sums)[vector] = totals;
            products = self.add_products(simd, products, score, vector, totals);
        }
        self.output(score, products)
    }

    /// Starts to fetch what [`ValueNet::update`] will need of these lines.
    #[inline(always)]
    pub fn prefetch(&self, table: &LineTable, records: &Block, lines: u32) {
        match self.width {
            HALF_BANK => table.prefetch(POLICY_BYTES, value_bytes(HALF_BANK), records, lines),
            LANES => table.prefetch(POLICY_BYTES, value_bytes(LANES), records, lines),
            _ => table.prefetch(POLICY_BYTES, value_bytes(FULL_WIDTH), records, lines),
        }
    }

    /// From the sums of the old records to those of the new, and their value. That costs nothing if it is not used.
    #[inline(always)]
    pub fn update<S: Simd>(
        &self,
        simd: S,
        table: &LineTable,
        change: Change,
        sums: (&ValueSums, &mut ValueSums),
    ) -> Value {
        in_vectors!(self.update_in(simd, table, change, sums))
    }

    #[inline(always)]
    fn update_in<C: Channels, const VECTORS: usize, const SUMS: usize>(
        &self,
        simd: impl Simd,
        table: &LineTable,
        change: Change,
        (from, to): (&ValueSums, &mut ValueSums),
    ) -> Value {
        let (score, mut products) = (score_slot(change.new), [0; HIDDEN]);
        for vector in 0..VECTORS {
            let mut totals: [[C; 2]; SUMS] = cast_slice(from)[vector];
            let (mut lines, read) = (change.lines, table.reader(POLICY_BYTES + vector * size_of::<C>()));
            while lines != 0 {
                let line = lines.trailing_zeros() as usize;
                lines &= lines - 1;
                let (old, new, places) = (read(change.old, line), read(change.new, line), &self.places[line]);
                for (pair, total) in totals.iter_mut().enumerate() {
                    let place = places.entries[pair];
                    *total = C::replace_pairs(simd, *total, &old.at(place), &new.at(place), places.is_swapped);
                }
            }
            cast_slice_mut(to)[vector] = totals;
            products = self.add_products(simd, products, score, vector, totals);
        }
        self.output(score, products)
    }

    /// Adds one vector's part of the hidden units' sums.
    #[inline(always)]
    fn add_products<C: Channels, const SUMS: usize>(
        &self,
        simd: impl Simd,
        products: [i32; HIDDEN],
        score: usize,
        vector: usize,
        sums: [[C; 2]; SUMS],
    ) -> [i32; HIDDEN] {
        let (mut pooled, bias) = (C::zeroed(), cast_slice(std::slice::from_ref(&self.scores[score]))[vector]);
        for sum in sums {
            pooled = C::add_squares(simd, pooled, sum, bias);
        }
        simd.dense(products, cast_slice(&[pooled]), self.dense[vector..][..C::BANKS].as_flattened())
    }

    #[inline(always)]
    fn output(&self, score: usize, products: [i32; HIDDEN]) -> Value {
        let (biases, mut total) = (&self.hidden_biases[score], 0_i32);
        for unit in 0..HIDDEN {
            let sum = (products[unit] >> SQUARE_SCALE.ilog2()) + i32::from(biases[unit]);
            let hidden = sum.max(self.floors[unit]).min(HIGHEST_HIDDEN);
            total = total.wrapping_add(hidden * i32::from(self.output[unit]));
        }
        (total / (HIDDEN_SCALE * HIDDEN_SCALE / LOGIT)).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

#[inline(always)]
fn score_slot(records: &Block) -> usize {
    records.0[SCORE_LANE] as usize % SCORE_SLOTS
}

/// A line's entry for a placement that runs forwards, with that for the opposite line run backwards.
#[inline(always)]
fn pair(entries: &[Row], forwards: usize) -> Lanes {
    // A line through the centre is its own opposite.
    let opposite = forwards ^ usize::from(entries.len() == Symmetry::COUNT);
    let (low, high) = (entries[forwards], entries[entries.len() - 1 - opposite]);
    Lanes(std::array::from_fn(|lane| low[lane] + 256 * high[lane]))
}
