//! The training loop, on rayon's current pool.

use std::{f32::consts::PI, io, path::Path};

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    calibrate, checkpoint,
    game::SelfPlayGame,
    model::{Backprop, Example, Floats, Pass},
    optimiser::{Hyperparameters, Optimiser},
    samples::Sample,
};
pub(crate) use super::{
    model::Loss,
    samples::{Anchor, Targets},
};
use crate::eval::{
    Calibration, Evaluator, NetworkError, expected_points,
    file::NetworkFile,
    network::{
        self,
        shape::{FULL_WIDTH, Shape},
        weights::Weights,
    },
};

/// A game is held out if its number is a multiple of this. Positions of one game are too alike to be split between the two sets.
const VALIDATION_STRIDE: u64 = 50;
const MOST_VALIDATION_GAMES: usize = 3000;
/// Adam's variances start at zero, and need some steps to mean anything.
const WARM_UP_STEPS: f32 = 100.0;
/// The policy costs as much to train as all the rest, so it learns from only every third position.
const POLICY_STRIDE: usize = 3;
const FINAL_RATE_SHARE: f32 = 0.01;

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

/// The games to learn from, and those held out to judge by.
pub(crate) struct Dataset {
    targets: Targets,
    holds_out_all: bool,
    training: Vec<Sample>,
    validation: Vec<Sample>,
    held_out: Vec<SelfPlayGame>,
    checksum: crc32fast::Hasher,
}

impl Dataset {
    pub fn new(targets: Targets) -> Dataset {
        Dataset {
            targets,
            holds_out_all: false,
            training: Vec::new(),
            validation: Vec::new(),
            held_out: Vec::new(),
            checksum: Default::default(),
        }
    }

    /// Holds out every game, for a run that only calibrates.
    pub fn holding_out_all(self) -> Dataset {
        Dataset { holds_out_all: true, ..self }
    }

    pub fn add(&mut self, game: SelfPlayGame) {
        // A record ends with its own CRC, and the CRC of such bytes is a constant, so only that end is hashed.
        self.checksum.update(game.encode().last_chunk::<4>().unwrap_or(&[0; 4]));
        let samples = self.targets.samples(&game);
        let is_due = game.number.is_multiple_of(VALIDATION_STRIDE) && self.held_out.len() < MOST_VALIDATION_GAMES;
        if is_due || self.holds_out_all {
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
    /// A network to start from whose weights do not fit the model. The first epoch learns its values instead.
    teacher: Option<Evaluator>,
    /// Each thread has a pass and a gradient.
    passes: Vec<Pass>,
    gradients: Vec<Vec<Floats>>,
    /// A checksum of the data and the flags, which tells this run's checkpoint from another's.
    run: u32,
    pub epochs_done: u32,
}

impl Trainer {
    /// Starts from the network file with these bytes, or else from random weights.
    pub fn new(data: Dataset, recipe: Recipe, start: Option<&[u8]>) -> Result<Trainer, NetworkError> {
        let file = start.map(NetworkFile::new).transpose()?;
        let weights = file
            .as_ref()
            .filter(|file| file.version() == network::weights::VERSION)
            .map(Weights::decode)
            .transpose()?;
        let mut rng = ChaCha8Rng::seed_from_u64(recipe.seed);
        let (optimiser, teacher) =
            match weights.filter(|weights| recipe.width.is_none_or(|width| width == weights.shape.width)) {
                Some(weights) => (Optimiser::continuing(&weights), None),
                None => (
                    Optimiser::random(Shape::new(recipe.width.unwrap_or(FULL_WIDTH)), &mut rng),
                    start.map(Evaluator::from_bytes).transpose()?,
                ),
            };
        let mut run = data.checksum.clone();
        run.update(format!("{recipe:?} {} {:?}", data.targets.lambda, file.map(|file| file.checksum())).as_bytes());
        if let Some(Anchor { evaluator, share }) = &data.targets.anchor {
            run.update(format!("{} {share}", evaluator.fingerprint()).as_bytes());
        }
        let threads = 0..rayon::current_num_threads();
        Ok(Trainer {
            passes: threads.clone().map(|_| Pass::new(&optimiser.shape)).collect(),
            gradients: threads.map(|_| optimiser.new_gradient()).collect(),
            run: run.finalize(),
            epochs_done: 0,
            data,
            recipe,
            rng,
            optimiser,
            teacher,
        })
    }

    pub fn save_checkpoint(&self, path: &Path) -> io::Result<()> {
        checkpoint::save(path, self.run, self.epochs_done, &self.optimiser.parameters)
    }

    /// Goes on from the checkpoint, if there is one, exactly as the run that saved it would have.
    pub fn resume(&mut self, path: &Path) -> io::Result<()> {
        self.epochs_done = checkpoint::load(path, self.run, &mut self.optimiser.parameters)?;
        self.optimiser.fold();
        (0..self.epochs_done).for_each(|_| self.data.training.shuffle(&mut self.rng));
        Ok(())
    }

    /// Learns from every position once, and tells `on_batch` each batch's size.
    pub fn run_epoch(&mut self, on_batch: impl Fn(usize)) -> Loss {
        let (recipe, teacher) = (self.recipe, self.teacher.as_ref().filter(|_| self.epochs_done == 0));
        let steps = self.data.training.len().div_ceil(recipe.batch);
        self.data.training.shuffle(&mut self.rng);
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
            let warmth = (step as f32 / WARM_UP_STEPS).min(1.0);
            let rate = recipe.rate * warmth * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * cosine);
            self.optimiser.step(&mut self.gradients, Hyperparameters { rate, weight_decay: recipe.weight_decay });
            on_batch(batch.len());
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

    /// The quantised network, calibrated on the games that were held out.
    pub fn finish(&self) -> Result<Weights, NetworkError> {
        let mut weights = self.optimiser.quantise(Calibration::PLAIN);
        weights.calibration = calibrate::fit(&Evaluator::from_bytes(&weights.encode())?, &self.data.held_out);
        Ok(weights)
    }
}

fn examples(samples: &[Sample], teacher: Option<&Evaluator>) -> Vec<Example> {
    let examples = samples.iter().enumerate().map(|(nth, sample)| sample.example(nth.is_multiple_of(POLICY_STRIDE)));
    let target =
        |example: &Example| teacher.map_or(example.target, |teacher| expected_points(teacher.value(&example.board)));
    examples.map(|example| Example { target: target(&example), ..example }).collect()
}
