use std::time::{Duration, Instant};

use anyhow::Result;

use crate::{
    analysis::{
        batch::{self, Item, RowOptions},
        pipeline::map_in_order,
    },
    cli::{
        files::{FileKind, Input, InputFlags, OutputFlag, ReadProgress, in_words_of_flags},
        shared::{EngineOptions, Jobs, SearchLimits},
    },
    notation::files::ReadError,
    search::Limits,
    shard::Shard,
};

const DEFAULT_NODES: u64 = 100_000;
/// The output is flushed after a search that took this long. Quicker results are buffered.
const FLUSH_AFTER: Duration = Duration::from_millis(1);

/// Searches every position in a file, and writes one JSON line for each, in order.
///
/// Each search starts clean, so --jobs never changes a result by depth or nodes. The default limit is 100,000 nodes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito analyze positions.fen --nodes 10000 --multipv 3 > labels.jsonl")]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    limits: SearchLimits,
    /// Give the best K lines too
    #[arg(long, value_name = "K")]
    multipv: Option<usize>,
    /// Score every legal move too, in the same search and within the same limits
    #[arg(long)]
    every_move: bool,
    /// Of a game, take only the last position
    #[arg(long)]
    last: bool,
    /// Take only every Nth position, from the Ith
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
    #[command(flatten)]
    output: OutputFlag,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let limits = self.limits.or(Limits::nodes(DEFAULT_NODES));
        let mut engines = self.options.engines(self.jobs.count)?;
        if let Some(count) = self.multipv {
            engines[0].set_multi_pv(count)?;
        }
        let lines = Some(engines[0].multi_pv()).filter(|&count| count > 1 || self.multipv.is_some());
        let options = RowOptions { lines, every_move: self.every_move };
        engines.iter_mut().try_for_each(|engine| engine.set_multi_pv(options.line_count()))?;
        let (mut input, mut output) = (self.input.open()?, self.output.open(FileKind::Other, &self.input.paths())?);
        let mut progress = ReadProgress::new(&mut input, "positions");
        progress.errors_are_output = true;
        // Every shard must learn that the input was not read to its end.
        let is_stop = |item: &Result<Item, ReadError>| item.as_ref().is_err_and(ReadError::stops_reading);
        let items = (0..).zip(items(input, self.last)).filter(|(nth, item)| self.shard.includes(*nth) || is_stop(item));
        map_in_order(
            &self.jobs.pool()?,
            &mut engines,
            items,
            |engine, (nth, item)| {
                let started = Instant::now();
                let line = item.map(|item| batch::analyse(engine, &item, &limits, options));
                (line, self.shard.includes(nth), started.elapsed() >= FLUSH_AFTER)
            },
            |(line, is_own, flush)| {
                let error = line.as_ref().err().filter(|_| is_own);
                let error_line = error.map(|error| batch::error_line(error.line, &error.reason(in_words_of_flags)));
                output.write(&progress.count(line).or(error_line).unwrap_or_default())?;
                if flush { output.flush() } else { Ok(()) }
            },
        )?;
        progress.finish(output)
    }
}

/// Each position to search, with an error in the place of a record that could not be read.
fn items(input: Input, only_last: bool) -> impl Iterator<Item = Result<Item, ReadError>> + Send {
    input.flat_map(move |record| {
        let items = record.as_ref().ok().map(|record| batch::items(record, only_last));
        items.into_iter().flatten().map(Ok).chain(record.err().map(Err))
    })
}
