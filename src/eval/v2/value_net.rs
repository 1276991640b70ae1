//! The value: one small network looks at each of the board's 12 images, and a second layer takes the sum of what they see.

use std::io;

use bytemuck::Zeroable;

use super::{
    line_table::{LineTable, MOST_ENTRIES},
    shape::{GEOMETRY, HIDDEN, HIDDEN_LIMIT, MAX_VALUE_BANKS},
    weights::{Row, Weights},
};
use crate::{
    eval::{
        lines::{LINE_COUNT, SCORE_LANE},
        value::{LOGIT, MAX_EVAL, Value},
    },
    platform::simd::{Block, LANES, Lanes, SQUARE_SCALE, Simd, prefetch},
    rules::Symmetry,
};

/// The whole number that stands for 1 in a hidden unit, and in the weights on both sides of it.
const HIDDEN_SCALE: i32 = 1024;

/// The first layer's sums for one side's view: by bank, and then by image.
pub(crate) type ValueSums = [[Lanes; Symmetry::COUNT]; MAX_VALUE_BANKS];

pub(crate) struct ValueNet {
    banks: Vec<LineTable<LANES>>,
    placements: [[u8; Symmetry::COUNT]; LINE_COUNT],
    scores: Vec<Lanes>,
    /// In the order that [`Simd::dense`] takes.
    dense: [Block; LANES],
    hidden_biases: Vec<Row>,
    output: Row,
}

impl ValueNet {
    pub fn new(weights: &Weights) -> io::Result<ValueNet> {
        let (shape, runs) = (&weights.shape, weights.section(&weights.shape.value_runs));
        let bank = |bank| LineTable::new(&GEOMETRY.value_ties, |number| &runs[number * shape.value_banks + bank]);
        let mut dense = [Block::zeroed(); LANES];
        for (channel, row) in weights.section(&shape.dense).iter().enumerate() {
            for (unit, &weight) in row.iter().enumerate() {
                dense[channel / 2].0[2 * unit + channel % 2] = weight;
            }
        }
        Ok(ValueNet {
            banks: (0..shape.value_banks).map(bank).collect::<io::Result<_>>()?,
            placements: GEOMETRY.placements,
            scores: weights.section(&shape.scores).iter().copied().map(Lanes).collect(),
            dense,
            hidden_biases: weights.section(&shape.hidden_biases).to_vec(),
            output: weights.section(&shape.output)[0],
        })
    }

    #[inline(always)]
    pub fn refresh(&self, simd: impl Simd, patterns: &Block, sums: &mut ValueSums) {
        for (table, sums) in self.banks.iter().zip(sums) {
            let mut totals = [Lanes::zeroed(); Symmetry::COUNT];
            for (line, placements) in self.placements.iter().enumerate() {
                let row = table.row(patterns, line);
                for image in 0..Symmetry::COUNT {
                    totals[image] = simd.add_bytes(totals[image], &row[usize::from(placements[image]) % MOST_ENTRIES]);
                }
            }
            *sums = totals;
        }
    }

    /// From the sums of the `old` patterns to those of the `new`. `changed` has a bit for each line that differs.
    #[inline(always)]
    pub fn update(&self, simd: impl Simd, [old, new]: [&Block; 2], changed: u32, from: &ValueSums, to: &mut ValueSums) {
        for ((table, from), to) in self.banks.iter().zip(from).zip(to) {
            let (mut totals, mut lines) = (*from, changed);
            while lines != 0 {
                let line = lines.trailing_zeros() as usize;
                lines &= lines - 1;
                let (old, new, placements) = (table.row(old, line), table.row(new, line), &self.placements[line]);
                for image in 0..Symmetry::COUNT {
                    let entry = usize::from(placements[image]) % MOST_ENTRIES;
                    totals[image] = simd.subtract_bytes(simd.add_bytes(totals[image], &new[entry]), &old[entry]);
                }
            }
            *to = totals;
        }
    }

    /// Starts to fetch what [`ValueNet::update`] will need of the `new` patterns.
    #[inline(always)]
    pub fn prefetch(&self, new: &Block, mut changed: u32) {
        while changed != 0 {
            for table in &self.banks {
                let row = table.row(new, changed.trailing_zeros() as usize);
                [&row[0], &row[4], &row[8]].into_iter().for_each(prefetch);
            }
            changed &= changed - 1;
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
                total = simd.add_clipped_square(total, sum, bias);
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
