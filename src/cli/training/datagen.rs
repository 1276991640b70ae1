use std::{
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Context, Result};

use crate::cli::shared::{EngineOptions, Jobs, progress_bar};
use crate::{
    engine::Shard,
    search::Limits,
    training::{data::DataWriter, selfplay::SelfPlay},
};

/// A search is cut off at so many times its nodes.
const NODE_OVERRUN: u64 = 3;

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
        let settings = self.options.engine()?.search_settings();
        let cannot_write = || crate::cli::files::cannot_write(&self.out);
        let mut writer = DataWriter::open(&self.out, self.seed).with_context(cannot_write)?;
        let earlier_games = std::mem::take(&mut writer.earlier_games);
        let writer = Mutex::new(writer);
        let bar = progress_bar(Some(self.games), "games");
        let next_number = AtomicU64::new(0);

        let results = self.jobs.pool()?.broadcast(|_| -> Result<()> {
            let limits =
                Limits { soft_nodes: Some(self.nodes), ..Limits::nodes(self.nodes.saturating_mul(NODE_OVERRUN)) };
            let mut self_play = SelfPlay::new(limits, self.seed)?;
            loop {
                let number = next_number.fetch_add(1, Ordering::Relaxed);
                if number >= self.games {
                    return Ok(());
                }
                if self.shard.includes(number) && !earlier_games.contains(&number) {
                    let game = self_play.play(&settings, number);
                    let mut writer = writer.lock().unwrap_or_else(PoisonError::into_inner);
                    writer.append(&game).with_context(cannot_write)?;
                    bar.set_message(format!("{} positions", writer.positions));
                }
                bar.inc(1);
            }
        });
        bar.finish_and_clear();
        results.into_iter().collect::<Result<()>>()?;
        let positions = writer.lock().unwrap_or_else(PoisonError::into_inner).positions;
        println!("{} holds {positions} positions", self.out.display());
        Ok(())
    }
}
