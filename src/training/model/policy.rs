//! The policy network, forwards and backwards, for one example at a time.

use super::{floats::Floats, line_cache::LineCache};
use crate::{
    eval::{
        lines::crossings,
        network::shape::{GEOMETRY, MOVE_CELLS, MoveInputs, Shape},
    },
    platform::simd::{Block, LANES},
    rules::{CELL_COUNT, Cell, Move, MoveList},
};

/// Moves with a lower probability than this are left out of the gradient, where their share would be lost in the noise.
const LEAST_ERROR: f32 = 2e-3;

type Features = [Floats; CELL_COUNT];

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
            features: [Floats::ZERO; CELL_COUNT],
            chances: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, model: &[Floats], patterns: &Block, moves: &MoveList) {
        let (geometry, starts) = (&*GEOMETRY, self.lines.look_up(model, patterns));
        for cell in Cell::all() {
            let inputs = crossings(cell).map(|(line, place)| starts[line] + place);
            let mut sum = self.lines.entries[inputs[0]];
            sum.add(self.lines.entries[inputs[1]]);
            sum.add(self.lines.entries[inputs[2]]);
            (self.inputs[cell.bit_index()], self.features[cell.bit_index()]) = (inputs, sum.clipped(0.0, 1.0));
        }
        self.chances.clear();
        let mut highest = f32::MIN;
        for candidate in moves.iter() {
            let inputs = geometry.moves[candidate.slot()];
            let (row, (bias_row, lane), mut products) = (self.first_weight(inputs), self.bias(inputs), Floats::ZERO);
            for (cell, &weights) in inputs.cells.into_iter().zip(&model[row..]) {
                products.add(self.features[usize::from(cell)].times(weights));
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

    /// Adds `share` times the gradient of the best move's cross-entropy, for the last [`PolicyPass::forward`].
    #[inline(always)]
    pub fn backward(&mut self, model: &[Floats], best: Move, share: f32, gradient: &mut [Floats]) {
        let mut of_features: Features = [Floats::ZERO; CELL_COUNT];
        // The errors must sum to zero, or all logits would drift together, out of the engine's range.
        let rivals = self.chances.iter().copied().filter(|&(other, chance)| other != best && chance > LEAST_ERROR);
        for (candidate, error) in rivals.clone().chain([(best, -rivals.map(|(_, chance)| chance).sum::<f32>())]) {
            let (inputs, derivative) = (GEOMETRY.moves[candidate.slot()], share * error);
            let (bias_row, lane) = self.bias(inputs);
            gradient[bias_row].0[lane] += derivative;
            for (cell, row) in inputs.cells.map(usize::from).into_iter().zip(self.first_weight(inputs)..) {
                gradient[row].add_scaled(self.features[cell], derivative);
                of_features[cell].add_scaled(model[row], derivative);
            }
        }
        for ((inputs, &features), of_features) in self.inputs.iter().zip(&self.features).zip(&of_features) {
            let of_sum = of_features.through(features, 1.0);
            for &input in inputs {
                self.lines.gradients[input].add(of_sum);
            }
        }
    }

    #[inline(always)]
    fn first_weight(&self, inputs: MoveInputs) -> usize {
        self.shape.moves.rows.start + usize::from(inputs.class) * MOVE_CELLS
    }

    /// The row and the lane of the move's bias.
    #[inline(always)]
    fn bias(&self, inputs: MoveInputs) -> (usize, usize) {
        (self.shape.move_biases.rows.start + usize::from(inputs.class) / LANES, usize::from(inputs.class) % LANES)
    }
}
