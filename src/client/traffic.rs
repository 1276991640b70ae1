//! A log of every line to and from engines.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use parking_lot::Mutex;

use crate::notation::Quoted;

/// What is kept of an engine's stderr in one game.
pub(super) const STDERR_MEBIBYTES: usize = 1;
/// What is kept of its stdin, and of its stdout. A game of 1,000 plies needs a few MiB.
const PROTOCOL_MEBIBYTES: usize = 8;

/// Writes control characters as escapes, so that text from an engine cannot drive a terminal.
pub(crate) fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for symbol in text.chars() {
        if symbol.is_control() { escaped.extend(symbol.escape_default()) } else { escaped.push(symbol) }
    }
    escaped
}

/// How much of one of an engine's streams is copied in one game, so that a flood cannot fill the disk.
#[derive(Debug)]
pub(super) struct Quota {
    mebibytes: usize,
    used: AtomicUsize,
}

impl Quota {
    pub fn new(mebibytes: usize) -> Quota {
        Quota { mebibytes, used: AtomicUsize::new(0) }
    }

    pub fn renew(&self) {
        self.used.store(0, Ordering::Relaxed);
    }

    /// Takes `text` from the quota. Returns the text if it fits, a notice for the first that does not, and then nothing.
    fn admit<'a>(&self, text: &'a [u8], prefix: &str) -> Option<Cow<'a, [u8]>> {
        let (limit, used) = (self.mebibytes << 20, self.used.load(Ordering::Relaxed));
        if used > limit {
            return None;
        }
        self.used.fetch_add(text.len(), Ordering::Relaxed);
        let notice = || format!("{prefix}[over {} MiB in one game: the rest is left out]\n", self.mebibytes);
        Some(if used + text.len() <= limit { text.into() } else { notice().into_bytes().into() })
    }
}

/// Adds to the file that an engine's `stderr` key names.
pub(super) fn copy_stderr(file: &mut File, bytes: &[u8], quota: &Quota) -> io::Result<()> {
    quota.admit(bytes, "\n").map_or(Ok(()), |bytes| file.write_all(&bytes))
}

/// Opens or makes a file to add to, with its folder.
pub(super) fn open_to_append(path: &Path) -> io::Result<File> {
    let opened = path.parent().map_or(Ok(()), fs::create_dir_all);
    let opened = opened.and_then(|()| File::options().append(true).create(true).open(path));
    opened.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))
}

/// The file becomes `None` after a failed write, and the games go on without a log.
#[derive(Clone, Debug)]
pub(crate) struct TrafficLog(Arc<Mutex<Option<File>>>);

impl TrafficLog {
    pub fn open(path: &Path) -> io::Result<TrafficLog> {
        Ok(TrafficLog(Arc::new(Mutex::new(Some(open_to_append(path)?)))))
    }

    pub fn for_engine(&self, name: &str) -> EngineLog {
        EngineLog { log: self.clone(), label: Quoted(name).bare(), quotas: quotas() }
    }
}

/// Writes to the log under one engine's name.
#[derive(Clone, Debug)]
pub(crate) struct EngineLog {
    log: TrafficLog,
    label: String,
    /// One for each `Stream`.
    quotas: Arc<[Quota; 3]>,
}

#[derive(Clone, Copy, strum::Display)]
pub(super) enum Stream {
    #[strum(to_string = ">")]
    Stdin,
    #[strum(to_string = "<")]
    Stdout,
    #[strum(to_string = "!")]
    Stderr,
}

fn quotas() -> Arc<[Quota; 3]> {
    Arc::new([PROTOCOL_MEBIBYTES, PROTOCOL_MEBIBYTES, STDERR_MEBIBYTES].map(Quota::new))
}

impl EngineLog {
    pub(super) fn renew_quotas(&self) {
        self.quotas.iter().for_each(Quota::renew);
    }

    /// Tells apart the copies of an engine that run at once.
    pub(super) fn of_process(&self, id: u32) -> EngineLog {
        EngineLog { log: self.log.clone(), label: format!("{} [{id}]", self.label), quotas: quotas() }
    }

    pub(super) fn record(&self, stream: Stream, lines: &str) {
        let mut file = self.log.0.lock();
        let prefix = format!("{:.6} {} {stream} ", jiff::Timestamp::now(), self.label);
        let text: String = lines.lines().map(|line| format!("{prefix}{}\n", escape_controls(line))).collect();
        let Some(text) = self.quotas[stream as usize].admit(text.as_bytes(), &prefix) else { return };
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(&text)) {
            log::warn!("the log of traffic ends here, since it cannot be written: {error}");
            *file = None;
        }
    }
}
