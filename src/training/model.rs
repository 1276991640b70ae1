//! The network in floating point, with its loss and gradient.

use bytemuck::{Pod, Zeroable};

use crate::{
    eval::{
        lines::{LINE_COUNT, PATTERNS, RUN_COUNT, RUN_PATTERNS, SCORE_LANE, runs_in},
        sigmoid,
        weights::{DENSE, HIDDEN, HIDDEN_LIMIT, OUTPUT, POLICY, POLICY_BIASES, SCORES, SHORTCUT, WIDTH, policy_moves},
    },
    platform::simd::{Block, Simd, with_simd},
    rules::{Bitboards, MOVE_SLOTS, Move, MoveList},
};

/// A row of weights. A model is [`crate::eval::weights::ROW_COUNT`] of them, in the sections of a network file.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Floats(pub [f32; WIDTH]);

impl Floats {
    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Floats, factor: f32) {
        let (mut sum, other) = (*self, *other);
        for lane in 0..WIDTH {
            sum.0[lane] += other.0[lane] * factor;
        }
        *self = sum;
    }
}

/// Both views of the first layer, the mover's first.
type Views = [Floats; 2];

#[inline(always)]
fn dot(rows: &[Floats], views: &Views) -> f32 {
    // Separate sums for each lane let the compiler use vectors, since it may not reorder additions.
    let mut sums = [0.0; 16];
    for view in 0..2 {
        for (left, right) in rows[view].0.chunks_exact(16).zip(views[view].0.chunks_exact(16)) {
            for lane in 0..16 {
                sums[lane] += left[lane] * right[lane];
            }
        }
    }
    let sums: [f32; 16] = std::hint::black_box(sums);
    let quarters: [f32; 4] =
        std::array::from_fn(|lane| (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12]));
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// Sums over samples.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loss {
    /// The cross-entropy of the predicted points, less that of a perfect prediction.
    pub value: f64,
    /// The cross-entropy of the best move.
    pub policy: f64,
    pub samples: u64,
    pub policy_samples: u64,
}

impl std::ops::Add for Loss {
    type Output = Loss;

    fn add(self, other: Loss) -> Loss {
        Loss {
            value: self.value + other.value,
            policy: self.policy + other.policy,
            samples: self.samples + other.samples,
            policy_samples: self.policy_samples + other.policy_samples,
        }
    }
}

/// A position as the network is to learn it.
#[derive(Clone, Copy)]
pub(super) struct Example {
    pub board: Bitboards,
    /// Without it, the example teaches only the value.
    pub best: Option<Move>,
    /// The points that the side to move can expect, from 0 to 1.
    pub target: f32,
}

/// Where the gradient goes.
pub(super) struct Learning<'a> {
    /// The gradient is that of the value's loss, plus this much of the policy's.
    pub policy_weight: f32,
    pub gradient: &'a mut [Floats],
}

/// The first layer is far larger than a core's cache. So it is taken a few runs at a time, for many examples at once.
pub(super) const CHUNK: usize = 1024;
const TILE: usize = 4;
const TILE_COUNT: usize = (RUN_COUNT + 1) / TILE;
const _: () = assert!((RUN_COUNT + 1).is_multiple_of(TILE) && SCORES.rows.end <= u16::MAX as usize);

/// The rows that one view of a board adds up: one for each run, and the score's.
#[inline(always)]
fn active_rows(patterns: &Block) -> [u16; RUN_COUNT + 1] {
    let mut rows = [0; RUN_COUNT + 1];
    let mut run = 0;
    for line in 0..LINE_COUNT {
        let mut pattern = patterns.0[line] as u16;
        for _ in 0..runs_in(line) {
            rows[run] = (run * RUN_PATTERNS) as u16 + pattern % RUN_PATTERNS as u16;
            pattern /= 3;
            run += 1;
        }
    }
    rows[RUN_COUNT] = SCORES.rows.start as u16 + patterns.0[SCORE_LANE] as u16;
    rows
}

