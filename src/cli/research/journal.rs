//! Keeps the finished rows of `analyze` in `OUT.partial`, so that a run that was killed can be resumed.
//!
//! The first line is the run's settings as JSON, with the format's version. Each later line is a JSON array of one
//! position's checksum and its text in the output.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    cli::files::{FileKind, cannot_write, check_output},
    platform::append_file::AppendFile,
};

const VERSION: u32 = 1;

/// A position's checksum, and its text in the output.
pub(super) type Entry = (u32, String);

pub(super) struct Journal {
    file: AppendFile,
    pub path: PathBuf,
    /// How many entries an earlier run has left.
    earlier: usize,
    has_appended: bool,
}

impl Journal {
    /// Opens the journal of the output `out`. Entries of an earlier run are never dropped: they are taken over if
    /// `resume` is set and the `settings` are the same, and are otherwise an error.
    pub fn open(out: &Path, inputs: &[&Path], mut settings: Value, resume: bool) -> Result<Journal> {
        let mut path = out.to_owned();
        path.as_mut_os_string().push(".partial");
        check_output(&path, FileKind::Other, inputs)?;
        let name = path.display().to_string();
        let file = AppendFile::open(&path).with_context(|| cannot_write(&path))?;
        let mut file = file.with_context(|| format!("another run is writing {}", out.display()))?;
        settings["journal_version"] = VERSION.into();

        let mut lines = whole_lines(&path)?;
        let header = lines.next().transpose()?.unwrap_or_default();
        let stored = serde_json::from_slice::<Value>(&header).ok().filter(|it| it.get("journal_version").is_some());
        ensure!(stored.is_some() || file.is_empty(), "{name} was not written by analyze: move it away");
        let (mut earlier, mut length) = (0, header.len());
        for line in lines {
            let line = line?;
            // A power cut can leave anything at the end of a file.
            if serde_json::from_slice::<Entry>(&line).is_err() {
                break;
            }
            (earlier, length) = (earlier + 1, length + line.len());
        }
        if let Some(stored) = stored.filter(|_| earlier > 0) {
            ensure!(resume, "{name} holds the work of a run that was stopped: continue it with --resume, or remove it");
            for (key, now) in settings.as_object().into_iter().flatten() {
                let then = &stored[key];
                ensure!(
                    then == now,
                    "cannot resume from {name}: {key} was {then} and is now {now}; remove it to begin anew"
                );
            }
            file.continue_after(length as u64).with_context(|| cannot_write(&path))?;
        } else {
            let header = format!("{settings}\n");
            file.continue_after(0)
                .and_then(|()| file.append(header.as_bytes()))
                .with_context(|| cannot_write(&path))?;
        }
        Ok(Journal { file, path, earlier, has_appended: false })
    }

    /// The earlier run's entries, in order.
    pub fn earlier_entries(&self) -> Result<impl Iterator<Item = io::Result<Entry>> + Send + use<>> {
        Ok(whole_lines(&self.path)?.skip(1).take(self.earlier).map(|line| Ok(serde_json::from_slice(&line?)?)))
    }

    pub fn append(&mut self, checksum: u32, text: &str) -> Result<()> {
        self.has_appended = true;
        let line = format!("{}\n", json!([checksum, text]));
        self.file.append(line.as_bytes()).with_context(|| cannot_write(&self.path))
    }

    pub fn is_empty(&self) -> bool {
        self.earlier == 0 && !self.has_appended
    }

    pub fn remove(self) -> Result<()> {
        // Windows cannot remove a file that is open.
        drop(self.file);
        fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

/// The file's lines with their line ends. A last line that was cut short is left out.
fn whole_lines(path: &Path) -> Result<impl Iterator<Item = io::Result<Vec<u8>>> + Send + use<>> {
    let mut file = BufReader::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?);
    Ok(std::iter::from_fn(move || {
        let mut line = Vec::new();
        file.read_until(b'\n', &mut line).map(|_| line.ends_with(b"\n").then_some(line)).transpose()
    }))
}
