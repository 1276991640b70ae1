//! The policy network, forwards and backwards, for one example at a time.

use super::{floats::Floats, line_cache::LineCache};
use crate::{
    eval::v2::shape::{GEOMETRY, MOVE_CELLS, MoveInputs, POLICY_BANKS, Shape},
    platform::simd::{Block, LANES},
    rules::{CELL_COUNT, Move, MoveList},
};

/// Most moves are so unlikely that their share of the gradient is lost in the noise.
const LEAST_ERROR: f32 = 2e-3;

type Features = [[Floats; POLICY_BANKS]; CELL_COUNT];

pub(super) struct PolicyPass {
    pub lines: LineCache,
    shape: Shape,
    /// For each cell, the entries of its three lines.
    inputs: [[usize; 3]; CELL_COUNT],
    features: Features,
    /// Each legal move with its probability.
    pub chances: Vec<(Move, f32)>,
}

impl PolicyPass {
    pub fn new(shape: &Shape) -> PolicyPass {
        PolicyPass {
            lines: LineCache::new(&GEOMETRY.policy_ties, &shape.policy_runs),
            shape: shape.clone(),
            inputs: [[0; 3]; CELL_COUNT],
            features: [[Floats::ZERO; POLICY_BANKS]; CELL_COUNT],
            chances: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, model: &[Floats], patterns: &Block, moves: &MoveList) {
        let (geometry, starts) = (&*GEOMETRY, self.lines.look_up(model, patterns));
        for ((crossings, inputs), features) in geometry.crossings.iter().zip(&mut self.inputs).zip(&mut self.features) {
            for (input, &(line, place)) in inputs.iter_mut().zip(crossings) {
                *input = starts[usize::from(line)] + usize::from(place) * POLICY_BANKS;
            }
            for (bank, features) in features.iter_mut().enumerate() {
                let mut sum = self.lines.entries[inputs[0] + bank];
                sum.add(self.lines.entries[inputs[1] + bank]);
                sum.add(self.lines.entries[inputs[2] + bank]);
                *features = sum.clipped(0.0, 1.0);
            }
        }
        self.chances.clear();
        let mut highest = f32::MIN;
        for candidate in moves.iter() {
            let inputs = geometry.moves[candidate.slot()];
            let (row, (bias_row, lane), mut products) = (self.first_weight(inputs), self.bias(inputs), Floats::ZERO);
            for (cell, weights) in inputs.cells.into_iter().zip(model[row..].as_chunks::<POLICY_BANKS>().0) {
                for (&features, &weights) in self.features[usize::from(cell)].iter().zip(weights) {
                    products.add(features.times(weights));
                }
            }
            let logit = products.sum() + model[bias_row].0[lane];
            highest = highest.max(logit);
            self.chances.push((candidate, logit));
        }
        let mut total = 0.0;
        for (_, weight) in &mut self.chances {
            *weight = (*weight - highest).max(-30.0).exp();
            total += *weight;
        }
        self.chances.iter_mut().for_each(|(_, weight)| *weight /= total);
    }

    /// Adds so much of the gradient of the best move's surprise, for the last [`PolicyPass::forward`].
    #[inline(always)]
    pub fn backward(&mut self, model: &[Floats], best: Move, share: f32, gradient: &mut [Floats]) {
        let mut of_features: Features = [[Floats::ZERO; POLICY_BANKS]; CELL_COUNT];
        for &(candidate, chance) in &self.chances {
            let error = chance - f32::from(candidate == best);
            if error.abs() <= LEAST_ERROR {
                continue;
            }
            let (inputs, slope) = (GEOMETRY.moves[candidate.slot()], share * error);
            let (mut row, (bias_row, lane)) = (self.first_weight(inputs), self.bias(inputs));
            gradient[bias_row].0[lane] += slope;
            for cell in inputs.cells.map(usize::from) {
                for (&features, of_features) in self.features[cell].iter().zip(&mut of_features[cell]) {
                    gradient[row].add_scaled(features, slope);
                    of_features.add_scaled(model[row], slope);
                    row += 1;
                }
            }
        }
        for ((inputs, features), of_features) in self.inputs.iter().zip(&self.features).zip(&of_features) {
            for bank in 0..POLICY_BANKS {
                let of_sum = of_features[bank].through(features[bank]);
                for &input in inputs {
                    self.lines.slopes[input + bank].add(of_sum);
                }
            }
        }
    }

    #[inline(always)]
    fn first_weight(&self, inputs: MoveInputs) -> usize {
        self.shape.moves.rows.start + usize::from(inputs.class) * MOVE_CELLS * POLICY_BANKS
    }

    /// The row and the lane.
    #[inline(always)]
    fn bias(&self, inputs: MoveInputs) -> (usize, usize) {
        (self.shape.move_biases.rows.start + usize::from(inputs.class) / LANES, usize::from(inputs.class) % LANES)
    }
}
