//! The value network, forwards and backwards, for one example at a time.

use super::{floats::Floats, line_cache::LineCache};
use crate::{
    eval::{
        Horizon,
        lines::{LINE_COUNT, SCORE_LANE},
        network::shape::{GEOMETRY, HIDDEN, HIDDEN_LIMIT, MAX_VALUE_BANKS, Shape, head_index},
    },
    platform::simd::{Block, LANES},
    rules::Symmetry,
};

/// The engine holds a first-layer unit in seven bits.
const HIGHEST_UNIT: f32 = 127.0 / 128.0;

/// A row of the model that all heads share, and the row of the example's head that is added to it.
#[derive(Clone, Copy, Default)]
struct HeadRow([usize; 2]);

impl HeadRow {
    #[inline(always)]
    fn plus(self, rows: usize) -> HeadRow {
        HeadRow([self.0[0] + rows, self.0[1] + rows])
    }

    #[inline(always)]
    fn weights(self, model: &[Floats]) -> Floats {
        model[self.0[0]].zip_with(model[self.0[1]], |shared, delta| shared + delta)
    }

    #[inline(always)]
    fn add_gradient(self, gradient: &mut [Floats], added: Floats, factor: f32) {
        gradient[self.0[0]].add_scaled(added, factor);
        gradient[self.0[1]].add_scaled(added, factor);
    }
}

/// The first row of each kind of weight that depends on the example's horizon and scores.
#[derive(Clone, Copy, Default)]
struct HeadRows {
    first_biases: HeadRow,
    dense: HeadRow,
    hidden_biases: HeadRow,
    output: HeadRow,
}

impl HeadRows {
    #[inline(always)]
    fn new(shape: &Shape, horizon: Horizon, scores: usize) -> HeadRows {
        let (head, banks) = (head_index(horizon, scores), shape.value_banks);
        let [score_deltas, dense_deltas, hidden_deltas, output_deltas] =
            shape.delta_sections().map(|section| section.rows.start);
        HeadRows {
            first_biases: HeadRow([shape.scores.rows.start + scores * banks, score_deltas + head * banks]),
            dense: HeadRow([shape.dense.rows.start, dense_deltas + head * shape.width]),
            hidden_biases: HeadRow([shape.hidden_biases.rows.start + scores, hidden_deltas + head]),
            output: HeadRow([shape.output.rows.start, output_deltas + head]),
        }
    }
}

pub(super) struct ValuePass {
    pub lines: LineCache,
    shape: Shape,
    head: HeadRows,
    /// For each image, the entry of each line.
    inputs: [[u32; LINE_COUNT]; Symmetry::COUNT],
    /// By bank, and then by image.
    clipped: [[Floats; Symmetry::COUNT]; MAX_VALUE_BANKS],
    pooled: [Floats; MAX_VALUE_BANKS],
    hidden: Floats,
}

impl ValuePass {
    pub fn new(shape: &Shape) -> ValuePass {
        ValuePass {
            lines: LineCache::new(&GEOMETRY.value_ties, &shape.value_runs),
            shape: shape.clone(),
            head: HeadRows::default(),
            inputs: [[0; LINE_COUNT]; Symmetry::COUNT],
            clipped: [[Floats::ZERO; Symmetry::COUNT]; MAX_VALUE_BANKS],
            pooled: [Floats::ZERO; MAX_VALUE_BANKS],
            hidden: Floats::ZERO,
        }
    }

    /// The logit of the expected points.
    #[inline(always)]
    pub fn forward(&mut self, model: &[Floats], patterns: &Block, horizon: Horizon) -> f32 {
        let (shape, banks, starts) = (&self.shape, self.shape.value_banks, self.lines.look_up(model, patterns));
        self.head = HeadRows::new(shape, horizon, patterns.0[SCORE_LANE] as usize);
        for (line, placements) in GEOMETRY.placements.iter().enumerate() {
            for (inputs, &placement) in self.inputs.iter_mut().zip(placements) {
                inputs[line] = (starts[line] + usize::from(placement) * banks) as u32;
            }
        }
        let mut hidden = self.head.hidden_biases.weights(model);
        for bank in 0..banks {
            let (entries, mut pooled) = (&self.lines.entries[bank..], Floats::ZERO);
            for (clipped, inputs) in self.clipped[bank].iter_mut().zip(&self.inputs) {
                let mut sum = self.head.first_biases.plus(bank).weights(model);
                for &input in inputs {
                    sum.add(entries[input as usize]);
                }
                *clipped = sum.clipped(0.0, HIGHEST_UNIT);
                pooled.add(clipped.times(*clipped));
            }
            self.pooled[bank] = pooled;
            for channel in 0..shape.value_runs.lanes {
                hidden.add_scaled(self.head.dense.plus(bank * LANES + channel).weights(model), pooled.0[channel]);
            }
        }
        self.hidden = hidden;
        let highest = HIDDEN_LIMIT as f32;
        for (unit, sum) in self.hidden.0.iter_mut().enumerate() {
            *sum = sum.clamp(if unit == 0 { -highest } else { 0.0 }, highest);
        }
        self.hidden.times(self.head.output.weights(model)).sum()
    }

    /// Adds to the gradient for the last [`ValuePass::forward`], whose logit has this derivative.
    #[inline(always)]
    pub fn backward(&mut self, model: &[Floats], derivative: f32, gradient: &mut [Floats]) {
        let (shape, banks) = (&self.shape, self.shape.value_banks);
        self.head.output.add_gradient(gradient, self.hidden, derivative);
        let (output, mut of_hidden) = (self.head.output.weights(model), Floats::ZERO);
        for unit in 0..HIDDEN {
            let is_clipped =
                self.hidden.0[unit].abs() >= HIDDEN_LIMIT as f32 || (unit > 0 && self.hidden.0[unit] <= 0.0);
            of_hidden.0[unit] = if is_clipped { 0.0 } else { derivative * output.0[unit] };
        }
        self.head.hidden_biases.add_gradient(gradient, of_hidden, 1.0);
        for bank in 0..banks {
            let mut of_pooled = Floats::ZERO;
            for channel in 0..shape.value_runs.lanes {
                let row = self.head.dense.plus(bank * LANES + channel);
                row.add_gradient(gradient, of_hidden, self.pooled[bank].0[channel]);
                of_pooled.0[channel] = 2.0 * row.weights(model).times(of_hidden).sum();
            }
            let gradients = &mut self.lines.gradients[bank..];
            for (&clipped, inputs) in self.clipped[bank].iter().zip(&self.inputs) {
                let of_sum = of_pooled.times(clipped).through(clipped, HIGHEST_UNIT);
                self.head.first_biases.plus(bank).add_gradient(gradient, of_sum, 1.0);
                for &input in inputs {
                    gradients[input as usize].add(of_sum);
                }
            }
        }
    }
}
