use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;

use crate::cli::{
    files::{InputFlags, OutputFlag, RecordCount},
    shared::{EngineOptions, Jobs, SearchLimits, progress_bar},
};
use crate::{
    analysis::{
        batch::{self, Item},
        pipeline::map_in_order,
    },
    engine::Shard,
    notation::files::{ReadError, Reader},
    search::Limits,
};

const DEFAULT_NODES: u64 = 100_000;
/// Lines that come faster than this are written in blocks.
const WORTH_A_FLUSH: Duration = Duration::from_millis(1);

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
    multipv: Option<u32>,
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
            engines.iter_mut().try_for_each(|engine| engine.set_option("MultiPV", &count.to_string()))?;
        }
        let with_lines = self.multipv.is_some() || engines[0].multi_pv() > 1;
        let (input, mut output) = (self.input.open()?, self.output.open()?);
        let (mut records, bar) = (RecordCount::new(&input), progress_bar(None, "positions"));
        records.errors_are_output = true;
        let mut numbers = 0..;
        let items =
            items(input.reader, self.last).filter(|_| numbers.next().is_some_and(|nth| self.shard.includes(nth)));
        map_in_order(
            &self.jobs.pool()?,
            &mut engines,
            items,
            |engine, (item, more_is_ready)| {
                let started = Instant::now();
                let line = item.map(|item| batch::analyse(engine, &item, &limits, with_lines));
                (line, !more_is_ready || self.shard != Shard::WHOLE || started.elapsed() >= WORTH_A_FLUSH)
            },
            |(line, flush)| {
                let error_line = line.as_ref().err().map(batch::error_line);
                output.write(&records.count(line, &bar).or(error_line).unwrap_or_default())?;
                if flush { output.flush() } else { Ok(()) }
            },
        )?;
        bar.finish_and_clear();
        records.finish(output)
    }
}

/// Each position or error, and whether more can be read without waiting.
fn items(mut reader: Reader<'_>, only_last: bool) -> impl Iterator<Item = (Result<Item, ReadError>, bool)> + Send {
    std::iter::from_fn(move || Some((reader.next()?.map(Arc::new), reader.is_ready()))).flat_map(
        move |(record, is_ready)| {
            let plies = record.as_ref().map_or(0, |record| record.game.moves().len());
            (if only_last { plies } else { 0 }..=plies)
                .map(move |ply| (record.clone().map(|record| Item { record, ply }), is_ready))
        },
    )
}
