//! The value: one small network looks at each of the board's 12 images, and a second layer takes the sum of what they see.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::{
    line_table::{LineTable, Place},
    policy_net::POLICY_BYTES,
    shape::{GEOMETRY, HIDDEN, HIDDEN_LIMIT, MAX_VALUE_BANKS},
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

/// An image in which the lines run forwards shares its lanes with itself turned by half a circle. Any line's entries for
/// such a pair of images are a pair for every other line too, so the table keeps them together.
const PAIRS: usize = Symmetry::COUNT / 2;

/// The first layer's sums for one side's view: by vector of [`Channels`], and then by pair of images.
pub(crate) type ValueSums = [[Block; 2]; PAIRS];

/// More than there are patterns of the scores.
const SCORE_SLOTS: usize = 64;

/// After the policy's part, a record has an entry for each pair of images, with its banks side by side.
pub(super) const fn record_bytes(banks: usize) -> usize {
    POLICY_BYTES + PAIRS * banks * size_of::<Lanes>()
}

/// As many channels as are worked on at once: one bank, or both.
trait Channels: Pod {
    const BANKS: usize = size_of::<Self>() / size_of::<Lanes>();

    fn replace_pairs(simd: impl Simd, sums: [Self; 2], old: &Self, new: &Self) -> [Self; 2];
    fn add_squares(simd: impl Simd, total: Self, sums: [Self; 2], bias: Self) -> Self;
}

impl Channels for Lanes {
    #[inline(always)]
    fn replace_pairs(simd: impl Simd, sums: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        simd.replace_pairs(sums, old, new)
    }

    #[inline(always)]
    fn add_squares(simd: impl Simd, total: Lanes, sums: [Lanes; 2], bias: Lanes) -> Lanes {
        simd.add_squares(total, sums, bias)
    }
}

impl Channels for Block {
    #[inline(always)]
    fn replace_pairs(simd: impl Simd, sums: [Block; 2], old: &Block, new: &Block) -> [Block; 2] {
        simd.replace_block_pairs(sums, old, new)
    }

    #[inline(always)]
    fn add_squares(simd: impl Simd, total: Block, sums: [Block; 2], bias: Block) -> Block {
        simd.add_block_squares(total, sums, bias)
    }
}

/// The longest lines have half as many entries, and leave room before them for the policy's ninth.
fn first_entry(length: usize) -> usize {
    usize::from(length == *LINE_LENGTHS.end())
}

pub(crate) struct ValueNet {
    banks: usize,
    /// For each line, its entry for each pair of images.
    places: [[Place; PAIRS]; 32],
    scores: [Block; SCORE_SLOTS],
    /// In the order that [`Simd::dense`] takes.
    dense: [[Block; LANES / 2]; MAX_VALUE_BANKS],
    hidden_biases: [Row; SCORE_SLOTS],
    output: Row,
}

