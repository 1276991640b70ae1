//! Networks of version 1, which have one wide first layer for value and policy, and no tied weights.

use std::io;

use bytemuck::Zeroable;

use super::{
    file::{NetworkError, NetworkFile},
    lines::{
        DOWNWARD_LINES, LINE_COUNT, RUN_LENGTH, RUN_PATTERNS, SCORE_LANE, SCORE_PATTERNS, line_length, policy_moves,
        reversed,
    },
    value::{Calibration, LOGIT, MAX_EVAL, Value},
};
use crate::{
    platform::{
        Pages,
        simd::{Block, DENSE_OUTPUTS, Simd, prefetch_all},
    },
    rules::{MOVE_SLOTS, Move},
};

pub(super) const VERSION: u32 = 1;

/// First-layer units for each side's view.
const WIDTH: usize = 64;
const ROW_BLOCKS: usize = WIDTH / 32;
type Row = [Block; ROW_BLOCKS];
const HIDDEN: usize = DENSE_OUTPUTS;
const HIDDEN_LIMIT: i32 = 8;
/// The mover's first unit also goes straight to the output, times this.
const SHORTCUT: i32 = 2;

const RUN_COUNT: usize = 75;
const POLICY_MOVES: usize = 2346;
/// The file's rows for runs, scores, the second layer, the output, the policy, and its biases.
const SECTIONS: [usize; 6] =
    [RUN_COUNT * RUN_PATTERNS, SCORE_PATTERNS, 2 * HIDDEN, 1, 2 * POLICY_MOVES, POLICY_MOVES.div_ceil(WIDTH)];

/// The whole numbers that stand for 1: in the first layer's sums, in either layer's output, and in all later weights.
const SUM_SCALE: i32 = 512;
const ACTIVATION_SCALE: i32 = 1024;
const WEIGHT_SCALE: i32 = 1024;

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
#[derive(Clone, Zeroable)]
pub(super) struct Layers {
    sums: [Row; 2],
    activations: [Row; 2],
}

impl Layers {
    #[inline(always)]
    fn activate(&mut self) {
        let activations = self.activations.as_flattened_mut();
        for (activation, &sums) in activations.iter_mut().zip(self.sums.as_flattened()) {
            *activation = sums.zip_with(sums, |sum, _| {
                // Shifted so that the high half of the square has the activation's scale.
                let clipped = sum.clamp(0, SUM_SCALE as i16) << 4;
                ((i32::from(clipped) * i32::from(clipped)) >> 16) as i16
            });
        }
    }
}

pub(super) struct Network {
    /// For each pattern of each line, the sum of its runs' rows, so that a changed line costs one row and not five.
    rows: Pages<[Row]>,
    /// The second layer, in the order that [`Simd::dense`] takes.
    dense: [Block; WIDTH],
    hidden_biases: [i32; HIDDEN],
    output: [i32; HIDDEN],
    /// By [`Move::slot`].
    policy: Pages<[[Row; 2]]>,
    policy_biases: [i16; MOVE_SLOTS],
}

impl Network {
    pub fn decode(file: &NetworkFile) -> Result<(Network, Calibration), NetworkError> {
        let mut rows = vec![Row::zeroed(); SECTIONS.iter().sum()];
        let calibration = file.read_weights(0, bytemuck::cast_slice_mut(&mut rows))?;
        let mut rest = rows.as_slice();
        let [runs, scores, dense, output, policy, biases] =
            SECTIONS.map(|rows| rest.split_off(..rows).unwrap_or_default());
        let [dense, output, biases]: [&[i16]; 3] = [dense, output, biases].map(bytemuck::cast_slice);
        let mut network = Network {
            rows: sum_runs(runs, scores)?,
            dense: Zeroable::zeroed(),
            hidden_biases: std::array::from_fn(|unit| i32::from(output[unit]) * ACTIVATION_SCALE),
            output: std::array::from_fn(|unit| output[HIDDEN + unit].into()),
            policy: Pages::zeroed(MOVE_SLOTS)?,
            policy_biases: [0; MOVE_SLOTS],
        };
        for (unit, inputs) in dense.chunks_exact(2 * WIDTH).enumerate() {
            for (block, pair) in network.dense.iter_mut().zip(inputs.chunks_exact(2)) {
                block.0[2 * unit..][..2].copy_from_slice(pair);
            }
        }
        for (known, (&rows, &bias)) in policy_moves().into_iter().zip(policy.as_chunks().0.iter().zip(biases)) {
            (network.policy[known.slot()], network.policy_biases[known.slot()]) = (rows, bias);
        }
        Ok((network, calibration))
    }

