//! Networks of version 1, which have one wide first layer for value and policy, and no tied weights.

mod policy;
mod shape;

use std::io;

use bytemuck::Zeroable;

use self::{
    policy::Policy,
    shape::{ACTIVATION_SCALE, BothViews, ROW_BLOCKS, Row, SUM_SCALE, WEIGHT_SCALE, WIDTH},
};
use super::{
    file::{NetworkError, NetworkFile},
    lines::{DOWNWARD_LINES, LINE_COUNT, RUN_LENGTH, RUN_PATTERNS, SCORE_LANE, SCORE_PATTERNS, line_length, reversed},
    value::{Calibration, LOGIT, Logits, MAX_EVAL, Value},
};
use crate::{
    platform::{
        Pages,
        simd::{Block, SUM_GROUP, Simd, prefetch_all},
    },
    rules::MoveList,
};

pub(super) const VERSION: u32 = 1;

const HIDDEN: usize = 16;
const HIDDEN_LIMIT: i32 = 8;
/// The mover's first unit also goes straight to the output, times this.
const SHORTCUT: i32 = 2;

const RUN_COUNT: usize = 75;
const POLICY_MOVES: usize = 2346;
/// The file's rows for runs, scores, the second layer, the output, the policy, and its biases.
const SECTIONS: [usize; 6] =
    [RUN_COUNT * RUN_PATTERNS, SCORE_PATTERNS, 2 * HIDDEN, 1, 2 * POLICY_MOVES, POLICY_MOVES.div_ceil(WIDTH)];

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
/// A power of two, so that an index needs no check.
const ROWS: usize = FIRST_ROW[SCORE_LANE + 1].next_power_of_two();

/// The first layer's sums for one board, with the view of the side to move first.
#[derive(Clone, Zeroable)]
pub(super) struct Sums([Row; 2]);

impl Sums {
    #[inline(always)]
    fn activations(&self) -> BothViews {
        let mut activations: BothViews = bytemuck::cast(self.0);
        for block in &mut activations {
            *block = block.zip_with(*block, |sum, _| {
                // Shifted so that the high half of the square has the activation's scale.
                let clipped = sum.clamp(0, SUM_SCALE as i16) << 4;
                ((i32::from(clipped) * i32::from(clipped)) >> 16) as i16
            });
        }
        activations
    }
}

pub(super) struct Network {
    /// For each pattern of each line, the sum of its runs' rows, so that a changed line costs one row and not five.
    rows: Pages<[Row]>,
    dense: [[BothViews; SUM_GROUP]; HIDDEN / SUM_GROUP],
    hidden_biases: [i32; HIDDEN],
    output: [i32; HIDDEN],
    policy: Policy,
}

impl Network {
    pub fn decode(file: &NetworkFile) -> Result<(Network, Calibration), NetworkError> {
        let mut rows = vec![Row::zeroed(); SECTIONS.iter().sum()];
        let calibration = file.read_weights(0, bytemuck::cast_slice_mut(&mut rows))?;
        let mut rest = rows.as_slice();
        let [runs, scores, dense, output, policy, biases] =
            SECTIONS.map(|rows| rest.split_off(..rows).unwrap_or_default());
        let [output, biases]: [&[i16]; 2] = [output, biases].map(bytemuck::cast_slice);
        let mut network = Network {
            rows: sum_runs(runs, scores)?,
            dense: Zeroable::zeroed(),
            hidden_biases: std::array::from_fn(|unit| i32::from(output[unit]) * ACTIVATION_SCALE),
            output: std::array::from_fn(|unit| output[HIDDEN + unit].into()),
            policy: Policy::new(bytemuck::cast_slice(policy), biases)?,
        };
        network.dense.as_flattened_mut().copy_from_slice(bytemuck::cast_slice(dense));
        Ok((network, calibration))
    }

    #[inline(always)]
    fn row(&self, patterns: &Block, lane: usize) -> &Row {
        &self.rows[..ROWS][(FIRST_ROW[lane] + usize::from(patterns.0[lane] as u16)) % ROWS]
    }

    #[inline(always)]
    pub fn refresh(&self, patterns: &[Block; 2], views: &mut Sums) {
        for (sums, patterns) in views.0.iter_mut().zip(patterns) {
            *sums = Row::zeroed();
            for lane in 0..=SCORE_LANE {
                *sums = add(sums, self.row(patterns, lane));
            }
        }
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
    pub fn update(&self, [before, after]: [&[Block; 2]; 2], mut lanes: u32, parent: &Sums, child: &mut Sums) {
        let mut sums = [parent.0[1], parent.0[0]];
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
        child.0 = sums;
    }

    #[inline(always)]
    pub fn evaluate(&self, simd: impl Simd, sums: &Sums) -> Value {
        let (activations, [first, second]) = (sums.activations(), &self.dense);
        let products: [i32; HIDDEN] = bytemuck::cast([simd.dots(&activations, first), simd.dots(&activations, second)]);
        let mut total = 0_i32;
        for ((product, bias), weight) in products.into_iter().zip(self.hidden_biases).zip(self.output) {
            let hidden = (product.wrapping_add(bias) >> WEIGHT_SCALE.ilog2()).clamp(0, HIDDEN_LIMIT * ACTIVATION_SCALE);
            total = total.wrapping_add(hidden * weight);
        }
        let shortcut = i32::from(sums.0[0][0].0[0]) * SHORTCUT * LOGIT / SUM_SCALE;
        (total / (ACTIVATION_SCALE * WEIGHT_SCALE / LOGIT) + shortcut).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// See [`Policy::rounded_logits`].
    #[inline(always)]
    pub fn rounded_logits(&self, simd: impl Simd, sums: &Sums, moves: &MoveList, logits: &mut Logits) {
        self.policy.rounded_logits(simd, &sums.activations(), moves, logits);
    }

    pub fn exact_logits(&self, sums: &Sums, moves: &MoveList, logits: &mut Logits) {
        let activations = sums.activations();
        for (logit, candidate) in logits.iter_mut().zip(moves.iter()) {
            *logit = self.policy.exact_logit(&activations, candidate);
        }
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
    let mut table = Pages::zeroed(ROWS)?;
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
    table[FIRST_ROW[SCORE_LANE]..][..SCORE_PATTERNS].copy_from_slice(scores);
    Ok(table)
}
