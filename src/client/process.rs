//! A child process whose pipes can never block or swamp its parent, and which is gone when this is dropped.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    group::Group,
    launch::Launch,
    traffic::{EngineLog, Quota, STDERR_MEBIBYTES, Stream, copy_stderr, open_to_append},
};
use crate::protocol::{
    Info,
    wire::{self, WireLine},
};

/// How many lines can wait in each direction. A line has at most 1 MiB, so this bounds the memory.
const QUEUE_LENGTH: usize = 16;
/// A longer line on stderr is taken in parts.
const STDERR_LINE_BYTES: u64 = 4096;

pub(super) enum Received {
    /// With the time at which it arrived.
    Line(String, Instant),
    EndlessLine,
    Closed,
    Nothing,
}

pub(super) struct Process {
    group: Group,
    /// `None` once stdin is closed.
    input: Option<SyncSender<String>>,
    output: Receiver<Received>,
    last_stderr: Arc<Mutex<String>>,
    is_pondering: Arc<AtomicBool>,
    log: Option<EngineLog>,
    stderr_quota: Arc<Quota>,
}

impl Process {
    pub fn spawn(launch: &Launch) -> io::Result<Process> {
        let copy_of_stderr = launch.stderr.as_deref().map(open_to_append).transpose()?;
        let mut command = Command::new(&launch.program);
        if let Some(directory) = &launch.directory {
            command.current_dir(directory);
        }
        command.args(&launch.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let group = Group::spawn(command)?;
        let ((input, to_write), (received, output)) =
            (mpsc::sync_channel(QUEUE_LENGTH), mpsc::sync_channel(QUEUE_LENGTH));
        let mut process = Process {
            log: launch.log.as_ref().map(|log| log.of_process(group.leader.id())),
            group,
            input: Some(input),
            output,
            last_stderr: Arc::default(),
            is_pondering: Arc::default(),
            stderr_quota: Arc::new(Quota::new(STDERR_MEBIBYTES)),
        };
        let child = &mut process.group.leader;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            return Err(io::Error::other("the child has no pipes"));
        };
        thread::Builder::new().spawn(move || write_input(stdin, &to_write))?;
        let (is_pondering, log) = (process.is_pondering.clone(), process.log.clone());
        thread::Builder::new().spawn(move || read_output(stdout, &received, &is_pondering, log.as_ref()))?;
        let copy_of_stderr = copy_of_stderr.map(|file| (file, process.stderr_quota.clone()));
        let (last_stderr, log) = (process.last_stderr.clone(), process.log.clone());
        thread::Builder::new().spawn(move || drain_stderr(stderr, &last_stderr, copy_of_stderr, log.as_ref()))?;
        Ok(process)
    }

    /// Lets the logs take another game's worth of output.
    pub fn renew_quotas(&self) {
        self.stderr_quota.renew();
        self.log.iter().for_each(EngineLog::renew_quotas);
    }

    /// Nobody reads the lines of an engine that ponders. So that a full pipe never halts it, only the latest `info`
    /// about its best line is kept.
    pub fn set_pondering(&self, is_pondering: bool) {
        self.is_pondering.store(is_pondering, Ordering::Relaxed);
    }

    /// Queues lines, given without the last line end. A child that has stopped reading never gets them.
    pub fn send(&self, mut lines: String) {
        log::trace!("to {}: {lines}", self.group.leader.id());
        self.log.iter().for_each(|log| log.record(Stream::Stdin, &lines));
        lines.push('\n');
        if let Some(input) = &self.input {
            let _ = input.try_send(lines);
        }
    }

    pub fn receive(&self, timeout: Duration) -> Received {
        self.output.recv_timeout(timeout).unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => Received::Nothing,
            RecvTimeoutError::Disconnected => Received::Closed,
        })
    }

    /// Closes stdin, and waits a while for the child to close its stdout. Returns whether it did.
    pub fn wait_for_exit(&mut self, timeout: Duration) -> bool {
        self.input = None;
        let deadline = Instant::now() + timeout;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if matches!(self.receive(left), Received::Closed) {
                return true;
            }
        }
        false
    }

    /// Ends a child that has closed its stdout, and returns its exit status with its last line on stderr.
    pub fn describe_exit(&mut self) -> String {
        // The exit status and the last line on stderr arrive a moment after stdout closes.
        thread::sleep(Duration::from_millis(20));
        let status = self.group.kill().map_or_else(|error| error.to_string(), |status| status.to_string());
        match self.last_stderr.lock().as_str() {
            "" => status,
            words => format!("{status}; {words}"),
        }
    }
}

fn write_input(mut stdin: ChildStdin, lines: &Receiver<String>) {
    while lines.recv().is_ok_and(|lines| stdin.write_all(lines.as_bytes()).is_ok()) {}
}

fn read_output(
    stdout: ChildStdout,
    received: &SyncSender<Received>,
    is_pondering: &AtomicBool,
    log: Option<&EngineLog>,
) {
    let (mut stdout, mut held_back) = (BufReader::new(stdout), None);
    while let Ok(Some(line)) = wire::read_line(&mut stdout) {
        let line = match line {
            WireLine::Text(text) => {
                let arrived = Instant::now();
                log.iter().for_each(|log| log.record(Stream::Stdout, &text));
                if is_pondering.load(Ordering::Relaxed) && text.starts_with("info") {
                    if Info::parse(&text).is_some_and(|info| info.rank == 1) {
                        held_back = Some(Received::Line(text, arrived));
                    }
                    continue;
                }
                Received::Line(text, arrived)
            }
            WireLine::TooLong(_) => Received::EndlessLine,
        };
        if held_back.take().into_iter().chain([line]).any(|line| received.send(line).is_err()) {
            return;
        }
    }
}

fn drain_stderr(
    stderr: ChildStderr,
    last: &Mutex<String>,
    mut copy: Option<(File, Arc<Quota>)>,
    log: Option<&EngineLog>,
) {
    let (mut stderr, mut bytes) = (BufReader::new(stderr), Vec::new());
    while stderr.by_ref().take(STDERR_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        if let Some(Err(error)) = copy.as_mut().map(|(file, quota)| copy_stderr(file, &bytes, quota)) {
            log::warn!("the copy of an engine's stderr ends here, since it cannot be written: {error}");
            copy = None;
        }
        let line = String::from_utf8_lossy(bytes.trim_ascii());
        log::debug!("engine's stderr: {line:?}");
        log.iter().for_each(|log| log.record(Stream::Stderr, &line));
        if !line.is_empty() {
            *last.lock() = line.into_owned();
        }
        bytes.clear();
    }
}
