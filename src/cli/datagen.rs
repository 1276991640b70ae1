use std::{
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Context, Result};

use super::shared::{EngineOptions, all_cores, progress_bar, thread_count, thread_pool};
use crate::{
    search::Searcher,
    shard::Shard,
    training::{data::DataWriter, selfplay},
};

/// Plays the engine against itself, and stores the games for `sumito train`.
///
/// It is safe to kill. Run the same command again to continue, or raise --games for more.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito datagen --out data/first.games --games 5000 --seed 1")]
pub(super) struct Arguments {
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
    /// Games to play at once
    #[arg(long, visible_alias = "threads", value_name = "J", default_value_t = all_cores(), value_parser = thread_count)]
    jobs: usize,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let settings = self.options.engine()?.options.search;
        let cannot_write = || format!("cannot write to {}", self.out.display());
        let mut writer = DataWriter::open(&self.out, self.seed).with_context(cannot_write)?;
        let earlier_games = std::mem::take(&mut writer.earlier_games);
        let writer = Mutex::new(writer);
        let bar = progress_bar(Some(self.games), "games");
        let next_number = AtomicU64::new(0);

        let results = thread_pool(self.jobs)?.broadcast(|_| -> Result<()> {
            let mut searcher = Searcher::new(selfplay::HASH_MEBIBYTES)?;
            loop {
                let number = next_number.fetch_add(1, Ordering::Relaxed);
                if number >= self.games {
                    return Ok(());
                }
                if self.shard.includes(number) && !earlier_games.contains(&number) {
                    let game = selfplay::play(&mut searcher, &settings, self.nodes, self.seed, number);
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
