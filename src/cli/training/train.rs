use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{
    data::{DataReader, games_file},
    flags::fraction,
};
use crate::{
    cli::{
        files::{FileKind, cannot_write, check_output},
        shared::{Jobs, progress_bar},
    },
    eval::{BUILT_IN_NETWORK, Evaluator, file, network::shape::WIDTHS},
    platform::atomic_file::{self, AtomicFile},
    search::Settings,
    training::{
        selfplay::label_limits,
        trainer::{Anchor, Dataset, Loss, Parent, Recipe, Targets, Trainer, WARM_UP_STEPS},
    },
};

/// The flags whose defaults depend on where the training starts.
struct Defaults {
    epochs: u32,
    rate: f32,
    lambda: f32,
}

const FROM_RANDOM_WEIGHTS: Defaults = Defaults { epochs: 5, rate: 0.004, lambda: 0.985 };
/// A trained network forgets what it knew at the rate that random weights need, and its searches judge a position better
/// than one game's result does.
const FROM_TRAINED_WEIGHTS: Defaults = Defaults { epochs: 1, rate: 0.0005, lambda: 0.85 };

fn width_parser() -> impl TypedValueParser<Value = usize> {
    PossibleValuesParser::new(WIDTHS.map(|width| width.to_string())).try_map(|width| width.parse::<usize>())
}

/// Trains a network on the games of `sumito datagen`, of matches, or of any file of games.
///
/// The same data, flags and number of jobs give the same network. After each epoch it saves OUT.checkpoint, so it is safe
/// to kill: run the same command again to continue.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito train data/*.games --from built-in --out new.nnue")]
pub(crate) struct Arguments {
    /// Files of self-play games, match folders, or files of games or positions; - is self-play games on stdin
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
    /// Passes over the data; 0 only fits the scale of scores and `wdl` to all of its games [default: 1 from a
    /// network's weights, and else 5]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// Positions for each step
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// The first learning rate, which falls along a cosine [default: 0.0005 from a network's weights, and else 0.004]
    #[arg(long, value_name = "R", value_parser = fraction::<f32>)]
    rate: Option<f32>,
    /// How strongly weights are drawn towards zero
    #[arg(long, value_name = "D", default_value_t = 0.05, value_parser = fraction::<f32>)]
    weight_decay: f32,
    /// How much of a position's target comes from the next position's, and not from its own search [default: 0.85
    /// from a network's weights, and else 0.985]
    #[arg(long, value_name = "L", value_parser = fraction::<f32>)]
    lambda: Option<f32>,
    /// A network file, or `built-in`, to keep a high --lambda from levelling all stand-offs. Where those are draws, it
    /// judges the end of each drawn game and has a share of each target
    #[arg(long, value_name = "FILE")]
    anchor: Option<PathBuf>,
    /// The anchor's share of each target
    #[arg(long, value_name = "S", default_value_t = 0.25, value_parser = fraction::<f32>)]
    anchor_share: f32,
    /// What the policy's gradient is multiplied by; 0 leaves the policy as it is
    #[arg(long, value_name = "W", default_value_t = 0.03, value_parser = fraction::<f32>)]
    policy_weight: f32,
    /// Search each position that is not from self-play for about N nodes, with the network of --from or the built-in one
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Decides the first weights and the order of the positions
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        atomic_file::remove_drafts_on_signals();
        let mut checkpoint = self.out.clone();
        checkpoint.as_mut_os_string().push(".checkpoint");
        let inputs: Vec<_> =
            self.data.iter().chain(&self.from).chain(&self.anchor).map(|path| games_file(path)).collect();
        check_output(&self.out, FileKind::Network, &inputs)?;
        // It is better to learn now than after the training that the output has nowhere to go.
        AtomicFile::create(&self.out).with_context(|| cannot_write(&self.out))?;

