//! The training loop, on rayon's current pool.

use std::{f32::consts::PI, io, path::Path};

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    calibrate,
    checkpoint::{self, RunId},
    model::{Backprop, Example, Floats, Pass},
    optimiser::{Hyperparameters, MovingAverage, Optimiser},
    samples::Sample,
};
pub(crate) use super::{
    dataset::Dataset,
    model::Loss,
    samples::{Anchor, Targets},
};
use crate::eval::{
    BUILT_IN_NETWORK, Calibration, Evaluator, NetworkError, expected_points,
    file::NetworkFile,
    network::{
        shape::{FULL_WIDTH, Shape},
        weights::Weights,
    },
};

/// Adam's variances start at zero, and need some steps to mean anything.
pub(crate) const WARM_UP_STEPS: usize = 100;
/// The heads' deltas may have far to go where the shared weights have not, so they learn at this multiple of the rate,
const DELTA_RATE_FACTOR: f32 = 10.0;
/// up to this rate.
const HIGHEST_DELTA_RATE: f32 = 0.004;
/// The rate need not fall to nothing, since the result is a moving average of the weights,
const FINAL_RATE_SHARE: f32 = 0.3;
/// whose time constant is this share of the last epoch.
const AVERAGED_SHARE: f32 = 0.25;
/// The checksum of the network that `built-in` named in the runs that left checkpoints of version 1.
const BUILT_IN_OF_CHECKPOINT_1: u32 = 0xcba8_aae6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    /// The value layer's channels; by default those of the network to start from, or else the most.
    pub width: Option<usize>,
    pub epochs: u32,
    pub batch: usize,
    pub rate: f32,
    pub weight_decay: f32,
    pub policy_weight: f32,
    pub seed: u64,
}

/// The network that a run starts from.
pub(crate) struct Parent {
    pub evaluator: Evaluator,
    /// `None` if its weights do not fit the model. The run then starts from random ones, and its first epoch learns the
    /// parent's values.
    pub weights: Option<Weights>,
}

impl Parent {
    /// Takes the bytes of a network file, and the width that the run asks for, if any.
    pub fn new(bytes: &[u8], width: Option<usize>) -> Result<Parent, NetworkError> {
        let (evaluator, file) = (Evaluator::from_bytes(bytes)?, NetworkFile::new(bytes)?);
        let weights = (file.version() > 1).then(|| Weights::decode(&file)).transpose()?;
        Ok(Parent {
            evaluator,
            weights: weights.filter(|weights| width.is_none_or(|width| width == weights.shape.width)),
        })
    }
}

pub(crate) struct Trainer {
    data: Dataset,
    recipe: Recipe,
    rng: ChaCha8Rng,
    optimiser: Optimiser,
    parent: Option<Parent>,
    /// Each thread has a pass and a gradient.
    passes: Vec<Pass>,
    gradients: Vec<Vec<Floats>>,
    run: RunId,
    pub epochs_done: u32,
}

impl Trainer {
    pub fn new(data: Dataset, recipe: Recipe, parent: Option<Parent>) -> Result<Trainer, NetworkError> {
        let mut rng = ChaCha8Rng::seed_from_u64(recipe.seed);
        let optimiser = match parent.as_ref().and_then(|parent| parent.weights.as_ref()) {
            Some(weights) => Optimiser::continuing(weights),
            None => Optimiser::random(Shape::new(recipe.width.unwrap_or(FULL_WIDTH)), &mut rng),
        };
        let built_in = NetworkFile::new(BUILT_IN_NETWORK)?.checksum();
        let start = parent.as_ref().and_then(|parent| parent.evaluator.checksum());
        let run = RunId {
            current: run_checksum(&data, &recipe, start, |checksum| checksum),
            in_version_1: run_checksum(&data, &recipe, start, |checksum| {
                if checksum == built_in { BUILT_IN_OF_CHECKPOINT_1 } else { checksum }
            }),
        };
        let threads = 0..rayon::current_num_threads();
        Ok(Trainer {
            passes: threads.clone().map(|_| Pass::new(&optimiser.shape)).collect(),
            gradients: threads.map(|_| optimiser.new_gradient()).collect(),
            run,
            epochs_done: 0,
            data,
            recipe,
            rng,
            optimiser,
            parent,
        })
    }

    pub fn save_checkpoint(&self, path: &Path) -> io::Result<()> {
        checkpoint::save(path, self.run, self.epochs_done, &self.optimiser.parameters)
    }

