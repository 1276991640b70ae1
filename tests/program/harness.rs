use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use sumito::Position;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_sumito");
/// Only a hang takes this long, however busy the machine.
const HANG: Duration = Duration::from_secs(120);

/// Black ejects a sixth marble with `e7e8`.
pub const WIN_IN_ONE: &str = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b 0 1";
pub const STUCK: &str = "5/6/7/8/9/8/7/ss4/Ss3 0 0 b 0 1";

/// Polls until `condition` holds.
pub fn wait_for(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < HANG, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// The program, running, with its stdin and stdout at hand.
pub struct Live {
    pub child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Live {
    pub fn engine() -> Live {
        Live::start(&[])
    }

    pub fn start(arguments: &[&str]) -> Live {
        Live::spawn(Command::new(PROGRAM).args(arguments))
    }

    pub fn spawn(command: &mut Command) -> Live {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
        Live { stdin: child.stdin.take(), child, lines }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.stdin.as_ref().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn line(&self) -> String {
        self.lines.recv_timeout(HANG).expect("a line")
    }

    /// The lines up to and including the first that starts with `last`.
    pub fn until(&self, last: &str) -> Vec<String> {
        let mut lines = vec![self.line()];
        while !lines.last().unwrap().starts_with(last) {
            lines.push(self.line());
        }
        lines
    }

    pub fn ask(&mut self, lines: &str, last: &str) -> Vec<String> {
        self.send(lines);
        self.until(last)
    }

    /// Closes stdin, and returns the rest of the output.
    pub fn finish(&mut self) -> (Vec<String>, ExitStatus) {
        self.stdin = None;
        self.wait()
    }

    pub fn wait(&mut self) -> (Vec<String>, ExitStatus) {
        wait_for("the program to exit", || self.child.try_wait().unwrap().is_some());
        (self.lines.iter().collect(), self.child.wait().unwrap())
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Whether there are any of these lines depends on the machine's speed.
pub fn is_heartbeat(line: &str) -> bool {
    line.starts_with("info nodes ")
}

/// All that the engine says to a script that is piped in at once, but for heartbeats.
pub fn replies(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Live::engine();
    engine.send(script);
    let (lines, status) = engine.finish();
    assert!(status.success(), "{status}");
    lines.into_iter().filter(|line| !is_heartbeat(line)).collect()
}

pub fn starting_with<'a>(lines: &'a [String], start: &str) -> Vec<&'a str> {
    lines.iter().map(String::as_str).filter(|line| line.starts_with(start)).collect()
}

/// The word after `name`.
pub fn field<'a>(line: &'a str, name: &str) -> &'a str {
    line.split(' ').skip_while(|&word| word != name).nth(1).unwrap_or_else(|| panic!("no {name} in {line:?}"))
}

/// Checks that the lines end with a scored `info` and a legal `bestmove` that begins its PV, and returns the `info`.
pub fn assert_plays_legally<'a>(lines: &'a [String], position: &str) -> &'a str {
    let [.., info, best] = lines else { panic!("{lines:?}") };
    assert!(info.starts_with("info depth ") && info.contains(" score "), "{info}");
    assert_eq!(field(info, "pv"), field(best, "bestmove"));
    position.parse::<Position>().unwrap().parse_move(field(best, "bestmove")).unwrap();
    info
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    pub fn failed_with(self, cause: &str) -> String {
        assert!(matches!(self.code, Some(1 | 2)) && self.stderr.contains(cause), "{:?}: {}", self.code, self.stderr);
        self.stdout
    }
}

pub fn run(arguments: &[&str], stdin: &str) -> Finished {
    finish(Command::new(PROGRAM).args(arguments), stdin)
}

pub fn finish(command: &mut Command, stdin: &str) -> Finished {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.to_owned());
    thread::spawn(move || pipe.write_all(stdin.as_bytes()));
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { code: output.status.code(), stdout, stderr }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A folder that is removed at the end of the test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}
