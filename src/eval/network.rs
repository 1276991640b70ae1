//! The network as the search runs it: incrementally, in whole numbers that wrap rather than overflow.

use std::io;

use bytemuck::Zeroable;

use super::{
    lines::{LINE_COUNT, PATTERNS, Patterns, RUN_PATTERNS, SCORE_LANE, SCORE_PATTERNS, line_length, runs_in},
    value::{Calibration, LOGIT, MAX_EVAL, Value},
    weights::{
        DENSE, HIDDEN, HIDDEN_LIMIT, OUTPUT, POLICY, POLICY_BIASES, ROW_BLOCKS, RUNS, Row, SCORES, SHORTCUT, WIDTH,
        Weights, policy_moves,
    },
};
use crate::{
    platform::{
        Pages,
        simd::{Block, Simd, prefetch},
    },
    rules::{Bitboards, MOVE_SLOTS, Move},
};

/// The whole number that stands for 1 in either layer's output.
const ACTIVATION_SCALE: i32 = 1024;

/// Where each lane's rows begin in [`Network::rows`]; the lane after the score's marks the end.
const FIRST_ROW: [usize; 32] = {
    let mut first = [0; 32];
    let mut line = 0;
    while line < LINE_COUNT {
        first[line + 1] = first[line] + 3_usize.pow(line_length(line) as u32);
        line += 1;
    }
    first[SCORE_LANE + 1] = first[SCORE_LANE] + SCORE_PATTERNS;
    first
};

/// The first layer's state for one board. Each pair has the view of the side to move first.
#[derive(Clone, Debug, PartialEq, Zeroable)]
pub(crate) struct Accumulator {
    patterns: [Block; 2],
    sums: [Row; 2],
    activations: [Row; 2],
}

impl Default for Accumulator {
    fn default() -> Accumulator {
        Accumulator::zeroed()
    }
}

pub(crate) struct Network {
    /// For each pattern of each line, the sum of its runs' rows, so that a changed line costs one row and not five.
    rows: Pages<Row>,
    /// The second layer, in the order that [`Simd::dense`] takes.
    dense: [Block; WIDTH],
    hidden_biases: [i32; HIDDEN],
    output: [i32; HIDDEN],
    /// By [`Move::slot`].
    policy: Pages<[Row; 2]>,
    policy_biases: [i16; MOVE_SLOTS],
    patterns: &'static Patterns,
    pub calibration: Calibration,
    pub checksum: u32,
}

impl Network {
    pub fn new(weights: &Weights) -> io::Result<Network> {
        let output = weights.numbers(&OUTPUT);
        let mut network = Network {
            rows: sum_runs(weights)?,
            dense: Zeroable::zeroed(),
            hidden_biases: std::array::from_fn(|unit| i32::from(output[unit]) * ACTIVATION_SCALE),
            output: std::array::from_fn(|unit| output[HIDDEN + unit].into()),
            policy: Pages::zeroed(MOVE_SLOTS)?,
            policy_biases: [0; MOVE_SLOTS],
            patterns: &PATTERNS,
            calibration: weights.calibration,
            checksum: weights.checksum,
        };
        for (unit, inputs) in weights.numbers(&DENSE).chunks_exact(2 * WIDTH).enumerate() {
            for (block, pair) in network.dense.iter_mut().zip(inputs.chunks_exact(2)) {
                block.0[2 * unit..][..2].copy_from_slice(pair);
            }
        }
        let policy = weights.section(&POLICY).chunks_exact(2).zip(weights.numbers(&POLICY_BIASES));
        for (known, (rows, &bias)) in policy_moves().into_iter().zip(policy) {
            network.policy[known.slot()] = [rows[0], rows[1]];
            network.policy_biases[known.slot()] = bias;
        }
        Ok(network)
    }

    #[inline(always)]
    fn row(&self, patterns: &Block, lane: usize) -> &Row {
        &self.rows[FIRST_ROW[lane] + usize::from(patterns.0[lane] as u16)]
    }

