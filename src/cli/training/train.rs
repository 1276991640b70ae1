use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::flags::fraction;
use crate::cli::{
    files,
    shared::{Jobs, progress_bar},
};
use crate::{
    eval::{
        BUILT_IN_NETWORK, Evaluator, NetworkError, file,
        network::{shape::WIDTHS, weights::Weights},
    },
    platform::atomic_file::{self, AtomicFile},
    training::{
        reader::{DataError, GameReader},
        trainer::{Anchor, Dataset, Loss, Recipe, Targets, Trainer},
    },
};

fn width_parser() -> impl TypedValueParser<Value = usize> {
    PossibleValuesParser::new(WIDTHS.map(|width| width.to_string())).try_map(|width| width.parse::<usize>())
}

/// Trains a network on the games of `sumito datagen`.
///
/// The same data, flags and number of jobs give the same network. After each epoch it saves OUT.checkpoint, so it is safe
/// to kill: run the same command again to continue.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito train data/*.games --from built-in --out new.nnue")]
pub(crate) struct Arguments {
    /// Files of self-play games; - is stdin
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// The network file to write, for the EvalFile option
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this network file, or from `built-in`, and not from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The value network's channels [default: those of --from, or else 32]
    #[arg(long, value_name = "N", value_parser = width_parser())]
    width: Option<usize>,
    /// Passes over the data; 0 only fits the scale of scores and `wdl` to all of its games
    #[arg(long, value_name = "N", default_value_t = 5)]
    epochs: u32,
    /// Positions for each step
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// The first learning rate, which falls along a cosine
    #[arg(long, value_name = "R", default_value_t = 0.004, value_parser = fraction::<f32>)]
    rate: f32,
    /// How strongly weights are drawn towards zero
    #[arg(long, value_name = "D", default_value_t = 0.05, value_parser = fraction::<f32>)]
    weight_decay: f32,
    /// How much of a position's target comes from the next position's, and not from its own search
    #[arg(long, value_name = "L", default_value_t = 0.985, value_parser = fraction::<f32>)]
    lambda: f32,
    /// Another network file, or `built-in`, which judges the end of each drawn game and has a share of each target
    #[arg(long, value_name = "FILE")]
    anchor: Option<PathBuf>,
    /// That network's share
    #[arg(long, value_name = "S", default_value_t = 0.25, value_parser = fraction::<f32>, requires = "anchor")]
    anchor_share: f32,
    /// What the policy's gradient is multiplied by; 0 leaves the policy as it is
    #[arg(long, value_name = "W", default_value_t = 0.03, value_parser = fraction::<f32>)]
    policy_weight: f32,
    /// Decides the first weights and the order of the positions
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        atomic_file::remove_drafts_on_signals();
        let cannot_write = || files::cannot_write(&self.out);
        // Better to learn now than after the training that the output has nowhere to go.
        AtomicFile::create(&self.out).with_context(cannot_write)?;
        let start = self.from.as_deref().map(starting_network).transpose()?;
        let anchor = self.anchor.as_deref().map(|path| anchor(path, self.anchor_share)).transpose()?;
        let mut data = Dataset::new(Targets { lambda: self.lambda, anchor });
        if self.epochs == 0 {
            data = data.holding_out_all();
        }
        for path in &self.data {
            read_games(path, &mut data).with_context(|| format!("cannot read {}", path.display()))?;
        }
        let (training, validation) = data.sizes();
        ensure!(if self.epochs == 0 { validation } else { training } > 0, "the data has no positions to train on");
        tell(format_args!("{training} positions for training, {validation} for validation"));

        let Arguments { width, epochs, batch, rate, weight_decay, policy_weight, seed, .. } = self;
        let recipe = Recipe { width, epochs, batch: batch as usize, rate, weight_decay, policy_weight, seed };
        let mut checkpoint = self.out.clone();
        checkpoint.as_mut_os_string().push(".checkpoint");
        let bar = progress_bar(Some(training as u64 * u64::from(epochs)), "positions");
        let weights = self.jobs.pool()?.install(|| -> Result<Weights> {
            let mut trainer = Trainer::new(data, recipe, start.as_deref())?;
            trainer.resume(&checkpoint).with_context(|| format!("cannot continue from {}", checkpoint.display()))?;
            bar.inc(training as u64 * u64::from(trainer.epochs_done));
            for epoch in trainer.epochs_done + 1..=epochs {
                let training = describe(trainer.run_epoch(|positions| bar.inc(positions as u64)));
                let validation = describe(trainer.validation_loss());
                trainer.save_checkpoint(&checkpoint).with_context(|| files::cannot_write(&checkpoint))?;
                bar.suspend(|| tell(format_args!("epoch {epoch}: training {training}; validation {validation}")));
            }
            Ok(trainer.finish()?)
        })?;
        bar.finish_and_clear();
        atomic_file::write(&self.out, &weights.encode()).with_context(cannot_write)?;
        // With no epochs there is none.
        let _ = std::fs::remove_file(&checkpoint);
        log::info!("{:?}", weights.calibration);
        tell(format_args!("wrote {}", self.out.display()));
        Ok(())
    }
}

/// The network is the result, so training goes on if nobody reads these lines.
fn tell(line: std::fmt::Arguments) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn network_bytes(path: &Path) -> Result<Vec<u8>, NetworkError> {
    if path == Path::new("built-in") { Ok(BUILT_IN_NETWORK.to_vec()) } else { file::read(path) }
}

fn starting_network(path: &Path) -> Result<Vec<u8>> {
    let checked = network_bytes(path).and_then(|bytes| Evaluator::from_bytes(&bytes).map(|_| bytes));
    checked.with_context(|| format!("cannot start from {}", path.display()))
}

fn anchor(path: &Path, share: f32) -> Result<Anchor> {
    let evaluator = network_bytes(path).and_then(|bytes| Evaluator::from_bytes(&bytes));
    Ok(Anchor { evaluator: evaluator.with_context(|| format!("cannot anchor to {}", path.display()))?, share })
}

fn read_games(path: &Path, data: &mut Dataset) -> Result<(), DataError> {
    let mut reader = GameReader::new(files::open(path)?)?;
    for game in &mut reader {
        data.add(game?);
    }
    reader.warn_of_damage(path.display());
    Ok(())
}

fn describe(loss: Loss) -> String {
    match loss.samples as f64 {
        0.0 => "loss unknown".to_owned(),
        count => {
            format!("loss {:.5} value, {:.3} policy", loss.value / count, loss.policy / loss.policy_samples as f64)
        }
    }
}