/// One thread's run through the network, forwards and backwards.
pub(super) struct Pass {
    /// For each tile, the rows that each view of each example adds up.
    tiles: [Vec<[u16; TILE]>; TILE_COUNT],
    /// Each example's first-layer sums, and on the way back their slopes.
    first_layer: Vec<Views>,
    head: Head,
}

impl Pass {
    pub fn new() -> Pass {
        Pass { tiles: std::array::from_fn(|_| Vec::new()), first_layer: Vec::new(), head: Head::new() }
    }

    /// The loss on about [`CHUNK`] examples.
    pub fn run(&mut self, model: &[Floats], examples: &[Example], mut learning: Option<&mut Learning>) -> Loss {
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || {
                self.sum_first_layer(model, examples);
                let mut loss = Loss::default();
                for (example, sums) in examples.iter().zip(&mut self.first_layer) {
                    loss = loss + self.head.forward(simd, model, sums, example);
                    if let Some(learning) = &mut learning {
                        *sums = self.head.backward(model, sums, learning);
                    }
                }
                if let Some(learning) = learning {
                    self.spread_slopes(learning.gradient);
                }
                loss
            }
        ))
    }

    #[inline(always)]
    fn sum_first_layer(&mut self, model: &[Floats], examples: &[Example]) {
        self.tiles.iter_mut().for_each(Vec::clear);
        for example in examples {
            for patterns in &PATTERNS.of(&example.board) {
                for (tile, &rows) in self.tiles.iter_mut().zip(active_rows(patterns).as_chunks().0) {
                    tile.push(rows);
                }
            }
        }
        self.first_layer.clear();
        self.first_layer.resize(examples.len(), Views::zeroed());
        for tile in &self.tiles {
            for (sums, rows) in self.first_layer.as_flattened_mut().iter_mut().zip(tile) {
                let mut total = *sums;
                for &row in rows {
                    total.add_scaled(&model[usize::from(row)], 1.0);
                }
                *sums = total;
            }
        }
    }

    #[inline(always)]
    fn spread_slopes(&self, gradient: &mut [Floats]) {
        for tile in &self.tiles {
            for (&slopes, rows) in self.first_layer.as_flattened().iter().zip(tile) {
                for &row in rows {
                    gradient[usize::from(row)].add_scaled(&slopes, 1.0);
                }
            }
        }
    }
}

/// The layers after the first, for one example.
struct Head {
    /// Each move's place among the policy's moves, by slot.
    policy_index: Vec<u16>,
    list: MoveList,
    activations: Views,
    hidden: [f32; HIDDEN],
    /// Each legal move's place in the policy, and its logit or later its probability.
    choices: Vec<(usize, f32)>,
    best: usize,
    /// The predicted points less the target.
    error: f32,
}

impl Head {
    fn new() -> Head {
        let mut policy_index = vec![0; MOVE_SLOTS];
        for (index, known) in policy_moves().into_iter().enumerate() {
            policy_index[known.slot()] = index as u16;
        }
        let (list, activations) = (MoveList::new(), Views::zeroed());
        Head { policy_index, list, activations, hidden: [0.0; HIDDEN], choices: Vec::new(), best: 0, error: 0.0 }
    }

    #[inline(always)]
    fn forward(&mut self, simd: impl Simd, model: &[Floats], sums: &Views, example: &Example) -> Loss {
        let predicted = sigmoid(self.value_logit(model, sums).clamp(-15.0, 15.0));
        self.error = predicted - example.target;
        let surprise = |target: f32, predicted: f32| target * (target.max(1e-9) / predicted).ln();
        let value = surprise(example.target, predicted) + surprise(1.0 - example.target, 1.0 - predicted);
        self.choices.clear();
        let policy = match example.best {
            Some(best) => -self.chance_of(best, simd, model, &example.board).ln(),
            None => 0.0,
        };
        Loss { value: value.into(), policy: policy.into(), samples: 1, policy_samples: example.best.is_some().into() }
    }

