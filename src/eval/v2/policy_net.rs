//! The policy: each cell gets features from the three lines that cross it, and a move is scored by four of its cells.

use std::io;

use super::{
    line_table::{LineTable, MOST_ENTRIES},
    shape::{GEOMETRY, Geometry, Layer, MOVE_CELLS, MoveInputs, POLICY_BANKS},
    weights::Weights,
};
use crate::{
    eval::{lines::LINE_COUNT, value::LOGIT},
    platform::simd::{BYTE_PRODUCT_LIMIT, Block, Bytes, LANES, Simd},
    rules::{CELL_COUNT, Move, MoveList},
};

const CHANNELS: usize = POLICY_BANKS * LANES;
/// With fewer moves than this, most cells are not needed.
const MOVES_FOR_ALL_CELLS: usize = 12;
/// The whole number that stands for a feature of 1, which is the greatest.
const FEATURE_SCALE: i8 = Layer::Policy.scale() as i8;

pub(crate) struct PolicyNet {
    table: LineTable<CHANNELS>,
    geometry: &'static Geometry,
    /// By class.
    weights: Vec<[Bytes; MOVE_CELLS]>,
    biases: Vec<i16>,
    /// From a sum of products to [`LOGIT`] units, in 4096ths.
    to_logits: i32,
}

impl PolicyNet {
    pub fn new(weights: &Weights) -> io::Result<PolicyNet> {
        let shape = &weights.shape;
        let channels = |section| weights.section(section).as_flattened().as_chunks::<CHANNELS>().0;
        let (runs, limit) = (channels(&shape.policy_runs), BYTE_PRODUCT_LIMIT / i16::from(FEATURE_SCALE));
        let narrowed = |cell: [i16; CHANNELS]| Bytes(cell.map(|weight| weight.clamp(-limit, limit) as i8));
        Ok(PolicyNet {
            table: LineTable::new(&GEOMETRY.policy_ties, |number| &runs[number])?,
            geometry: &GEOMETRY,
            weights: channels(&shape.moves).as_chunks().0.iter().map(|cells| cells.map(narrowed)).collect(),
            biases: weights.section(&shape.move_biases).as_flattened().to_vec(),
            to_logits: (LOGIT << 12) / (Layer::Policy.scale() * shape.moves.scale),
        })
    }

    /// Writes each move's logit.
    #[inline(always)]
    pub fn score(&self, simd: impl Simd, patterns: &Block, moves: &MoveList, logits: &mut [i32]) {
        let inputs = |candidate: Move| self.geometry.moves[candidate.slot()];
        if moves.len() < MOVES_FOR_ALL_CELLS {
            for (logit, MoveInputs { cells, class }) in logits.iter_mut().zip(moves.iter().map(inputs)) {
                let mut features = [Bytes([0; CHANNELS]); MOVE_CELLS];
                for (features, cell) in features.iter_mut().zip(cells) {
                    *features = self.features_of(
                        cell.into(),
                        #[inline(always)]
                        |line| self.table.row(patterns, line),
                    );
                }
                *logit = self.logit(simd, features.each_ref(), class);
            }
            return;
        }
        let mut rows = [self.table.row(patterns, 0); 32];
        for (line, row) in rows[..LINE_COUNT].iter_mut().enumerate() {
            *row = self.table.row(patterns, line);
        }
        let mut features = [Bytes([0; CHANNELS]); 64];
        for (cell, features) in features[..CELL_COUNT].iter_mut().enumerate() {
            *features = self.features_of(
                cell,
                #[inline(always)]
                |line| rows[line % 32],
            );
        }
        for (logit, MoveInputs { cells: [a, b, c, d], class }) in logits.iter_mut().zip(moves.iter().map(inputs)) {
            let of = |cell: u8| &features[usize::from(cell) % 64];
            *logit = self.logit(simd, [of(a), of(b), of(c), of(d)], class);
        }
    }

    #[inline(always)]
    fn features_of<'a>(&self, cell: usize, row: impl Fn(usize) -> &'a [[i8; CHANNELS]; MOST_ENTRIES]) -> Bytes {
        let mut sum = [0_i8; CHANNELS];
        for (line, place) in self.geometry.crossings[cell] {
            let entry = row(line.into())[usize::from(place) % MOST_ENTRIES];
            for lane in 0..CHANNELS {
                sum[lane] = sum[lane].wrapping_add(entry[lane]);
            }
        }
        for lane in &mut sum {
            *lane = (*lane).clamp(0, FEATURE_SCALE);
        }
        Bytes(sum)
    }

    #[inline(always)]
    fn logit(&self, simd: impl Simd, features: [&Bytes; MOVE_CELLS], class: u16) -> i32 {
        let product = simd.dot_bytes(features, &self.weights[usize::from(class)]);
        ((product * self.to_logits) >> 12) + i32::from(self.biases[usize::from(class)])
    }
}
