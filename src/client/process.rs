//! A child process whose pipes can never block or swamp its parent, and which is gone when this is dropped.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio},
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
    launch::Launch,
    traffic::{Stream, Tap, open_to_append},
};
use crate::protocol::{
    Info,
    wire::{self, WireLine},
};

/// Lines of up to 1 MiB wait in each direction, so this bounds the memory.
const QUEUE_LENGTH: usize = 16;
/// A longer line on stderr is taken in parts.
const STDERR_LINE_BYTES: u64 = 4096;

pub(super) enum Heard {
    /// With the time at which it arrived.
    Line(String, Instant),
    EndlessLine,
    Closed,
    Nothing,
}

pub(super) struct Process {
    child: Child,
    /// `None` once stdin is closed.
    input: Option<SyncSender<String>>,
    output: Receiver<Heard>,
    last_stderr: Arc<Mutex<String>>,
    is_unattended: Arc<AtomicBool>,
    tap: Option<Tap>,
    #[cfg_attr(not(unix), expect(dead_code))]
    killed: bool,
}

impl Process {
    /// On Linux the child dies with the calling thread, so that thread must outlive it.
    pub fn spawn(launch: &Launch) -> io::Result<Process> {
        let copy_of_stderr = launch.stderr.as_deref().map(open_to_append).transpose()?;
        let mut command = Command::new(&launch.program);
        if let Some(directory) = &launch.directory {
            command.current_dir(directory);
        }
        isolate(command.args(&launch.arguments));
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let ((input, to_write), (heard, output)) = (mpsc::sync_channel(QUEUE_LENGTH), mpsc::sync_channel(QUEUE_LENGTH));
        let mut process = Process {
            tap: launch.tap.as_ref().map(|tap| tap.of_process(child.id())),
            child,
            input: Some(input),
            output,
            last_stderr: Arc::default(),
            is_unattended: Arc::default(),
            killed: false,
        };
        let child = &mut process.child;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("the child has no pipes"));
        };
        thread::Builder::new().spawn(move || write_input(stdin, &to_write))?;
        let (is_unattended, tap) = (process.is_unattended.clone(), process.tap.clone());
        thread::Builder::new().spawn(move || read_output(stdout, &heard, &is_unattended, tap.as_ref()))?;
        let (last_stderr, tap) = (process.last_stderr.clone(), process.tap.clone());
        thread::Builder::new().spawn(move || drain_stderr(stderr, &last_stderr, copy_of_stderr, tap.as_ref()))?;
        Ok(process)
    }

    /// While nobody listens, all `info` lines but the latest best are dropped, so that a full pipe never halts the child.
    pub fn set_unattended(&self, is_unattended: bool) {
        self.is_unattended.store(is_unattended, Ordering::Relaxed);
    }

    /// Queues lines, given without the last line end. A child that has stopped reading never gets them.
    pub fn send(&self, mut lines: String) {
        log::trace!("to {}: {lines}", self.child.id());
        self.tap.iter().for_each(|tap| tap.record(Stream::Stdin, &lines));
        lines.push('\n');
        if let Some(input) = &self.input {
            let _ = input.try_send(lines);
        }
    }

    pub fn listen(&self, longest: Duration) -> Heard {
        self.output.recv_timeout(longest).unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => Heard::Nothing,
            RecvTimeoutError::Disconnected => Heard::Closed,
        })
    }

    /// Closes stdin, and waits a while for the child to close its stdout. Returns whether it did.
    pub fn let_finish(&mut self, longest: Duration) -> bool {
        self.input = None;
        let deadline = Instant::now() + longest;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if matches!(self.listen(left), Heard::Closed) {
                return true;
            }
        }
        false
    }

    /// Ends a child that has closed its stdout, and says how it went.
    pub fn post_mortem(&mut self) -> String {
        // Its exit, and its last words, follow the closing of stdout by a moment.
        thread::sleep(Duration::from_millis(20));
        let status = self.kill().map_or_else(|error| error.to_string(), |status| status.to_string());
        match self.last_stderr.lock().as_str() {
            "" => status,
            words => format!("{status}; {words}"),
        }
    }

    fn kill(&mut self) -> io::Result<std::process::ExitStatus> {
        #[cfg(unix)]
        if !std::mem::replace(&mut self.killed, true) {
            // SAFETY: `killpg` takes no pointers. The child has not been waited for, so its id is still its group's.
            unsafe { libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL) };
        }
        let _ = self.child.kill();
        self.child.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

/// Puts the child in a group of its own, so that what a wrapper script starts can be killed with it, and so that Ctrl-C
/// reaches only the parent.
fn isolate(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, which takes no pointers, and it neither allocates nor locks.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    #[cfg(not(unix))]
    let _ = command;
}

fn write_input(mut stdin: ChildStdin, lines: &Receiver<String>) {
    while lines.recv().is_ok_and(|lines| stdin.write_all(lines.as_bytes()).is_ok()) {}
}

fn read_output(stdout: ChildStdout, heard: &SyncSender<Heard>, is_unattended: &AtomicBool, tap: Option<&Tap>) {
    let (mut stdout, mut held_back) = (BufReader::new(stdout), None);
    while let Ok(Some(line)) = wire::read_line(&mut stdout) {
        let line = match line {
            WireLine::Text(text) => {
                let arrived = Instant::now();
                tap.iter().for_each(|tap| tap.record(Stream::Stdout, &text));
                if is_unattended.load(Ordering::Relaxed) && text.starts_with("info") {
                    if Info::parse(&text).is_some_and(|info| info.rank == 1) {
                        held_back = Some(Heard::Line(text, arrived));
                    }
                    continue;
                }
                Heard::Line(text, arrived)
            }
            WireLine::TooLong(_) => Heard::EndlessLine,
        };
        if held_back.take().into_iter().chain([line]).any(|line| heard.send(line).is_err()) {
            return;
        }
    }
}

fn drain_stderr(stderr: ChildStderr, last: &Mutex<String>, mut copy: Option<File>, tap: Option<&Tap>) {
    let (mut stderr, mut bytes) = (BufReader::new(stderr), Vec::new());
    while stderr.by_ref().take(STDERR_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        if let Some(Err(error)) = copy.as_mut().map(|copy| copy.write_all(&bytes)) {
            log::warn!("the copy of an engine's stderr ends here, since it cannot be written: {error}");
            copy = None;
        }
        let line = String::from_utf8_lossy(bytes.trim_ascii());
        log::debug!("engine's stderr: {line:?}");
        tap.iter().for_each(|tap| tap.record(Stream::Stderr, &line));
        if !line.is_empty() {
            *last.lock() = line.into_owned();
        }
        bytes.clear();
    }
}