impl ValueNet {
    pub fn new(weights: &Weights, table: &mut LineTable) -> ValueNet {
        let (shape, runs) = (&weights.shape, weights.section(&weights.shape.value_runs));
        for bank in 0..shape.value_banks {
            table.fill(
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
        let mut places = [[Place::default(); PAIRS]; 32];
        let forwards = (0..Symmetry::COUNT).filter(|&image| usize::from(GEOMETRY.placements[0][image]) < PAIRS);
        for (line, (places, placements)) in places.iter_mut().zip(&GEOMETRY.placements).enumerate() {
            for (place, image) in places.iter_mut().zip(forwards.clone()) {
                let entry = first_entry(line_length(line)) + usize::from(placements[image]);
                *place = Place::of::<Lanes>(entry * shape.value_banks);
            }
        }
        let mut dense = [[Block::zeroed(); LANES / 2]; MAX_VALUE_BANKS];
        for (channel, row) in weights.section(&shape.dense).iter().enumerate() {
            for (unit, &weight) in row.iter().enumerate() {
                dense.as_flattened_mut()[channel / 2].0[2 * unit + channel % 2] = weight;
            }
        }
        let (mut scores, mut hidden_biases) =
            ([[Lanes::zeroed(); MAX_VALUE_BANKS]; SCORE_SLOTS], [[0; LANES]; SCORE_SLOTS]);
        for (nth, &row) in weights.section(&shape.scores).iter().enumerate() {
            scores[nth / shape.value_banks][nth % shape.value_banks] = Lanes(row);
        }
        hidden_biases[..shape.hidden_biases.rows.len()].copy_from_slice(weights.section(&shape.hidden_biases));
        ValueNet {
            banks: shape.value_banks,
            places,
            scores: bytemuck::cast(scores),
            dense,
            hidden_biases,
            output: weights.section(&shape.output)[0],
        }
    }

    #[inline(always)]
    fn uses_blocks<S: Simd>(&self, _: S) -> bool {
        S::HOLDS_BLOCKS && self.banks == Block::BANKS
    }

    /// The vectors that the channels fill, with limits that the compiler can see, so that it checks no index.
    #[inline(always)]
    fn vectors<C: Channels>(&self) -> Range<usize> {
        0..self.banks.clamp(C::BANKS, MAX_VALUE_BANKS) / C::BANKS
    }

    #[inline(always)]
    pub fn refresh(&self, simd: impl Simd, table: &LineTable, records: &Block, sums: &mut ValueSums) {
        match self.uses_blocks(simd) {
            true => self.refresh_in::<Block>(simd, table, records, sums),
            false => self.refresh_in::<Lanes>(simd, table, records, sums),
        }
    }

    #[inline(always)]
    fn refresh_in<C: Channels>(&self, simd: impl Simd, table: &LineTable, records: &Block, sums: &mut ValueSums) {
        for vector in self.vectors::<C>() {
            let (mut totals, read) = ([[C::zeroed(); 2]; PAIRS], table.reader(POLICY_BYTES + vector * size_of::<C>()));
            for (line, places) in self.places[..LINE_COUNT].iter().enumerate() {
                let entries = read(records, line);
                for pair in 0..PAIRS {
                    totals[pair] = C::replace_pairs(simd, totals[pair], &C::zeroed(), &entries.at(places[pair]));
                }
            }
            cast_slice_mut(sums)[vector] = totals;
        }
    }

    /// From the sums of the old records to those of the new. `changed` has a bit for each line that differs.
    #[inline(always)]
    pub fn update(
        &self,
        simd: impl Simd,
        table: &LineTable,
        records: [&Block; 2],
        changed: u32,
        sums: (&ValueSums, &mut ValueSums),
    ) {
        match self.uses_blocks(simd) {
            true => self.update_in::<Block>(simd, table, records, changed, sums),
            false => self.update_in::<Lanes>(simd, table, records, changed, sums),
        }
    }

    #[inline(always)]
    fn update_in<C: Channels>(
        &self,
        simd: impl Simd,
        table: &LineTable,
        [old, new]: [&Block; 2],
        changed: u32,
        (from, to): (&ValueSums, &mut ValueSums),
    ) {
        for vector in self.vectors::<C>() {
            let mut totals: [[C; 2]; PAIRS] = cast_slice(from)[vector];
            let (mut lines, read) = (changed, table.reader(POLICY_BYTES + vector * size_of::<C>()));
            while lines != 0 {
                let line = lines.trailing_zeros() as usize;
                lines &= lines - 1;
                let (old, new, places) = (read(old, line), read(new, line), &self.places[line]);
                for pair in 0..PAIRS {
                    totals[pair] = C::replace_pairs(simd, totals[pair], &old.at(places[pair]), &new.at(places[pair]));
                }
            }
            cast_slice_mut(to)[vector] = totals;
        }
    }

    /// Starts to fetch what [`ValueNet::update`] will need of the `new` records.
    #[inline(always)]
    pub fn prefetch(&self, table: &LineTable, new: &Block, mut lines: u32) {
        let read = table.reader(POLICY_BYTES);
        while lines != 0 {
            let entries = read(new, lines.trailing_zeros() as usize);
            match self.banks {
                1 => entries.prefetch(record_bytes(1) - POLICY_BYTES),
                _ => entries.prefetch(record_bytes(MAX_VALUE_BANKS) - POLICY_BYTES),
            }
            lines &= lines - 1;
        }
    }

    /// The hidden units' sums, before their biases.
    #[inline(always)]
    fn products<C: Channels>(&self, simd: impl Simd, score: usize, sums: &ValueSums) -> [i32; HIDDEN] {
        let mut products = [0; HIDDEN];
        for vector in self.vectors::<C>() {
            let (mut pooled, bias) = (C::zeroed(), cast_slice(&self.scores[score].0)[vector]);
            for &sum in &cast_slice::<_, [[C; 2]; PAIRS]>(sums)[vector] {
                pooled = C::add_squares(simd, pooled, sum, bias);
            }
            products = simd.dense(products, cast_slice(&[pooled]), self.dense[vector..][..C::BANKS].as_flattened());
        }
        products
    }

    #[inline(always)]
    pub fn evaluate(&self, simd: impl Simd, records: &Block, sums: &ValueSums) -> Value {
        let score = records.0[SCORE_LANE] as usize % SCORE_SLOTS;
        let products = match self.uses_blocks(simd) {
            true => self.products::<Block>(simd, score, sums),
            false => self.products::<Lanes>(simd, score, sums),
        };
        let biases = &self.hidden_biases[score];
        let (highest, mut total) = (HIDDEN_LIMIT * HIDDEN_SCALE, 0_i32);
        for unit in 0..HIDDEN {
            let sum = (products[unit] >> SQUARE_SCALE.ilog2()) + i32::from(biases[unit]);
            let hidden = sum.max(if unit == 0 { -highest } else { 0 }).min(highest);
            total = total.wrapping_add(hidden * i32::from(self.output[unit]));
        }
        (total / (HIDDEN_SCALE * HIDDEN_SCALE / LOGIT)).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

/// A line's entry for a placement that runs forwards, with that for the opposite line run backwards.
#[inline(always)]
fn pair(entries: &[Row], forwards: usize) -> Lanes {
    // A line through the centre is its own opposite.
    let opposite = forwards ^ usize::from(entries.len() == Symmetry::COUNT);
    let (low, high) = (entries[forwards], entries[entries.len() - 1 - opposite]);
    Lanes(std::array::from_fn(|lane| low[lane] + 256 * high[lane]))
}