    #[inline(always)]
    pub fn refresh(&self, board: &Bitboards, accumulator: &mut Accumulator) {
        accumulator.patterns = self.patterns.of(board);
        for (sums, patterns) in accumulator.sums.iter_mut().zip(&accumulator.patterns) {
            *sums = Row::zeroed();
            for lane in 0..=SCORE_LANE {
                *sums = add(sums, self.row(patterns, lane));
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, played: Move, parent: &Accumulator) {
        let change = self.patterns.change(played);
        let patterns = [parent.patterns[0] + change[0], parent.patterns[1] + change[1]];
        let mut lanes = simd.nonzero_lanes(&change[0]) & !(1 << SCORE_LANE);
        while lanes != 0 {
            for patterns in &patterns {
                self.row(patterns, lanes.trailing_zeros() as usize).iter().for_each(prefetch);
            }
            lanes &= lanes - 1;
        }
    }

    /// [`Move::NONE`] is a pass.
    #[inline(always)]
    pub fn update(&self, simd: impl Simd, played: Move, parent: &Accumulator, child: &mut Accumulator) {
        let change = self.patterns.change(played);
        child.patterns = [parent.patterns[1] + change[1], parent.patterns[0] + change[0]];
        let mut sums = [parent.sums[1], parent.sums[0]];
        let mut lanes = simd.nonzero_lanes(&change[0]);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            for (view, sums) in sums.iter_mut().enumerate() {
                let (old, new) = (self.row(&parent.patterns[1 - view], lane), self.row(&child.patterns[view], lane));
                for block in 0..ROW_BLOCKS {
                    sums[block] = sums[block] + new[block] - old[block];
                }
            }
        }
        child.sums = sums;
    }

    #[inline(always)]
    pub fn evaluate(&self, simd: impl Simd, accumulator: &mut Accumulator) -> Value {
        let activations = accumulator.activations.as_flattened_mut();
        for (activation, &sums) in activations.iter_mut().zip(accumulator.sums.as_flattened()) {
            *activation = sums.zip_with(sums, |sum, _| {
                // Shifted so that the high half of the square has the activation's scale.
                let clipped = sum.clamp(0, RUNS.scale as i16) << 4;
                ((i32::from(clipped) * i32::from(clipped)) >> 16) as i16
            });
        }
        let products = simd.dense(activations, &self.dense);
        let mut total = 0_i32;
        for ((product, bias), weight) in products.into_iter().zip(self.hidden_biases).zip(self.output) {
            let hidden = (product.wrapping_add(bias) >> DENSE.scale.ilog2()).clamp(0, HIDDEN_LIMIT * ACTIVATION_SCALE);
            total = total.wrapping_add(hidden * weight);
        }
        let shortcut = i32::from(accumulator.sums[0][0].0[0]) * SHORTCUT * LOGIT / RUNS.scale;
        (total / (ACTIVATION_SCALE * OUTPUT.scale / LOGIT) + shortcut).clamp(-MAX_EVAL, MAX_EVAL)
    }

    #[inline(always)]
    pub fn policy_logit(&self, simd: impl Simd, accumulator: &Accumulator, candidate: Move) -> i32 {
        let product = simd.dot(accumulator.activations.as_flattened(), self.policy[candidate.slot()].as_flattened());
        (product >> (ACTIVATION_SCALE * POLICY.scale / LOGIT).ilog2()) + i32::from(self.policy_biases[candidate.slot()])
    }
}

#[inline(always)]
fn add(left: &Row, right: &Row) -> Row {
    let mut sum = *left;
    for block in 0..ROW_BLOCKS {
        sum[block] = sum[block] + right[block];
    }
    sum
}

fn sum_runs(weights: &Weights) -> io::Result<Pages<Row>> {
    let mut table = Pages::zeroed(FIRST_ROW[SCORE_LANE + 1])?;
    let mut runs = weights.section(&RUNS).chunks_exact(RUN_PATTERNS);
    for line in 0..LINE_COUNT {
        let rows = &mut table[FIRST_ROW[line]..FIRST_ROW[line + 1]];
        // Each further run adds one digit, and triples the patterns that are done.
        for (start, run) in runs.by_ref().take(runs_in(line)).enumerate() {
            let lower = 3_usize.pow(start as u32);
            let done = lower * RUN_PATTERNS / 3;
            for (pattern, added) in run.iter().enumerate().rev() {
                let (to, from) = (pattern * lower, pattern * lower % done);
                for offset in 0..lower {
                    rows[to + offset] = add(&rows[from + offset], added);
                }
            }
        }
    }
    table[FIRST_ROW[SCORE_LANE]..].copy_from_slice(weights.section(&SCORES));
    Ok(table)
}
