use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};

use crate::{
    cli::{
        files::cannot_write,
        shared::{EngineOptions, Jobs, progress_bar},
    },
    protocol::reply::ENGINE_NAME,
    shard::Shard,
    training::{
        datagen::Datagen,
        writer::{GameWriter, Origin},
    },
};

/// Plays the engine against itself, and stores the games for `sumito train`.
///
/// It is safe to kill. Run the same command again to continue, or raise --games for more.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito datagen --out data/first.games --games 5000 --seed 1")]
pub(crate) struct Arguments {
    /// The file to write or continue
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games, over all shards
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// Start no further iteration of a move's search after so many nodes
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Decides every random choice; give each file of a data set its own
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play only every Nth game, from the Ith
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Arguments { nodes, seed, games, shard, .. } = self;
        let (settings, pool) = (self.options.engine()?.search_settings(), self.jobs.pool()?);
        let origin = Origin {
            engine: ENGINE_NAME.into(),
            network: settings.evaluator.fingerprint(),
            nodes,
            options: self.options.options,
        };
        let bar = progress_bar(Some(games), "games");
        let positions = GameWriter::open(&self.out, seed).and_then(|writer| {
            writer.record(origin)?;
            Datagen { settings, nodes, seed, games, shard }.run(&pool, writer, |positions| {
                bar.set_message(format!("{positions} positions"));
                bar.inc(1);
            })
        });
        bar.finish_and_clear();
        let positions = positions.with_context(|| cannot_write(&self.out))?;
        Ok(writeln!(io::stdout(), "{} holds {positions} positions", self.out.display())?)
    }
}
