//! The value: one small network looks at each of the board's 12 images, and a second layer takes the sum of what they see.

use std::io;

use bytemuck::Zeroable;

use super::{
    line_table::{LineTable, Place},
    shape::{GEOMETRY, HIDDEN, HIDDEN_LIMIT, MAX_VALUE_BANKS},
    weights::{Row, Weights},
};
use crate::{
    eval::{
        lines::{LINE_COUNT, SCORE_LANE},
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

/// The first layer's sums for one side's view: by bank, and then by pair of images as [`Simd::replace_pairs`] has them.
pub(crate) type ValueSums = [[[Lanes; 2]; PAIRS]; MAX_VALUE_BANKS];

pub(crate) struct ValueNet {
    banks: Vec<LineTable<Lanes>>,
    /// For each line, its entry for each pair of images.
    places: [[Place; PAIRS]; 32],
    scores: Vec<Lanes>,
    /// In the order that [`Simd::dense`] takes.
    dense: [Block; LANES],
    hidden_biases: Vec<Row>,
    output: Row,
}

impl ValueNet {
    pub fn new(weights: &Weights) -> io::Result<ValueNet> {
        let (shape, runs) = (&weights.shape, weights.section(&weights.shape.value_runs));
        let bank =
            |bank| LineTable::new(&GEOMETRY.value_ties, |number| &runs[number * shape.value_banks + bank], 2, pair);
        let mut places = [[Place::default(); PAIRS]; 32];
        let forwards = (0..Symmetry::COUNT).filter(|&image| usize::from(GEOMETRY.placements[0][image]) < PAIRS);
        for (places, placements) in places.iter_mut().zip(&GEOMETRY.placements) {
            for (place, image) in places.iter_mut().zip(forwards.clone()) {
                *place = Place::of::<Lanes>(placements[image].into());
            }
        }
        let mut dense = [Block::zeroed(); LANES];
        for (channel, row) in weights.section(&shape.dense).iter().enumerate() {
            for (unit, &weight) in row.iter().enumerate() {
                dense[channel / 2].0[2 * unit + channel % 2] = weight;
            }
        }
        Ok(ValueNet {
            banks: (0..shape.value_banks).map(bank).collect::<io::Result<_>>()?,
            places,
            scores: weights.section(&shape.scores).iter().copied().map(Lanes).collect(),
            dense,
            hidden_biases: weights.section(&shape.hidden_biases).to_vec(),
            output: weights.section(&shape.output)[0],
        })
    }

    #[inline(always)]
    pub fn refresh(&self, simd: impl Simd, patterns: &Block, sums: &mut ValueSums) {
        for (table, sums) in self.banks.iter().zip(sums) {
            let (mut totals, read) = ([[Lanes::zeroed(); 2]; PAIRS], table.reader());
            for (line, places) in self.places[..LINE_COUNT].iter().enumerate() {
                let entries = read(patterns, line);
                for pair in 0..PAIRS {
                    totals[pair] = simd.replace_pairs(totals[pair], &Lanes::zeroed(), &entries.at(places[pair]));
                }
            }
            *sums = totals;
        }
    }

    /// From the sums of the `old` patterns to those of the `new`. `changed` has a bit for each line that differs.
    #[inline(always)]
    pub fn update(&self, simd: impl Simd, [old, new]: [&Block; 2], changed: u32, from: &ValueSums, to: &mut ValueSums) {
        for ((table, from), to) in self.banks.iter().zip(from).zip(to) {
            let (mut totals, mut lines, read) = (*from, changed, table.reader());
            while lines != 0 {
                let line = lines.trailing_zeros() as usize;
                lines &= lines - 1;
                let (old, new, places) = (read(old, line), read(new, line), &self.places[line]);
                for pair in 0..PAIRS {
                    totals[pair] = simd.replace_pairs(totals[pair], &old.at(places[pair]), &new.at(places[pair]));
                }
            }
            *to = totals;
        }
    }

    /// Starts to fetch what [`ValueNet::update`] will need of the `new` patterns.
    #[inline(always)]
    pub fn prefetch(&self, new: &Block, changed: u32) {
        for table in &self.banks {
            let (mut lines, read) = (changed, table.reader());
            while lines != 0 {
                read(new, lines.trailing_zeros() as usize).prefetch();
                lines &= lines - 1;
            }
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, simd: impl Simd, patterns: &Block, sums: &ValueSums) -> Value {
        let score = patterns.0[SCORE_LANE] as usize;
        let mut pooled = [Lanes::zeroed(); MAX_VALUE_BANKS];
        let biases = &self.scores[score * self.banks.len()..][..self.banks.len()];
        for ((pooled, sums), &bias) in pooled.iter_mut().zip(sums).zip(biases) {
            let mut total = Lanes::zeroed();
            for &sum in sums {
                total = simd.add_squares(total, sum, bias);
            }
            *pooled = total;
        }
        let (products, biases) = (simd.dense(&[bytemuck::cast(pooled)], &self.dense), &self.hidden_biases[score]);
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
