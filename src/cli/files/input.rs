//! A file of games or positions, with its warnings on stderr.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Cursor, Read, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;

use super::pipe::LiveInput;
use crate::{
    notation::files::{Cause, Hint, ReadError, ReadOptions, Reader, Record, TableRow},
    records::from_self_play,
    self_play::GameReader,
};

pub(super) const SELF_PLAY_MAGIC: &[u8; 8] = b"SUMITOSP";

/// How many errors of one file are shown, and how many warnings.
pub(super) const MAX_MESSAGES: u64 = 20;

/// A file, or stdin for `-`.
pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub(crate) fn in_words_of_flags(hint: Hint) -> &'static str {
    match hint {
        Hint::Start | Hint::OtherStart(_) => "name the start with --position",
        Hint::Side => "--side",
        Hint::Format => "name the format with --from",
        Hint::OlderNotation => "name it with --from playstrategy-2025",
    }
}

/// Prints a warning. A closed stderr is ignored.
pub(crate) fn warn(doubt: &dyn Display) {
    let _ = writeln!(io::stderr(), "warning: {doubt}");
}

enum Source {
    Text(Box<Reader<'static>>),
    /// The games, and how many have been read.
    SelfPlay(GameReader<Box<dyn Read + Send>>, u64),
}

impl Source {
    fn open(path: &Path, options: ReadOptions) -> Result<Source> {
        let (mut file, mut start) = (open(path)?, Vec::new());
        // Bytes are taken one at a time, because a program at the other end of a pipe may send one short line and wait.
        while start.len() < SELF_PLAY_MAGIC.len() && SELF_PLAY_MAGIC.starts_with(&start) {
            if file.by_ref().take(1).read_to_end(&mut start)? == 0 {
                break;
            }
        }
        let is_self_play = start == SELF_PLAY_MAGIC;
        let whole: Box<dyn Read + Send> = Box::new(Cursor::new(start).chain(file));
        Ok(if is_self_play {
            Source::SelfPlay(GameReader::new(whole)?, 0)
        } else if path != Path::new("-") && path.is_file() {
            Source::Text(Box::new(Reader::new(whole, options)?))
        } else {
            Source::Text(Box::new(Reader::new(LiveInput::new(whole)?, options)?))
        })
    }
}

pub(crate) struct Input {
    pub name: String,
    /// Turns the reader's hint into advice that names this subcommand's flags.
    pub advice: fn(Hint) -> &'static str,
    /// The progress bar, which is hidden while a warning is printed.
    pub(super) bar: ProgressBar,
    /// Set by a warning about something that the records do not keep.
    pub(super) has_lost_text: Arc<AtomicBool>,
    source: Source,
    warnings: u64,
}

impl Input {
    pub fn open(path: &Path, options: ReadOptions) -> Result<Input> {
        let name = if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() };
        let source = Source::open(path, options).with_context(|| format!("cannot read {name}"))?;
        let (bar, has_lost_text) = (ProgressBar::hidden(), Arc::default());
        Ok(Input { name, advice: in_words_of_flags, bar, has_lost_text, source, warnings: 0 })
    }

    /// Opens a book of openings, in which a line of moves with no numbers is an opening of its own.
    pub fn open_openings(path: &Path) -> Result<Input> {
        let input = Input::open(path, ReadOptions::default())?;
        let source = match input.source {
            Source::Text(reader) => Source::Text(Box::new(reader.with_one_game_per_line())),
            games => games,
        };
        Ok(Input { source, ..input })
    }

    /// Whether the records are games and not positions. It is known once the first has been read.
    pub fn has_games(&self) -> bool {
        !matches!(&self.source, Source::Text(reader) if !reader.has_games())
    }

    /// The row of the last record, if the input is a table with a header.
    pub(super) fn table_row(&self) -> Option<TableRow<'_>> {
        if let Source::Text(reader) = &self.source { reader.table_row() } else { None }
    }

    /// The error for a caller that gives up at the first bad record.
    pub fn refusal(&self, error: &ReadError) -> anyhow::Error {
        anyhow!("{}: {}", self.name, error.message(self.advice))
    }
}

impl Iterator for Input {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let reader = match &mut self.source {
            Source::Text(reader) => reader,
            Source::SelfPlay(games, count) => return next_self_play_game(games, count, &self.name),
        };
        let record = reader.next();
        for warning in reader.take_warnings() {
            self.warnings += 1;
            self.has_lost_text.fetch_or(warning.doubt.loses_text(), Ordering::Relaxed);
            let name = &self.name;
            if self.warnings <= MAX_MESSAGES {
                self.bar.suspend(|| warn(&format_args!("{name}: {warning}")));
            } else if self.warnings == MAX_MESSAGES + 1 {
                self.bar.suspend(|| warn(&format_args!("{name}: further warnings are not shown")));
            }
        }
        record
    }
}

/// Such a file has no lines, so a game's place in it serves as its line.
fn next_self_play_game(
    games: &mut GameReader<impl Read>,
    count: &mut u64,
    name: &str,
) -> Option<Result<Record, ReadError>> {
    let Some(record) = games.find_map(|game| game.map(|game| from_self_play(&game)).transpose()) else {
        games.warn_of_damage(name);
        return None;
    };
    *count += 1;
    let (line, number) = (*count, Some(*count));
    Some(match record {
        Ok(record) => Ok(Record { line, number, ..record }),
        Err(error) => Err(ReadError { line, game: number, cause: Cause::Io(error.to_string()), hint: None }),
    })
}
