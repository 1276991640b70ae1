//! A file of games or positions, with its warnings on stderr.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;

use super::pipe::LiveInput;
use crate::notation::files::{Hint, ReadError, ReadOptions, Reader, Record};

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

pub(crate) struct Input {
    pub name: String,
    /// Turns the reader's hint into advice that names this subcommand's flags.
    pub advice: fn(Hint) -> &'static str,
    /// The progress bar, which is hidden while a warning is printed.
    pub(super) bar: ProgressBar,
    /// Set by a warning about something that the records do not keep.
    pub(super) has_lost_text: Arc<AtomicBool>,
    reader: Reader<'static>,
    warnings: u64,
}

impl Input {
    pub fn open(path: &Path, options: ReadOptions) -> Result<Input> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "stdin".to_owned() } else { path.display().to_string() };
        let reader = open(path).and_then(|file| match !is_stdin && path.is_file() {
            true => Reader::new(file, options),
            false => Reader::new(LiveInput::new(file)?, options),
        });
        let reader = reader.with_context(|| format!("cannot read {name}"))?;
        let (bar, has_lost_text) = (ProgressBar::hidden(), Arc::default());
        Ok(Input { name, advice: in_words_of_flags, bar, has_lost_text, reader, warnings: 0 })
    }

    /// Opens a book of openings, in which a line of moves with no numbers is an opening of its own.
    #[allow(dead_code)]
    pub fn open_book(path: &Path) -> Result<Input> {
        let input = Input::open(path, ReadOptions::default())?;
        Ok(Input { reader: input.reader.with_one_game_per_line(), ..input })
    }

    /// The error for a caller that gives up at the first bad record.
    pub fn refusal(&self, error: &ReadError) -> anyhow::Error {
        anyhow!("{}: {}", self.name, error.message(self.advice))
    }
}

impl Iterator for Input {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.reader.next();
        for warning in self.reader.take_warnings() {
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