        let parent = self.from.as_deref().map(|path| self.parent(path)).transpose()?;
        let has_weights = parent.as_ref().is_some_and(|parent| parent.weights.is_some());
        let defaults = if has_weights { FROM_TRAINED_WEIGHTS } else { FROM_RANDOM_WEIGHTS };
        let (epochs, rate) = (self.epochs.unwrap_or(defaults.epochs), self.rate.unwrap_or(defaults.rate));
        let anchor = self.anchor.as_deref().map(|path| self.load_anchor(path)).transpose()?;
        let targets = Targets { lambda: self.lambda.unwrap_or(defaults.lambda), anchor };
        let Arguments { width, batch, weight_decay, policy_weight, seed, .. } = self;
        let recipe = Recipe { width, epochs, batch: batch as usize, rate, weight_decay, policy_weight, seed };

        let network = self.jobs.pool()?.install(|| -> Result<_> {
            let data = self.read_data(targets, parent.as_ref().map(|parent| &parent.evaluator), epochs)?;
            let (training, validation) = data.sizes();
            ensure!(if epochs == 0 { validation } else { training } > 0, "the data has no positions to train on");
            tell(format_args!("{training} positions for training, {validation} for validation"));
            let steps = training.div_ceil(recipe.batch) * epochs as usize;
            if (1..WARM_UP_STEPS).contains(&steps) {
                log::warn!(
                    "the rate warms up over {WARM_UP_STEPS} steps and this run has {steps}, so it will learn little: \
                     give more data, more --epochs or a smaller --batch"
                );
            }

            let mut trainer = Trainer::new(data, recipe, parent)?;
            trainer.resume(&checkpoint).with_context(|| format!("cannot continue from {}", checkpoint.display()))?;
            let bar = progress_bar(Some(training as u64 * u64::from(epochs)), "positions");
            bar.inc(training as u64 * u64::from(trainer.epochs_done));
            for epoch in trainer.epochs_done + 1..=epochs {
                let training = describe(trainer.run_epoch(|positions| bar.inc(positions as u64)));
                let validation = describe(trainer.validation_loss());
                trainer.save_checkpoint(&checkpoint).with_context(|| cannot_write(&checkpoint))?;
                bar.suspend(|| tell(format_args!("epoch {epoch}: training {training}; validation {validation}")));
            }
            Ok(trainer.finish()?)
        })?;
        atomic_file::write(&self.out, &network.encode()).with_context(|| cannot_write(&self.out))?;
        // A run of no epochs has written no checkpoint.
        let _ = std::fs::remove_file(&checkpoint);
        log::info!("{:?}", network.calibration);
        tell(format_args!("wrote {}", self.out.display()));
        Ok(())
    }

    fn parent(&self, path: &Path) -> Result<Parent> {
        let parent = network_bytes(path).and_then(|bytes| Parent::new(&bytes, self.width));
        parent.with_context(|| format!("cannot start from {}", path.display()))
    }

    fn load_anchor(&self, path: &Path) -> Result<Anchor> {
        let evaluator = network_bytes(path).and_then(|bytes| Evaluator::from_bytes(&bytes));
        let evaluator = evaluator.with_context(|| format!("cannot anchor to {}", path.display()))?;
        Ok(Anchor { evaluator, share: self.anchor_share })
    }

    fn read_data(&self, targets: Targets, parent: Option<&Evaluator>, epochs: u32) -> Result<Dataset> {
        let mut data = Dataset::new(targets, epochs == 0);
        let settings = Settings::new(parent.cloned().unwrap_or_else(Evaluator::built_in));
        let mut reader = DataReader {
            settings: Settings { dislikes_stand_offs: false, ..settings },
            limits: label_limits(self.nodes),
            needs_self_play: epochs == 0,
            games_labelled: 0,
        };
        self.data.iter().try_for_each(|path| reader.read(path, &mut data))?;
        Ok(data)
    }
}

/// Prints a line of progress. The network is the result, so training goes on if nobody reads these lines.
fn tell(line: std::fmt::Arguments) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn network_bytes(path: &Path) -> Result<Vec<u8>, file::NetworkError> {
    if path == Path::new("built-in") { Ok(BUILT_IN_NETWORK.to_vec()) } else { file::read(path) }
}

fn describe(loss: Loss) -> String {
    match loss.samples as f64 {
        0.0 => "loss unknown".to_owned(),
        count => {
            format!("loss {:.5} value, {:.3} policy", loss.value / count, loss.policy / loss.policy_samples as f64)
        }
    }
}
