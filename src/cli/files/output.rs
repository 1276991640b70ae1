//! Where a subcommand's output goes.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::pipe;
use crate::platform::atomic_file::AtomicFile;

#[derive(clap::Args)]
pub(crate) struct OutputFlag {
    /// Write to this file and not to stdout; it is replaced only once the new one is whole
    #[arg(long, short, visible_alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
}

impl OutputFlag {
    /// The file, unless it is stdout.
    pub fn path(&self) -> Option<&Path> {
        self.out.as_deref().filter(|&path| path != Path::new("-"))
    }

    pub fn open(&self) -> Result<Output> {
        Ok(match self.path() {
            None => Output::Stdout,
            Some(path) => {
                let file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
                Output::File(BufWriter::new(file), path.to_owned())
            }
        })
    }
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub(crate) enum Output {
    Stdout,
    File(BufWriter<AtomicFile>, PathBuf),
}

impl Output {
    pub fn write(&mut self, text: &str) -> Result<()> {
        match self {
            Output::Stdout => pipe::write(text).context("cannot write to stdout"),
            Output::File(out, path) => out.write_all(text.as_bytes()).with_context(|| cannot_write(path)),
        }
    }

    /// Lets a reader at the other end of a pipe see what has been written.
    pub fn flush(&mut self) -> Result<()> {
        match self {
            Output::Stdout => pipe::flush().context("cannot write to stdout"),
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
            Output::Stdout => {}
        }
        Ok(None)
    }
}

/// The path for the `nth` of several pictures, from 1: `OUT.svg`, `OUT-2.svg`, and so on.
pub(crate) fn numbered_picture(path: &Path, nth: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{nth}.svg"));
    if nth == 1 { path.to_owned() } else { path.with_file_name(name) }
}