    #[inline(always)]
    fn value_logit(&mut self, model: &[Floats], sums: &Views) -> f32 {
        for (activations, sums) in self.activations.iter_mut().zip(*sums) {
            for (activation, sum) in activations.0.iter_mut().zip(sums.0) {
                *activation = sum.clamp(0.0, 1.0).powi(2);
            }
        }
        let output = &model[OUTPUT.rows.start].0;
        let mut logit = SHORTCUT as f32 * sums[0].0[0];
        for unit in 0..HIDDEN {
            let sum = dot(&model[DENSE.rows.start + 2 * unit..], &self.activations) + output[unit];
            self.hidden[unit] = sum.clamp(0.0, HIDDEN_LIMIT as f32);
            logit += self.hidden[unit] * output[HIDDEN + unit];
        }
        logit
    }

    #[inline(always)]
    fn chance_of(&mut self, best: Move, simd: impl Simd, model: &[Floats], board: &Bitboards) -> f32 {
        board.list_moves(simd, &mut self.list);
        let biases: &[f32] = bytemuck::cast_slice(&model[POLICY_BIASES.rows]);
        let mut highest = f32::MIN;
        for candidate in self.list.iter() {
            let index = usize::from(self.policy_index[candidate.slot()]);
            let logit = dot(&model[POLICY.rows.start + 2 * index..], &self.activations) + biases[index];
            highest = highest.max(logit);
            self.choices.push((index, logit));
        }
        let mut total = 0.0;
        for (_, weight) in &mut self.choices {
            *weight = (*weight - highest).max(-30.0).exp();
            total += *weight;
        }
        self.best = self.policy_index[best.slot()].into();
        let mut chance_of_best = 1.0;
        for (index, weight) in &mut self.choices {
            *weight /= total;
            if *index == self.best {
                chance_of_best = *weight;
            }
        }
        chance_of_best
    }

    /// Adds to the gradient of these layers for the last [`Head::forward`], and returns the slopes of `sums`.
    #[inline(always)]
    fn backward(&self, model: &[Floats], sums: &Views, learning: &mut Learning) -> Views {
        let gradient = &mut *learning.gradient;
        let mut slopes = Views::zeroed();
        for unit in 0..HIDDEN {
            gradient[OUTPUT.rows.start].0[HIDDEN + unit] += self.error * self.hidden[unit];
            if self.hidden[unit] > 0.0 && self.hidden[unit] < HIDDEN_LIMIT as f32 {
                let slope = self.error * model[OUTPUT.rows.start].0[HIDDEN + unit];
                gradient[OUTPUT.rows.start].0[unit] += slope;
                self.back_through_dot(model, DENSE.rows.start + 2 * unit, slope, gradient, &mut slopes);
            }
        }
        for &(index, chance) in &self.choices {
            let error = chance - f32::from(index == self.best);
            // Most moves are so unlikely that their share is lost in the noise.
            if error.abs() > 2e-3 {
                let slope = learning.policy_weight * error;
                gradient[POLICY_BIASES.rows.start + index / WIDTH].0[index % WIDTH] += slope;
                self.back_through_dot(model, POLICY.rows.start + 2 * index, slope, gradient, &mut slopes);
            }
        }
        for (slopes, sums) in slopes.iter_mut().zip(sums) {
            for (slope, sum) in slopes.0.iter_mut().zip(sums.0) {
                *slope *= if sum > 0.0 && sum < 1.0 { 2.0 * sum } else { 0.0 };
            }
        }
        slopes[0].0[0] += SHORTCUT as f32 * self.error;
        slopes
    }

    #[inline(always)]
    fn back_through_dot(&self, model: &[Floats], row: usize, slope: f32, gradient: &mut [Floats], slopes: &mut Views) {
        for view in 0..2 {
            gradient[row + view].add_scaled(&self.activations[view], slope);
            slopes[view].add_scaled(&model[row + view], slope);
        }
    }
}

#[cfg(test)]
mod tests;
