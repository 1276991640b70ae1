use std::{
    io::{self, Write},
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::cli::{
    files::cannot_write,
    shared::{EngineOptions, Jobs, progress_bar},
};
use crate::{
    search::{Limits, Settings},
    training::{data::DataWriter, selfplay::SelfPlay, tuner::Tuner},
};

/// Tunes the search's numbers by SPSA, and prints them. The games serve for `sumito train` too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito tune --pairs 5000 --nodes 5000 --out data/tuning.games")]
pub(crate) struct Arguments {
    /// A new file for the games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Pairs of games
    #[arg(long, value_name = "N", default_value_t = 2000)]
    pairs: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 4000)]
    nodes: u64,
    /// How far one won game moves a number, in its steps; it falls to a third
    #[arg(long, value_name = "R", default_value_t = 0.02)]
    rate: f64,
    /// Decides every random choice
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let settings = self.options.engine()?.search_settings();
        let writer = DataWriter::open(&self.out, self.seed).with_context(|| cannot_write(&self.out))?;
        ensure!(writer.positions == 0, "{} has games already: name a new file", self.out.display());
        let shared = Mutex::new((Tuner::new(settings.params), ChaCha8Rng::seed_from_u64(self.seed), writer));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let (bar, next_pair) = (progress_bar(Some(self.pairs), "pairs"), AtomicU64::new(0));

        let results = self.jobs.pool()?.broadcast(|_| -> Result<()> {
            let mut self_play = SelfPlay::new(Limits::nodes(self.nodes), self.seed)?;
            while let Some(pair) = Some(next_pair.fetch_add(1, Ordering::Relaxed)).filter(|&pair| pair < self.pairs) {
                let (trial, sides) = {
                    let (tuner, rng, _) = &mut *lock();
                    tuner.trial(rng)
                };
                let [first, second] = sides.map(|params| Settings { params, ..settings.clone() });
                let games = [self_play.duel([&first, &second], pair), self_play.duel([&second, &first], pair)];
                let lead = i32::from(games[0].half_points) - i32::from(games[1].half_points);
                let (tuner, _, writer) = &mut *lock();
                tuner.learn(&trial, lead, self.rate / (1.0 + 2.0 * pair as f64 / self.pairs as f64));
                games.iter().try_for_each(|game| writer.append(game)).with_context(|| cannot_write(&self.out))?;
                bar.inc(1);
            }
            Ok(())
        });
        bar.finish_and_clear();
        results.into_iter().collect::<Result<()>>()?;
        for (name, value, _) in lock().0.estimate().entries() {
            writeln!(io::stdout(), "{name}={value}")?;
        }
        Ok(())
    }
}
