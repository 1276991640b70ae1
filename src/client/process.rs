//! A child process whose pipes can never block or swamp its parent, and which is gone when this is dropped.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use crate::protocol::wire::{self, WireLine};

/// Lines of up to 1 MiB wait in each direction, so this bounds the memory.
const QUEUE_LENGTH: usize = 16;
const STDERR_LINE_BYTES: u64 = 200;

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
    #[cfg_attr(not(unix), expect(dead_code))]
    killed: bool,
}

impl Process {
    /// On Linux the child dies with the calling thread, so that thread must outlive it.
    pub fn spawn(mut command: Command) -> io::Result<Process> {
        isolate(&mut command);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let ((input, to_write), (heard, output)) = (mpsc::sync_channel(QUEUE_LENGTH), mpsc::sync_channel(QUEUE_LENGTH));
        let mut process = Process { child, input: Some(input), output, last_stderr: Arc::default(), killed: false };
        let (child, last_stderr) = (&mut process.child, process.last_stderr.clone());
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("the child has no pipes"));
        };
        thread::Builder::new().spawn(move || write_input(stdin, &to_write))?;
        thread::Builder::new().spawn(move || read_output(stdout, &heard))?;
        thread::Builder::new().spawn(move || drain_stderr(stderr, &last_stderr))?;
        Ok(process)
    }

    /// Queues lines, given without the last line end. A child that has stopped reading never gets them.
    pub fn send(&self, mut lines: String) {
        log::trace!("to {}: {lines}", self.child.id());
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

    /// Closes stdin, and waits a while for the child to close its stdout.
    pub fn let_finish(&mut self, longest: Duration) {
        self.input = None;
        let deadline = Instant::now() + longest;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && !matches!(self.listen(left), Heard::Closed)
        {}
    }

    /// Ends a child that has closed its stdout, and says how it went.
    pub fn post_mortem(&mut self) -> String {
        // Its exit, and its last words, follow the closing of stdout by a moment.
        thread::sleep(Duration::from_millis(20));
        let status = self.kill().map_or_else(|error| error.to_string(), |status| status.to_string());
        match self.last_stderr.lock().unwrap_or_else(PoisonError::into_inner).as_str() {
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

fn read_output(stdout: ChildStdout, heard: &SyncSender<Heard>) {
    let mut stdout = BufReader::new(stdout);
    while let Ok(Some(line)) = wire::read_line(&mut stdout) {
        let line = match line {
            WireLine::Text(text) => Heard::Line(text, Instant::now()),
            WireLine::TooLong(_) => Heard::EndlessLine,
        };
        if heard.send(line).is_err() {
            return;
        }
    }
}

fn drain_stderr(stderr: ChildStderr, last: &Mutex<String>) {
    let (mut stderr, mut bytes) = (BufReader::new(stderr), Vec::new());
    while stderr.by_ref().take(STDERR_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let line = String::from_utf8_lossy(bytes.trim_ascii());
        log::debug!("engine's stderr: {line:?}");
        if !line.is_empty() {
            *last.lock().unwrap_or_else(PoisonError::into_inner) = line.into_owned();
        }
        bytes.clear();
    }
}
