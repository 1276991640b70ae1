//! AdamW over a model's own weights and its factors.

use bytemuck::{Pod, Zeroable};
use rand::Rng;

use super::{
    factors::{Factorisation, Part},
    model::Floats,
};
use crate::{
    eval::{
        Calibration,
        network::{shape::Shape, weights::Weights},
    },
    platform::simd::{LANES, Simd, with_simd},
};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MOMENTUM: f32 = 0.995;
/// Gradients, summed over a batch, that are much smaller than this move a weight less.
const EPSILON: f32 = 0.01;

/// A row of weights with Adam's running means.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Parameter {
    weights: Floats,
    mean: Floats,
    variance: Floats,
}

/// The hyperparameters of one step.
#[derive(Clone, Copy)]
pub(super) struct Hyperparameters {
    pub rate: f32,
    /// The learning rate of the heads' deltas.
    pub delta_rate: f32,
    pub weight_decay: f32,
}

impl Parameter {
    #[inline(always)]
    fn update(&mut self, gradient: Floats, rate: f32, weight_decay: f32) {
        // Tiny numbers are flushed, since arithmetic on subnormal ones is slow.
        let mean = self.mean.zip_with(gradient, |mean, derivative| MOMENTUM * mean + (1.0 - MOMENTUM) * derivative);
        self.mean = mean.zip_with(mean, |mean, _| if mean.abs() < 1e-15 { 0.0 } else { mean });
        self.variance = self.variance.zip_with(gradient, |variance, derivative| {
            VARIANCE_MOMENTUM * variance + (1.0 - VARIANCE_MOMENTUM) * derivative * derivative + 1e-24
        });
        let pull = self.mean.zip_with(self.variance, |mean, variance| mean / (variance.sqrt() + EPSILON));
        self.weights = self.weights.zip_with(pull, |weight, pull| weight - rate * (pull + weight_decay * weight));
    }
}

/// An exponential moving average of the weights. Each step's noise jolts them, and their average is the better network.
pub(super) struct MovingAverage {
    weights: Vec<Floats>,
    /// How far each step draws the average towards the weights.
    pull: f32,
}

impl MovingAverage {
    /// `steps` is the time constant.
    pub fn new(optimiser: &Optimiser, steps: f32) -> MovingAverage {
        let weights = optimiser.parameters.iter().map(|parameter| parameter.weights).collect();
        MovingAverage { weights, pull: 1.0 / steps.max(1.0) }
    }

    pub fn follow(&mut self, optimiser: &Optimiser) {
        for (average, parameter) in self.weights.iter_mut().zip(&optimiser.parameters) {
            *average = average.zip_with(parameter.weights, |average, weight| average + self.pull * (weight - average));
        }
    }

    pub fn replace_weights(self, optimiser: &mut Optimiser) {
        for (parameter, average) in optimiser.parameters.iter_mut().zip(self.weights) {
            parameter.weights = average;
        }
        optimiser.fold();
    }
}

pub(super) struct Optimiser {
    pub shape: Shape,
    /// The weights that the network plays with.
    pub model: Vec<Floats>,
    /// One for each part of the factorisation.
    pub parameters: Vec<Parameter>,
    factorisation: Factorisation,
}

impl Optimiser {
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Optimiser {
        let mut optimiser = Optimiser::zeroed(shape);
        for (parameter, part) in optimiser.parameters.iter_mut().zip(&optimiser.factorisation.parts) {
            let weight = |(middle, spread): (f32, f32)| middle + spread * rng.random_range(-1.0..1.0);
            parameter.weights = Floats(std::array::from_fn(|lane| part.start(lane)).map(weight));
        }
        optimiser.fold();
        optimiser
    }

    pub fn continuing(weights: &Weights) -> Optimiser {
        let mut optimiser = Optimiser::zeroed(weights.shape.clone());
        for section in weights.shape.sections() {
            for (own, row) in optimiser.parameters[section.rows.clone()].iter_mut().zip(weights.section(section)) {
                own.weights = Floats(row.map(|number| f32::from(number) / section.scale as f32));
            }
        }
        optimiser.fold();
        optimiser
    }

    fn zeroed(shape: Shape) -> Optimiser {
        let factorisation = Factorisation::new(&shape);
        let parameters = vec![Parameter::zeroed(); factorisation.parts.len()];
        Optimiser { model: vec![Floats::ZERO; shape.row_count()], parameters, factorisation, shape }
    }

    /// Each row of parameters, with what it stands for. [`Optimiser::fold`] must follow a change.
    pub fn parameters_mut(&mut self) -> impl Iterator<Item = (Part, &mut Parameter)> {
        self.factorisation.parts.iter().copied().zip(&mut self.parameters)
    }

    /// Room for one thread's gradient.
    pub fn new_gradient(&self) -> Vec<Floats> {
        vec![Floats::ZERO; self.parameters.len()]
    }

    /// Moves the weights against the sum of the gradients, and zeroes them.
    pub fn step(&mut self, gradients: &mut [Vec<Floats>], step: Hyperparameters) {
        let Some((gradient, others)) = gradients.split_first_mut() else { return };
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || {
                for (row, factors) in self.factorisation.factors_of.iter().enumerate() {
                    let mut total = gradient[row];
                    for other in others.iter_mut() {
                        total.add(std::mem::replace(&mut other[row], Floats::ZERO));
                    }
                    gradient[row] = total;
                    for &factor in factors {
                        gradient[factor as usize].add(total);
                    }
                }
                for ((parameter, part), total) in
                    self.parameters.iter_mut().zip(&self.factorisation.parts).zip(gradient)
                {
                    let weight_decay = if part.decays() { step.weight_decay } else { 0.0 };
                    let rate = if part.is_delta() { step.delta_rate } else { step.rate };
                    parameter.update(std::mem::replace(total, Floats::ZERO), rate * part.rate_share(), weight_decay);
                }
            }
        ));
        self.fold();
    }

    /// Computes the model's weights: each row is the sum of its own parameters and its factors.
    pub fn fold(&mut self) {
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || for section in self.shape.sections() {
                for row in section.rows.clone() {
                    let mut sum = self.parameters[row].weights;
                    for &factor in &self.factorisation.factors_of[row] {
                        sum.add(self.parameters[factor as usize].weights);
                    }
                    self.model[row] = sum.clipped(-section.limit, section.limit);
                }
            }
        ));
    }

    pub fn quantise(&self, calibration: Calibration) -> Weights {
        let mut rows = vec![[0; LANES]; self.model.len()];
        for section in self.shape.sections() {
            for row in section.rows.clone() {
                rows[row] = self.model[row].0.map(|weight| (weight * section.scale as f32).round() as i16);
            }
        }
        Weights { shape: self.shape.clone(), rows, calibration }
    }
}
