//! The input and output files of subcommands.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::shared::{complain, position};
use crate::{
    notation::files::{InputFormat, ReadError, ReadOptions, Reader},
    platform::atomic_file::AtomicFile,
    rules::{Color, Position},
};

#[derive(clap::Args)]
pub(crate) struct InputFlags {
    /// Games or positions; - is stdin
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The input's format [default: detected]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    from: Option<InputFormat>,
    /// The start of a game that names none: a layout or a FEN
    #[arg(long, value_name = "POS", value_parser = position)]
    position: Option<Position>,
    /// The side to move, in a format that has none [default: b]
    #[arg(long, value_name = "b|w", value_parser = side)]
    side: Option<Color>,
}

fn side(text: &str) -> Result<Color, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err("expected b or w"),
    }
}

impl InputFlags {
    pub fn open(&self) -> Result<Input> {
        Input::open(&self.file, ReadOptions { format: self.from, start: self.position, side: self.side })
    }
}

/// A file, or stdin for `-`.
pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub(crate) struct Input {
    pub name: String,
    pub reader: Reader<'static>,
}

impl Input {
    pub fn open(path: &Path, options: ReadOptions) -> Result<Input> {
        let name = if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() };
        let reader =
            open(path).and_then(|file| Reader::new(file, options)).with_context(|| format!("cannot read {name}"))?;
        Ok(Input { name, reader })
    }
}

/// Counts an input's records, and reports the bad ones as they come.
pub(crate) struct RecordCount {
    name: String,
    pub good: u64,
    bad: u64,
    /// A bad record has its place in the output, which is whole even so.
    pub errors_are_output: bool,
}

impl RecordCount {
    pub fn new(input: &Input) -> RecordCount {
        RecordCount { name: input.name.clone(), good: 0, bad: 0, errors_are_output: false }
    }

    pub fn count<T>(&mut self, record: Result<T, ReadError>, bar: &ProgressBar) -> Option<T> {
        bar.inc(1);
        *if record.is_ok() { &mut self.good } else { &mut self.bad } += 1;
        record.inspect_err(|error| bar.suspend(|| complain(&format_args!("{}: {error}", self.name)))).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.good + self.bad == 0
    }

    /// Completes the output, and fails if any record was bad. An existing file is replaced only by a whole one.
    pub fn finish(self, output: Output) -> Result<()> {
        let (name, total) = (&self.name, self.good + self.bad);
        if total == 0 {
            log::warn!("{name} has no game or position");
        }
        let kept = output
            .finish((self.bad == 0 || self.errors_are_output) && total > 0)?
            .map_or_else(String::new, |path| format!(", so {} is left as it was", path.display()));
        ensure!(self.bad == 0, "{name}: {} of {total} could not be read{kept}", self.bad);
        ensure!(kept.is_empty(), "there is nothing to write{kept}");
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct OutputFlag {
    /// Write to this file and not to stdout; it is replaced only once the new one is whole
    #[arg(long, short, visible_alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
}

impl OutputFlag {
    pub fn open(&self) -> Result<Output> {
        Ok(match self.out.as_ref().filter(|&path| path != Path::new("-")) {
            None => Output::Stdout(BufWriter::new(io::stdout())),
            Some(path) => {
                let file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
                Output::File(BufWriter::new(file), path.clone())
            }
        })
    }
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub(crate) enum Output {
    Stdout(BufWriter<io::Stdout>),
    File(BufWriter<AtomicFile>, PathBuf),
}

impl Output {
    pub fn write(&mut self, text: &str) -> Result<()> {
        match self {
            Output::Stdout(out) => out.write_all(text.as_bytes()).context("cannot write to stdout"),
            Output::File(out, path) => out.write_all(text.as_bytes()).with_context(|| cannot_write(path)),
        }
    }

    /// Lets a reader at the other end of a pipe see what has been written.
    pub fn flush(&mut self) -> Result<()> {
        match self {
            Output::Stdout(out) => out.flush().context("cannot write to stdout"),
            Output::File(..) => Ok(()),
        }
    }

    /// Returns the path of a file that was not replaced, because the output is not whole.
    pub fn finish(mut self, is_whole: bool) -> Result<Option<PathBuf>> {
        self.flush()?;
        match self {
            Output::File(_, path) if !is_whole && path.metadata().is_ok_and(|old| old.len() > 0) => {
                return Ok(Some(path));
            }
            Output::File(out, path) => {
                out.into_inner()
                    .map_err(io::Error::from)
                    .and_then(AtomicFile::commit)
                    .with_context(|| cannot_write(&path))?;
            }
            Output::Stdout(_) => {}
        }
        Ok(None)
    }
}
