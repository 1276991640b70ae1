//! Where a subcommand's output goes.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    overwrite::{FileKind, check_output, is_among, kind_of},
    pipe,
};
use crate::platform::atomic_file::{self, AtomicFile};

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

    /// Opens the output, unless it would replace one of the `inputs` or a file of another kind.
    pub fn open(&self, kind: FileKind, inputs: &[&Path]) -> Result<Output> {
        let Some(path) = self.path() else { return Ok(Output::Stdout) };
        check_output(path, kind, inputs)?;
        let file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
        Ok(Output::File { out: BufWriter::new(file), path: path.to_owned(), replaces_input: false })
    }

    /// Opens an output for all the games of the `inputs`. This is the one output that may take its input's place.
    pub fn open_for_same_games(&self, inputs: &[&Path]) -> Result<Output> {
        let in_place = self.path().is_some_and(|path| is_among(path, inputs) && kind_of(path) == FileKind::Games);
        let mut output = self.open(FileKind::Games, if in_place { &[] } else { inputs })?;
        if let Output::File { replaces_input, .. } = &mut output {
            *replaces_input = in_place;
        }
        Ok(output)
    }
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub(crate) enum Output {
    Stdout,
    File { out: BufWriter<AtomicFile>, path: PathBuf, replaces_input: bool },
}

impl Output {
    pub fn write(&mut self, text: &str) -> Result<()> {
        match self {
            Output::Stdout => pipe::write(text).context("cannot write to stdout"),
            Output::File { out, path, .. } => out.write_all(text.as_bytes()).with_context(|| cannot_write(path)),
        }
    }

    /// Lets a reader at the other end of a pipe see what has been written.
    pub fn flush(&mut self) -> Result<()> {
        match self {
            Output::Stdout => pipe::flush().context("cannot write to stdout"),
            Output::File { .. } => Ok(()),
        }
    }

    /// Returns the path of a file that was not replaced, because the output is not whole.
    pub fn finish(mut self, is_whole: bool) -> Result<Option<PathBuf>> {
        self.flush()?;
        match self {
            Output::File { path, .. } if !is_whole && path.metadata().is_ok_and(|old| old.len() > 0) => {
                return Ok(Some(path));
            }
            Output::File { out, path, .. } => {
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

/// Writes the `nth` of several pictures, counted from 1, to `OUT.svg`, `OUT-2.svg`, and so on.
pub(crate) fn write_picture(first_path: &Path, nth: u64, picture: &str, inputs: &[&Path]) -> Result<()> {
    let mut name = first_path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{nth}.svg"));
    let path = if nth == 1 { first_path.to_owned() } else { first_path.with_file_name(name) };
    check_output(&path, FileKind::Other, inputs)?;
    atomic_file::write(&path, picture.as_bytes()).with_context(|| cannot_write(&path))
}
