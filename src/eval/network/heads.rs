//! The value network's small weights, which depend on the horizon and the scores: all but the first layer's runs.

use bytemuck::Zeroable;

use super::{
    shape::{HEADS, MAX_VALUE_BANKS, Section, head_index},
    weights::{Row, Weights},
};
use crate::{
    eval::{
        horizon::Horizon,
        lines::{SCORE_LANE, SCORE_PATTERNS},
    },
    platform::simd::{Block, LANES},
};

/// The tables have powers of two for their lengths, so that masking an index replaces a bounds check.
const BIAS_SLOTS: usize = (Horizon::COUNT * SCORE_PATTERNS).next_power_of_two();
const HEAD_SLOTS: usize = HEADS.next_power_of_two();

/// The biases for one horizon and one pattern of the scores.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Biases {
    pub first_layer: Block,
    pub hidden: Row,
    head: usize,
}

/// The later layers' weights for one horizon and one lead.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Head {
    /// In the order that [`Kernels::dense`](crate::eval::Kernels::dense) takes.
    pub dense: [[Block; LANES / 2]; MAX_VALUE_BANKS],
    pub output: Row,
}

pub(super) struct Heads {
    biases: Box<[Biases; BIAS_SLOTS]>,
    heads: Box<[Head; HEAD_SLOTS]>,
}

/// What a horizon adds to the score lane of a board's records. Moves only add to that lane, so they keep the horizon.
pub(super) fn score_lane_offset(horizon: Horizon) -> i16 {
    (horizon.index() * SCORE_PATTERNS) as i16
}

impl Heads {
    /// Adds each head's deltas to the weights that all heads share.
    pub fn new(weights: &Weights) -> Heads {
        let shape = &weights.shape;
        let sum = |shared: &Section, row: usize, deltas: &Section, delta: usize| -> Row {
            let (row, delta) = (weights.section(shared)[row], weights.section(deltas)[delta]);
            std::array::from_fn(|lane| row[lane].wrapping_add(delta[lane]))
        };
        let mut all = Heads { biases: bytemuck::zeroed_box(), heads: bytemuck::zeroed_box() };
        for (index, head) in all.heads[..HEADS].iter_mut().enumerate() {
            // A network of width 8 runs as one of width 16, in which the channels that it lacks keep weights of zero.
            for channel in 0..shape.width {
                let row = sum(&shape.dense, channel, &shape.dense_deltas, index * shape.width + channel);
                for (unit, weight) in row.into_iter().enumerate() {
                    head.dense.as_flattened_mut()[channel / 2].0[2 * unit + channel % 2] = weight;
                }
            }
            head.output = sum(&shape.output, 0, &shape.output_deltas, index);
        }
        for (horizon, biases) in Horizon::all().zip(all.biases.chunks_exact_mut(SCORE_PATTERNS)) {
            for (scores, biases) in biases.iter_mut().enumerate() {
                let (head, banks) = (head_index(horizon, scores), shape.value_banks);
                for (bank, row) in biases.first_layer.0.as_chunks_mut().0[..banks].iter_mut().enumerate() {
                    *row = sum(&shape.scores, scores * banks + bank, &shape.score_deltas, head * banks + bank);
                }
                biases.hidden = sum(&shape.hidden_biases, scores, &shape.hidden_bias_deltas, head);
                biases.head = head;
            }
        }
        all
    }

    /// The weights for the board that has these records.
    #[inline(always)]
    pub fn of(&self, records: &Block) -> (&Biases, &Head) {
        let biases = &self.biases[records.0[SCORE_LANE] as usize % BIAS_SLOTS];
        (biases, &self.heads[biases.head % HEAD_SLOTS])
    }
}
