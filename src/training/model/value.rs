//! The value network, forwards and backwards, for one example at a time.

use super::{floats::Floats, line_cache::LineCache};
use crate::{
    eval::{
        lines::{LINE_COUNT, SCORE_LANE},
        network::shape::{GEOMETRY, HIDDEN, HIDDEN_LIMIT, MAX_VALUE_BANKS, Shape},
    },
    platform::simd::{Block, LANES},
    rules::Symmetry,
};

/// The engine holds a first-layer unit in seven bits.
const HIGHEST_UNIT: f32 = 127.0 / 128.0;

pub(super) struct ValuePass {
    pub lines: LineCache,
    shape: Shape,
    score: usize,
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
            score: 0,
            inputs: [[0; LINE_COUNT]; Symmetry::COUNT],
            clipped: [[Floats::ZERO; Symmetry::COUNT]; MAX_VALUE_BANKS],
            pooled: [Floats::ZERO; MAX_VALUE_BANKS],
            hidden: Floats::ZERO,
        }
    }

    /// The logit of the expected points.
    #[inline(always)]
    pub fn forward(&mut self, model: &[Floats], patterns: &Block) -> f32 {
        let (shape, banks, starts) = (&self.shape, self.shape.value_banks, self.lines.look_up(model, patterns));
        self.score = patterns.0[SCORE_LANE] as usize;
        for (line, placements) in GEOMETRY.placements.iter().enumerate() {
            for (inputs, &placement) in self.inputs.iter_mut().zip(placements) {
                inputs[line] = (starts[line] + usize::from(placement) * banks) as u32;
            }
        }
        let mut hidden = model[shape.hidden_biases.rows.start + self.score];
        for bank in 0..banks {
            let (entries, mut pooled) = (&self.lines.entries[bank..], Floats::ZERO);
            for (clipped, inputs) in self.clipped[bank].iter_mut().zip(&self.inputs) {
                let mut sum = model[shape.scores.rows.start + self.score * banks + bank];
                for &input in inputs {
                    sum.add(entries[input as usize]);
                }
                *clipped = sum.clipped(0.0, HIGHEST_UNIT);
                pooled.add(clipped.times(*clipped));
            }
            self.pooled[bank] = pooled;
            for (&weights, &input) in model[shape.dense.rows.clone()][bank * LANES..].iter().zip(&self.pooled[bank].0) {
                hidden.add_scaled(weights, input);
            }
        }
        self.hidden = hidden;
        let highest = HIDDEN_LIMIT as f32;
        for (unit, sum) in self.hidden.0.iter_mut().enumerate() {
            *sum = sum.clamp(if unit == 0 { -highest } else { 0.0 }, highest);
        }
        self.hidden.times(model[shape.output.rows.start]).sum()
    }

    /// Adds to the gradient for the last [`ValuePass::forward`], whose logit has this derivative.
    #[inline(always)]
    pub fn backward(&mut self, model: &[Floats], derivative: f32, gradient: &mut [Floats]) {
        let (shape, banks) = (&self.shape, self.shape.value_banks);
        gradient[shape.output.rows.start].add_scaled(self.hidden, derivative);
        let mut of_hidden = Floats::ZERO;
        for unit in 0..HIDDEN {
            let is_clipped =
                self.hidden.0[unit].abs() >= HIDDEN_LIMIT as f32 || (unit > 0 && self.hidden.0[unit] <= 0.0);
            of_hidden.0[unit] = if is_clipped { 0.0 } else { derivative * model[shape.output.rows.start].0[unit] };
        }
        gradient[shape.hidden_biases.rows.start + self.score].add(of_hidden);
        for bank in 0..banks {
            let mut of_pooled = Floats::ZERO;
            for channel in 0..shape.value_runs.lanes {
                let row = shape.dense.rows.start + bank * LANES + channel;
                gradient[row].add_scaled(of_hidden, self.pooled[bank].0[channel]);
                of_pooled.0[channel] = 2.0 * model[row].times(of_hidden).sum();
            }
            let gradients = &mut self.lines.gradients[bank..];
            for (&clipped, inputs) in self.clipped[bank].iter().zip(&self.inputs) {
                let of_sum = of_pooled.times(clipped).through(clipped, HIGHEST_UNIT);
                gradient[shape.scores.rows.start + self.score * banks + bank].add(of_sum);
                for &input in inputs {
                    gradients[input as usize].add(of_sum);
                }
            }
        }
    }
}