    /// Goes on from the checkpoint, if there is one, exactly as the run that saved it would have.
    pub fn resume(&mut self, path: &Path) -> io::Result<()> {
        self.epochs_done = checkpoint::load(path, self.run, &mut self.optimiser)?;
        (0..self.epochs_done).for_each(|_| self.data.training.shuffle(&mut self.rng));
        Ok(())
    }

    /// Learns from every position once, and tells `on_batch` each batch's size.
    pub fn run_epoch(&mut self, on_batch: impl Fn(usize)) -> Loss {
        let teacher = self.parent.as_ref().filter(|parent| parent.weights.is_none() && self.epochs_done == 0);
        let (recipe, teacher) = (self.recipe, teacher.map(|parent| &parent.evaluator));
        let steps = self.data.training.len().div_ceil(recipe.batch);
        self.data.training.shuffle(&mut self.rng);
        let is_last = self.epochs_done + 1 == recipe.epochs;
        let mut average = is_last.then(|| MovingAverage::new(&self.optimiser, AVERAGED_SHARE * steps as f32));
        let mut loss = Loss::default();
        for (batch, step) in self.data.training.chunks(recipe.batch).zip(steps * self.epochs_done as usize + 1..) {
            let shares = batch.par_chunks(batch.len().div_ceil(self.passes.len()));
            let losses =
                (shares, &mut self.passes, &mut self.gradients).into_par_iter().map(|(share, pass, gradient)| {
                    let backprop = Backprop { policy_weight: recipe.policy_weight, gradient };
                    pass.run(&self.optimiser.model, &examples(share, teacher), Some(backprop))
                });
            loss = loss + losses.reduce(Loss::default, |left, right| left + right);

            let cosine = (1.0 + (PI * step as f32 / (steps * recipe.epochs as usize) as f32).cos()) / 2.0;
            let warmth = (step as f32 / WARM_UP_STEPS as f32).min(1.0);
            let schedule = warmth * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * cosine);
            let hyperparameters = Hyperparameters {
                rate: schedule * recipe.rate,
                delta_rate: schedule * (DELTA_RATE_FACTOR * recipe.rate).min(HIGHEST_DELTA_RATE),
                weight_decay: recipe.weight_decay,
            };
            self.optimiser.step(&mut self.gradients, hyperparameters);
            if let Some(average) = &mut average {
                average.follow(&self.optimiser);
            }
            on_batch(batch.len());
        }
        if let Some(average) = average {
            average.replace_weights(&mut self.optimiser);
        }
        self.epochs_done += 1;
        loss
    }

    pub fn validation_loss(&mut self) -> Loss {
        let shares = self.data.validation.par_chunks(self.data.validation.len().div_ceil(self.passes.len()).max(1));
        let losses = shares
            .zip(&mut self.passes)
            .map(|(share, pass)| pass.run(&self.optimiser.model, &examples(share, None), None));
        losses.reduce(Loss::default, |left, right| left + right)
    }

    /// The quantised network. One that went on from its parent's weights keeps the parent's calibration, which was fitted
    /// to deeper searches than self-play's. Any other is calibrated on the games that were held out.
    pub fn finish(&self) -> Result<Weights, NetworkError> {
        let mut weights = self.optimiser.quantise(Calibration::PLAIN);
        weights.calibration = match &self.parent {
            Some(Parent { weights: Some(parent), .. }) if self.recipe.epochs > 0 => parent.calibration,
            _ => calibrate::fit(&Evaluator::from_bytes(&weights.encode())?, &self.data.held_out),
        };
        Ok(weights)
    }
}

/// A checksum of a run's data and flags. `identify` gives the number that stands for a network with a given checksum.
fn run_checksum(data: &Dataset, recipe: &Recipe, start: Option<u32>, identify: impl Fn(u32) -> u32) -> u32 {
    let mut run = data.checksum.clone();
    run.update(format!("{recipe:?} {} {:?}", data.targets.lambda, start.map(&identify)).as_bytes());
    if let Some(Anchor { evaluator, share }) = &data.targets.anchor {
        run.update(format!("{:08x} {share}", evaluator.checksum().map_or(0, &identify)).as_bytes());
    }
    run.finalize()
}

fn examples(samples: &[Sample], teacher: Option<&Evaluator>) -> Vec<Example> {
    let examples = samples.iter().map(Sample::example);
    let target = |example: &Example| {
        teacher.map_or(example.target, |teacher| expected_points(teacher.value(&example.board, example.horizon)))
    };
    examples.map(|example| Example { target: target(&example), ..example }).collect()
}
