//! A log of every line to and from engines.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::Arc,
};

use parking_lot::Mutex;

use crate::notation::Quoted;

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
        EngineLog { log: self.clone(), label: Quoted(name).bare() }
    }
}

/// Writes to the log under one engine's name.
#[derive(Clone, Debug)]
pub(crate) struct EngineLog {
    log: TrafficLog,
    label: String,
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

impl EngineLog {
    /// Tells apart the copies of an engine that run at once.
    pub(super) fn of_process(&self, id: u32) -> EngineLog {
        EngineLog { log: self.log.clone(), label: format!("{} [{id}]", self.label) }
    }

    pub(super) fn record(&self, stream: Stream, lines: &str) {
        let mut file = self.log.0.lock();
        let now = jiff::Timestamp::now();
        let text: String = lines.lines().map(|line| format!("{now:.6} {} {stream} {line}\n", self.label)).collect();
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(text.as_bytes())) {
            log::warn!("the log of traffic ends here, since it cannot be written: {error}");
            *file = None;
        }
    }
}
