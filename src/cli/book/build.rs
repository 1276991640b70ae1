use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::store::{absorb, ensure_same_origin, existing_book, report_size, save};
use crate::{
    analysis::book_builder::BookBuilder,
    book::{Book, Origin, Start},
    cli::{
        files::{cannot_write, warn},
        shared::{EngineOptions, Jobs, progress_bar},
    },
    engine::options,
    rules::{Layout, Position},
    shard::Shard,
};

const DEFAULT_NODES: u64 = 2_000_000;

/// Builds a book, or extends the one at --out.
///
/// It goes deep in the best lines, and also covers the moves that a foe is likely to play. It is safe to kill: run the
/// same command again to continue, or raise --positions for more. A book that is extended keeps its nodes and its rules.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito book build --layout german-daisy --positions 500 --out german.book")]
pub(super) struct Build {
    /// The book to write or extend
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The size that the book is to reach
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    positions: u32,
    /// Search each position for N nodes [default: 2000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Grow the book from this layout or FEN; may be repeated. Each start's share of the book goes by its weight, which is
    /// 1 unless one is given [default: the book's own starts, or belgian-daisy]
    #[arg(long = "layout", value_name = "POS[=WEIGHT]", value_parser = start)]
    starts: Vec<Start>,
    /// Begin with the positions of this book, or of `built-in`
    #[arg(long, value_name = "BOOK")]
    from: Option<String>,
    /// Choose all the missing positions at once, and search only every Nth, from the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    options: EngineOptions,
}

fn start(text: &str) -> Result<Start> {
    let (position, weight) = text.split_once('=').unwrap_or((text, "1"));
    let position: Position = position.parse()?;
    ensure!(!position.legal_moves().is_empty(), "the game is already over");
    let weight = weight.trim().parse().ok().filter(|&weight| weight > 0);
    Ok(Start { position, weight: weight.context("expected a whole number from 1 for the weight")? })
}

impl Build {
    pub fn run(mut self) -> Result<()> {
        let mut book = existing_book(&self.out)?;
        self.from.iter().try_for_each(|name| absorb(&mut book, name))?;
        // The book's rules come first, so that a flag can contradict them and be refused.
        let rules = book.iter().flat_map(|book| options::for_rules(&book.origin.rules));
        self.options.options.splice(..0, rules.map(|(name, value)| (name.to_owned(), value)));
        let engines = self.options.engines(self.jobs.count)?;
        let origin = Origin {
            network: engines[0].evaluator().fingerprint(),
            nodes: self.nodes.or(book.as_ref().map(|book| book.origin.nodes)).unwrap_or(DEFAULT_NODES),
            rules: engines[0].rules(),
            calibration: engines[0].evaluator().calibration(),
        };
        let mut book = book.unwrap_or_else(|| Book::new(origin.clone()));
        ensure_same_origin(&book.origin, &origin).context("cannot extend the book")?;
        // The flags' starts come first, so that their weights replace the book's.
        let earlier = std::mem::take(&mut book.starts);
        self.starts.iter().chain(&earlier).for_each(|&start| book.add_start(start));
        if book.starts.is_empty() {
            book.add_start(Start { position: Layout::BELGIAN_DAISY.position(), weight: 1 });
        }
        // It is better to learn now than after the first searches that the book has nowhere to go.
        save(&mut book, &self.out).with_context(|| cannot_write(&self.out))?;

        let (positions, shard) = (self.positions as usize, self.shard);
        let bar = progress_bar(Some(positions.saturating_sub(book.len()) as u64), "new positions");
        let builder = BookBuilder { pool: self.jobs.pool()?, engines, positions, shard };
        builder
            .grow(&mut book, |book| save(book, &self.out), || bar.inc(1))
            .with_context(|| cannot_write(&self.out))?;
        bar.finish_and_clear();
        if book.len() < positions && shard.is_none() {
            warn(&"the book has no further position that is worth searching");
        }
        report_size(&book, &self.out)
    }
}
