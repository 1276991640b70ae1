//! Flags and terminal output that several subcommands have in common.

use std::{
    fmt::Display,
    io::{self, Write},
    time::Duration,
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{
    engine::{Engine, options::is_same_option},
    notation::{
        Quoted,
        files::{InputFormat, ReadOptions, Reader},
        parse_position,
    },
    platform::{MAX_THREADS, ThreadPool, core_count, thread_pool},
    rules::{Color, Game, Position},
    search::Limits,
};

#[derive(clap::Args)]
pub(crate) struct EngineOptions {
    /// Set one of the protocol's options, such as EvalFile=classic; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub options: Vec<(String, String)>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

impl EngineOptions {
    pub fn engine(&self) -> Result<Engine> {
        let mut engine = Engine::new();
        for (name, value) in &self.options {
            engine.set_option(name, value)?;
        }
        Ok(engine)
    }

    /// Whether the flags set this option, in any of its spellings.
    pub fn sets(&self, option: &str) -> bool {
        self.options.iter().any(|(name, _)| is_same_option(name, option))
    }

    /// One for each job. They share a network, and each has a hash table of its own.
    pub fn engines(&self, count: usize) -> Result<Vec<Engine>> {
        let first = self.engine()?;
        let twins = (1..count).map(|_| first.twin()).collect::<Result<Vec<_>, _>>();
        let mut engines = twins.with_context(|| format!("cannot give each of {count} jobs an engine"))?;
        engines.push(first);
        Ok(engines)
    }
}

#[derive(clap::Args)]
pub(crate) struct SearchLimits {
    /// Search D plies deep
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    /// Search N positions
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Search for MS milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
}

impl SearchLimits {
    /// The limits that were given, or else `default`.
    pub fn or(&self, default: Limits) -> Limits {
        let movetime = self.movetime.map(|milliseconds| Duration::from_millis(milliseconds.into()));
        Some(Limits { depth: self.depth, nodes: self.nodes, movetime, ..Limits::default() })
            .filter(Limits::is_bounded)
            .unwrap_or(default)
    }
}

/// A position in any form, or `-` for the first one on stdin.
pub(crate) fn position(text: &str) -> Result<Position> {
    position_for(text, None)
}

/// `side` is to move if the position does not say.
pub(crate) fn position_for(text: &str, side: Option<Color>) -> Result<Position> {
    if text != "-" {
        return Ok(parse_position(text, side.unwrap_or(Color::Black))?);
    }
    let options = ReadOptions { format: Some(InputFormat::Fen), start: None, side };
    let first = Reader::new(io::stdin(), options)?.next().context("there is no position on stdin")?;
    Ok(*first.map_err(|error| error.cause)?.game().position())
}

/// The game after the moves of a `--moves` flag.
pub(crate) fn after_moves(start: Position, moves: &str) -> Result<Game> {
    let mut game = Game::new(start);
    for text in moves.split_whitespace() {
        game.play(game.position().parse_move(text).with_context(|| format!("--moves: {}", Quoted(text)))?)?;
    }
    Ok(game)
}

/// Reports an error on stderr, if there still is one.
pub(crate) fn complain(cause: &dyn Display) {
    let _ = writeln!(io::stderr(), "error: {cause}");
}

pub(crate) fn thread_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
    count.ok_or_else(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

#[derive(clap::Args)]
pub(crate) struct Jobs {
    /// How many threads to work on
    #[arg(long = "jobs", short = 'j', alias = "threads", value_name = "J", default_value_t = core_count(), value_parser = thread_count)]
    pub count: usize,
}

impl Jobs {
    pub fn pool(&self) -> Result<ThreadPool> {
        Ok(thread_pool(self.count)?)
    }
}

/// A bar on stderr, or a counter if the total is unknown. It shows only on a terminal.
pub(crate) fn progress_bar(total: Option<u64>, unit: &str) -> ProgressBar {
    match total {
        Some(total) => show(
            ProgressBar::new(total),
            &format!("{{bar:20}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}"),
        ),
        None => show(ProgressBar::no_length(), &format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}}")),
    }
}

/// For work that has nothing to count.
pub(crate) fn spinner(activity: &str) -> ProgressBar {
    show(ProgressBar::no_length(), &format!("{{spinner}} {activity} for {{elapsed}}"))
}

fn show(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
