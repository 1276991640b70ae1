use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

use crate::{
    cli::{
        files::cannot_write,
        shared::{EngineOptions, Jobs, progress_bar},
    },
    training::{tuner::Tuning, writer::GameWriter},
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
        let writer = GameWriter::open(&self.out, self.seed).with_context(|| cannot_write(&self.out))?;
        ensure!(writer.positions == 0, "{} has games already: name a new file", self.out.display());
        let (&Arguments { pairs, nodes, rate, seed, .. }, pool) = (&self, self.jobs.pool()?);
        let bar = progress_bar(Some(pairs), "pairs");
        let tuned = Tuning { settings, pairs, nodes, rate, seed }.run(&pool, writer, || bar.inc(1));
        bar.finish_and_clear();
        for (name, value, _) in tuned.with_context(|| cannot_write(&self.out))?.entries() {
            writeln!(io::stdout(), "{name}={value}")?;
        }
        Ok(())
    }
}
