use std::{
    io, iter,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{
    journal::{Entry, Journal},
    notation::NotationFlag,
};
use crate::{
    analysis::{
        batch::{self, Item, RowOptions},
        pipeline::map_in_order,
        rows::{RowFormat, Table},
    },
    cli::{
        files::{CarriedColumns, FileKind, Input, InputFlags, OutputFlag, ReadProgress, in_words_of_flags},
        shared::{EngineOptions, Jobs, SearchLimits},
    },
    engine::Engine,
    notation::files::{ReadError, Record},
    search::{Limits, Stop},
    shard::Shard,
};

const DEFAULT_NODES: u64 = 100_000;
/// The output is flushed after a search that took this long. Quicker results are buffered.
const FLUSH_AFTER: Duration = Duration::from_millis(1);

/// Searches every position in a file, and writes a line of JSON or a row of CSV for each, in order.
///
/// Each search starts clean, so --jobs never changes a result by depth or nodes. The default limit is 100,000 nodes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito analyze positions.fen --nodes 10000 --multipv 3 > labels.jsonl\n  \
                        sumito analyze puzzles.csv --to csv --out labels.csv --resume")]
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
    /// The output's format
    #[arg(long, value_name = "FORMAT", ignore_case = true, default_value = "json")]
    to: Format,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
    #[command(flatten)]
    output: OutputFlag,
    /// Continue a run that was stopped, from the rows that it left in OUT.partial; with no such file, begin
    #[arg(long, requires = "out")]
    resume: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// One JSON object a line
    Json,
    /// A table that keeps the input table's own columns; with --multipv or --every-move, it has a row for each move
    Csv,
}

/// What has become of one position or bad record of the input.
enum Outcome {
    Searched {
        entry: Entry,
        took: Duration,
    },
    /// An earlier run has searched the position.
    Resumed(String),
    /// The journal has another position in the place of the one on this line.
    Changed(u64),
    JournalFailed(io::Error),
    /// The record's error, and its row unless it belongs to another shard.
    Bad(ReadError, Option<String>),
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        let limits = self.limits.or(Limits::nodes(DEFAULT_NODES));
        self.notation.add_to(&mut self.options);
        let mut engines = self.options.engines(self.jobs.count)?;
        if let Some(count) = self.multipv {
            engines[0].set_multi_pv(count)?;
        }
        let lines = Some(engines[0].multi_pv()).filter(|&count| count > 1 || self.multipv.is_some());
        let options = RowOptions { lines, every_move: self.every_move };

        let (pool, inputs) = (self.jobs.pool()?, self.input.paths());
        let (mut input, mut output) = (self.input.open()?, self.output.open(FileKind::Other, &inputs)?);
        let mut progress = ReadProgress::new(&mut input, "positions");
        progress.errors_are_output = true;
        // A table's columns are known once its first record has been read.
        let first = input.next();
        let carried = if self.to == Format::Csv { CarriedColumns::of(&input) } else { CarriedColumns::default() };
        let format = match self.to {
            Format::Json => RowFormat::Json,
            Format::Csv => RowFormat::Csv(Table::new(&engines[0], options, input.has_games(), &carried.titles())),
        };
        output.write(&format.header())?;

        let settings = self.settings(&engines[0], &limits, &format);
        let mut journal =
            self.output.path().map(|out| Journal::open(out, &inputs, settings, self.resume)).transpose()?;
        let mut earlier = journal.as_ref().map(Journal::earlier_entries).transpose()?.into_iter().flatten();
        // Every shard must learn that the input was not read to its end.
        let is_stop = |item: &ItemOrError| item.as_ref().is_err_and(|(error, _)| error.stops_reading());
        let items = (0..).zip(items(first, input, carried, self.last));
        let items = items.filter(|(nth, item)| self.shard.includes(*nth) || is_stop(item)).map(|(nth, item)| {
            let entry = item.is_ok().then(|| earlier.next()).flatten();
            (self.shard.includes(nth), item, entry)
        });
        let never = Stop::new();
        let work = |engine: &mut Engine, (is_own, item, entry): (bool, ItemOrError, Option<io::Result<Entry>>)| match (
            item, entry,
        ) {
            (Err((error, cells)), _) => {
                let row = is_own.then(|| format.error_row(error.line, &error.reason(in_words_of_flags), &cells));
                Outcome::Bad(error, row)
            }
            (Ok(item), Some(Ok((checksum, text)))) if checksum == item.checksum() => Outcome::Resumed(text),
            (Ok(item), Some(Ok(_))) => Outcome::Changed(item.line()),
            (Ok(_), Some(Err(error))) => Outcome::JournalFailed(error),
            (Ok(item), None) => {
                let started = Instant::now();
                let text = format.rows(&batch::analyse(engine, &item, &limits, options, &never), engine, &item);
                Outcome::Searched { entry: (item.checksum(), text), took: started.elapsed() }
            }
        };
        let partial = journal.as_ref().map(|journal| journal.path.display().to_string()).unwrap_or_default();
        map_in_order(&pool, &mut engines, items, work, |outcome| match outcome {
            Outcome::Searched { entry: (checksum, text), took } => {
                journal.iter_mut().try_for_each(|journal| journal.append(checksum, &text))?;
                output.write(&progress.count(Ok(text)).unwrap_or_default())?;
                if took >= FLUSH_AFTER { output.flush() } else { Ok(()) }
            }
            Outcome::Resumed(text) => output.write(&progress.count(Ok(text)).unwrap_or_default()),
            Outcome::Changed(line) => {
                bail!(
                    "cannot resume from {partial}: the input has changed, at or before line {line}; remove it to begin anew"
                )
            }
            Outcome::JournalFailed(error) => bail!("cannot read {partial}: {error}"),
            Outcome::Bad(error, row) => output.write(&progress.count(Err(error)).or(row).unwrap_or_default()),
        })?;
        // The finished rows are needed until they are safe in the output.
        progress.finish_then(output, |is_written| match journal {
            Some(journal) if is_written || journal.is_empty() => journal.remove(),
            _ => Ok(()),
        })
    }

    /// All that decides the rows, apart from the input.
    fn settings(&self, engine: &Engine, limits: &Limits, format: &RowFormat) -> Value {
        json!({
            "the engine": engine.label(),
            "--depth": limits.depth,
            "--nodes": limits.nodes,
            "--movetime": limits.movetime.map(|time| time.as_millis()),
            "--multipv": self.multipv,
            "--every-move": self.every_move,
            "--last": self.last,
            "--shard": self.shard.to_string(),
            "--option": self.options.options,
            "the CSV header": format.header(),
        })
    }
}

/// An error comes with the cells of its row.
type ItemOrError = Result<Item, (ReadError, Vec<String>)>;

/// Each position to search, with an error in the place of a record that could not be read.
fn items(
    mut first: Option<Result<Record, ReadError>>,
    mut input: Input,
    mut carried: CarriedColumns,
    only_last: bool,
) -> impl Iterator<Item = ItemOrError> + Send {
    let records = iter::from_fn(move || {
        let record = first.take().or_else(|| input.next())?;
        let line = record.as_ref().map_or_else(|error| error.line, |record| record.line);
        Some((record, carried.cells(&input, line)))
    });
    records.flat_map(move |(record, cells)| {
        let (items, error) = match record {
            Ok(record) => (Some(batch::items(&record, cells, only_last)), None),
            Err(error) => (None, Some((error, cells))),
        };
        items.into_iter().flatten().map(Ok).chain(error.map(Err))
    })
}
