use std::io::{self, Write};

use anyhow::Result;

use super::shared::{position, spinner, thread_count};
use crate::{
    notation::Notation,
    platform::core_count,
    protocol::{MAX_PERFT_DEPTH, jobs::Perft},
    rules::Position,
};

/// Counts the move paths of a given length.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito perft 5 --position belgian-daisy")]
pub(super) struct Arguments {
    /// The paths' length in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    /// A layout's name or a FEN; - reads it from stdin
    #[arg(long, value_name = "POS", default_value = "standard", value_parser = position)]
    position: Position,
    /// Threads to count on
    #[arg(long, value_name = "N", default_value_t = core_count(), value_parser = thread_count)]
    threads: usize,
    /// Give each first move's count too
    #[arg(long)]
    divide: bool,
    /// How those moves are written: abapro, nacre or playstrategy
    #[arg(long, value_name = "N", default_value = "abapro")]
    notation: Notation,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let perft = Perft { depth: self.depth, threads: self.threads, divide: self.divide.then_some(self.notation) };
        let spinner = spinner("counting");
        let lines = perft.run(&self.position, &|| false)?;
        spinner.finish_and_clear();
        Ok(writeln!(io::stdout(), "{lines}")?)
    }
}