    #[inline(always)]
    fn row(&self, patterns: &Block, lane: usize) -> &Row {
        &self.rows[FIRST_ROW[lane] + usize::from(patterns.0[lane] as u16)]
    }

    #[inline(always)]
    pub fn refresh(&self, patterns: &[Block; 2], layers: &mut Layers) {
        for (sums, patterns) in layers.sums.iter_mut().zip(patterns) {
            *sums = Row::zeroed();
            for lane in 0..=SCORE_LANE {
                *sums = add(sums, self.row(patterns, lane));
            }
        }
        layers.activate();
    }

    /// Starts to fetch the rows that [`Network::update`] will add.
    #[inline(always)]
    pub fn prefetch(&self, patterns: &[Block; 2], mut lanes: u32) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            for patterns in patterns {
                prefetch_all(self.row(patterns, lane));
            }
        }
    }

    /// `lanes` has a bit for each that differs between the parent's patterns and the child's.
    #[inline(always)]
    pub fn update(&self, [before, after]: [&[Block; 2]; 2], mut lanes: u32, parent: &Layers, child: &mut Layers) {
        let mut sums = [parent.sums[1], parent.sums[0]];
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            for (view, sums) in sums.iter_mut().enumerate() {
                let (old, new) = (self.row(&before[1 - view], lane), self.row(&after[view], lane));
                for block in 0..ROW_BLOCKS {
                    sums[block] = sums[block] + new[block] - old[block];
                }
            }
        }
        child.sums = sums;
        child.activate();
    }

    #[inline(always)]
    pub fn evaluate(&self, simd: impl Simd, layers: &Layers) -> Value {
        let products = simd.dense([0; HIDDEN], bytemuck::cast_slice(&layers.activations), &self.dense);
        let mut total = 0_i32;
        for ((product, bias), weight) in products.into_iter().zip(self.hidden_biases).zip(self.output) {
            let hidden = (product.wrapping_add(bias) >> WEIGHT_SCALE.ilog2()).clamp(0, HIDDEN_LIMIT * ACTIVATION_SCALE);
            total = total.wrapping_add(hidden * weight);
        }
        let shortcut = i32::from(layers.sums[0][0].0[0]) * SHORTCUT * LOGIT / SUM_SCALE;
        (total / (ACTIVATION_SCALE * WEIGHT_SCALE / LOGIT) + shortcut).clamp(-MAX_EVAL, MAX_EVAL)
    }

    #[inline(always)]
    pub fn policy_logit(&self, simd: impl Simd, layers: &Layers, candidate: Move) -> i16 {
        let product = simd.dot(layers.activations.as_flattened(), self.policy[candidate.slot()].as_flattened());
        let logit = (product >> (ACTIVATION_SCALE * WEIGHT_SCALE / LOGIT).ilog2())
            + i32::from(self.policy_biases[candidate.slot()]);
        logit.clamp(i16::MIN.into(), i16::MAX.into()) as i16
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

fn sum_runs(runs: &[Row], scores: &[Row]) -> io::Result<Pages<[Row]>> {
    let mut table = Pages::zeroed(FIRST_ROW[SCORE_LANE + 1])?;
    let mut runs = runs.chunks_exact(RUN_PATTERNS);
    for line in 0..LINE_COUNT {
        let rows = &mut table[FIRST_ROW[line]..FIRST_ROW[line + 1]];
        // Each further run adds one digit, and triples the patterns that are done.
        for (start, run) in runs.by_ref().take(line_length(line) + 1 - RUN_LENGTH).enumerate() {
            let lower = 3_usize.pow(start as u32);
            let done = lower * RUN_PATTERNS / 3;
            for (pattern, added) in run.iter().enumerate().rev() {
                let (to, from) = (pattern * lower, pattern * lower % done);
                for offset in 0..lower {
                    rows[to + offset] = add(&rows[from + offset], added);
                }
            }
        }
        // The file has every line from its lowest cell.
        if DOWNWARD_LINES.contains(&line) {
            for pattern in 0..rows.len() {
                rows.swap(pattern, reversed(pattern, line_length(line)).min(pattern));
            }
        }
    }
    table[FIRST_ROW[SCORE_LANE]..].copy_from_slice(scores);
    Ok(table)
}
