//! The training loop, on rayon's current pool.

use std::{f32::consts::PI, io};

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

pub(crate) use super::model::Loss;
use super::{
    calibrate,
    game::SelfPlayGame,
    model::{CHUNK, Floats, Learning, Pass},
    optimiser::{Optimiser, Step},
    samples::{self, Sample},
};
use crate::{
    eval::{
        Calibration, Evaluator,
        weights::{NetworkError, ROW_COUNT, Weights},
    },
    platform::Pages,
    rules::Symmetry,
};

/// One game in so many is held out. Positions of one game are too alike to be split between the two sets.
const VALIDATION_STRIDE: u64 = 50;
const MOST_VALIDATION_GAMES: usize = 3000;
/// Adam's variances start at zero, and need some steps to mean anything.
const WARM_UP_STEPS: f32 = 100.0;
/// The policy costs as much to train as all the rest, so it learns from only one position in so many.
const POLICY_STRIDE: usize = 3;
const FINAL_RATE_SHARE: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub epochs: u32,
    pub batch: usize,
    pub rate: f32,
    pub weight_decay: f32,
    pub policy_weight: f32,
    pub seed: u64,
}

/// The games to learn from, and those held out to judge by.
pub(crate) struct Dataset {
    lambda: f32,
    training: Vec<Sample>,
    validation: Vec<Sample>,
    held_out: Vec<SelfPlayGame>,
}

impl Dataset {
    pub fn new(lambda: f32) -> Dataset {
        Dataset { lambda, training: Vec::new(), validation: Vec::new(), held_out: Vec::new() }
    }

    pub fn add(&mut self, game: SelfPlayGame) {
        let samples = samples::of_game(&game, self.lambda);
        if game.number.is_multiple_of(VALIDATION_STRIDE) && self.held_out.len() < MOST_VALIDATION_GAMES {
            self.validation.extend(samples);
            self.held_out.push(game);
        } else {
            self.training.extend(samples);
        }
    }

    /// The numbers of positions for training and for validation.
    pub fn sizes(&self) -> (usize, usize) {
        (self.training.len(), self.validation.len())
    }
}

pub(crate) struct Trainer {
    data: Dataset,
    recipe: Recipe,
    rng: ChaCha8Rng,
    optimiser: Optimiser,
    /// One of each for each thread.
    passes: Vec<Pass>,
    gradients: Vec<Pages<Floats>>,
    steps_done: usize,
}

impl Trainer {
    pub fn new(data: Dataset, recipe: Recipe, start: Option<&Weights>) -> io::Result<Trainer> {
        let mut rng = ChaCha8Rng::seed_from_u64(recipe.seed);
        let threads = rayon::current_num_threads();
        Ok(Trainer {
            optimiser: Optimiser::new(start, &mut rng)?,
            passes: (0..threads).map(|_| Pass::new()).collect(),
            gradients: (0..threads).map(|_| Pages::zeroed(ROW_COUNT)).collect::<io::Result<_>>()?,
            steps_done: 0,
            data,
            recipe,
            rng,
        })
    }

    /// Learns from every position once, each through a random symmetry, and tells `on_batch` each batch's size.
    pub fn run_epoch(&mut self, on_batch: impl Fn(usize)) -> Loss {
        let recipe = self.recipe;
        let total_steps = self.data.training.len().div_ceil(recipe.batch) * recipe.epochs as usize;
        self.data.training.shuffle(&mut self.rng);
        let mut loss = Loss::default();
        for batch in self.data.training.chunks(recipe.batch) {
            let first_symmetry = self.rng.random_range(0..Symmetry::COUNT);
            let shares = batch.par_chunks(batch.len().div_ceil(self.passes.len()));
            let losses =
                (shares, &mut self.passes, &mut self.gradients).into_par_iter().map(|(share, pass, gradient)| {
                    run(
                        pass,
                        &self.optimiser.model,
                        share,
                        first_symmetry,
                        Some(Learning { policy_weight: recipe.policy_weight, gradient }),
                    )
                });
            loss = loss + losses.reduce(Loss::default, |left, right| left + right);

            self.steps_done += 1;
            let cosine = (1.0 + (PI * self.steps_done as f32 / total_steps as f32).cos()) / 2.0;
            let warmth = (self.steps_done as f32 / WARM_UP_STEPS).min(1.0);
            let rate = recipe.rate * warmth * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * cosine);
            self.optimiser.step(&mut self.gradients, Step { rate, weight_decay: recipe.weight_decay });
            on_batch(batch.len());
        }
        loss
    }

    pub fn validation_loss(&mut self) -> Loss {
        let shares = self.data.validation.par_chunks(self.data.validation.len().div_ceil(self.passes.len()).max(1));
        let losses = shares.zip(&mut self.passes).map(|(share, pass)| run(pass, &self.optimiser.model, share, 0, None));
        losses.reduce(Loss::default, |left, right| left + right)
    }

    /// The quantised network, calibrated on the games that were held out.
    pub fn finish(&self) -> Result<Weights, NetworkError> {
        let mut weights = self.optimiser.quantise(Calibration::PLAIN);
        weights.calibration = calibrate::fit(&Evaluator::from_weights(&weights)?, &self.data.held_out);
        Ok(weights)
    }
}

/// The loss on some samples, which take the symmetries in turn.
fn run(
    pass: &mut Pass,
    model: &[Floats],
    samples: &[Sample],
    first_symmetry: usize,
    mut learning: Option<Learning>,
) -> Loss {
    let example = |(sample, nth): (&Sample, usize)| {
        sample.seen_through(Symmetry::nth(nth), (nth / Symmetry::COUNT).is_multiple_of(POLICY_STRIDE))
    };
    samples.chunks(CHUNK).fold(Loss::default(), |loss, chunk| {
        let examples: Vec<_> = chunk.iter().zip(first_symmetry..).map(example).collect();
        loss + pass.run(model, &examples, learning.as_mut())
    })
}
