//! One thread's run through both networks, for a batch of examples.

use super::{floats::Floats, policy::PolicyPass, value::ValuePass};
use crate::{
    eval::{Horizon, lines::PATTERNS, network::shape::Shape, sigmoid},
    platform::simd::{Simd, with_simd},
    rules::{Bitboards, Move, MoveList},
};

/// The losses, summed over samples.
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
pub(crate) struct Example {
    pub board: Bitboards,
    pub horizon: Horizon,
    /// The policy's target. Without one, the example teaches only the value.
    pub best: Option<Move>,
    /// The points that the side to move can expect, from 0 to 1.
    pub target: f32,
}

/// Asks a pass to backpropagate, and says where the gradient goes.
pub(crate) struct Backprop<'a> {
    /// The gradient is that of the value's loss, plus this much of the policy's.
    pub policy_weight: f32,
    pub gradient: &'a mut [Floats],
}

pub(crate) struct Pass {
    pub(super) value: ValuePass,
    pub(super) policy: PolicyPass,
    moves: MoveList,
}

impl Pass {
    pub fn new(shape: &Shape) -> Pass {
        Pass { value: ValuePass::new(shape), policy: PolicyPass::new(shape), moves: MoveList::new() }
    }

    /// The loss on the examples.
    pub fn run(&mut self, model: &[Floats], examples: &[Example], mut backprop: Option<Backprop>) -> Loss {
        let loss = with_simd!(|simd| {
            // One network at a time keeps more of its entries in the cache.
            let of_value = simd.run(
                #[inline(always)]
                || self.run_value(model, examples, &mut backprop),
            );
            let of_policy = simd.run(
                #[inline(always)]
                || self.run_policy(simd, model, examples, &mut backprop),
            );
            of_value + of_policy
        });
        self.value.lines.clear();
        self.policy.lines.clear();
        loss
    }

    #[inline(always)]
    fn run_value(&mut self, model: &[Floats], examples: &[Example], backprop: &mut Option<Backprop>) -> Loss {
        let mut loss = Loss { samples: examples.len() as u64, ..Loss::default() };
        for &Example { board, horizon, target, .. } in examples {
            let predicted = sigmoid(self.value.forward(model, &PATTERNS.of(&board)[0], horizon).clamp(-15.0, 15.0));
            let log_loss = |target: f32, predicted: f32| target * (target.max(1e-9) / predicted).ln();
            loss.value += f64::from(log_loss(target, predicted) + log_loss(1.0 - target, 1.0 - predicted));
            if let Some(backprop) = backprop {
                self.value.backward(model, predicted - target, backprop.gradient);
            }
        }
        if let Some(backprop) = backprop {
            self.value.lines.backpropagate(backprop.gradient);
        }
        loss
    }

    #[inline(always)]
    fn run_policy(
        &mut self,
        simd: impl Simd,
        model: &[Floats],
        examples: &[Example],
        backprop: &mut Option<Backprop>,
    ) -> Loss {
        let mut loss = Loss::default();
        for Example { board, best, .. } in examples {
            let &Some(best) = best else { continue };
            board.list_moves(simd, &mut self.moves);
            self.policy.forward(model, &PATTERNS.of(board)[0], &self.moves);
            let chance = self.policy.chances.iter().find(|(candidate, _)| *candidate == best);
            loss.policy -= chance.map_or(0.0, |&(_, chance)| f64::from(chance.ln()));
            loss.policy_samples += 1;
            if let Some(backprop) = backprop {
                self.policy.backward(model, best, backprop.policy_weight, backprop.gradient);
            }
        }
        if let Some(backprop) = backprop {
            self.policy.lines.backpropagate(backprop.gradient);
        }
        loss
    }
}
