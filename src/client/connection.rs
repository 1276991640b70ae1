//! Drives an engine as a subprocess, over UCI, UGI or Steinbeisser's one-line protocol, with a deadline on every reply.

use std::{
    io,
    path::PathBuf,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::process::{Heard, Process};
use crate::{
    notation::Quoted,
    protocol::{Dialect, Info, words::split_word},
};

pub(crate) const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const QUIT_TIME: Duration = Duration::from_millis(500);
/// How often a wait looks to see whether it has been called off or is to stop.
const PATIENCE: Duration = Duration::from_millis(20);
/// More output than this for one reply, plus as much again for every ten seconds, is a flood.
const FLOOD_BYTES: f64 = (4 << 20) as f64;
const FLOOD_LINES: f64 = 50_000.0;
const MOST_OPTIONS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    Uci,
    Ugi,
    Fenline,
}

/// How to start an engine.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub protocol: Protocol,
}

impl Launch {
    /// A UCI engine with no arguments.
    #[cfg_attr(not(feature = "board"), expect(dead_code))]
    pub fn new(program: PathBuf) -> Launch {
        Launch { program, arguments: Vec::new(), protocol: Protocol::Uci }
    }
}

/// Why there was no reply. After any of these the engine is of no further use.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("crashed ({})", Quoted(.0).bare())]
    Crashed(String),
    #[error("timed out")]
    TimedOut,
    #[error("flooded its output")]
    Flooded,
    #[error("was interrupted")]
    CalledOff,
}

/// What an engine says of itself in the handshake.
#[derive(Debug, Default)]
pub(crate) struct Identity {
    pub name: Option<String>,
    options: Vec<String>,
}

impl Identity {
    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|listed| listed.eq_ignore_ascii_case(name))
    }
}

pub(crate) struct Client {
    process: Process,
    protocol: Protocol,
    called_off: Arc<AtomicBool>,
    /// Once this is set, a wait sends `stop`.
    pub stop_request: Option<Arc<AtomicBool>>,
}

impl Client {
    /// Setting `called_off` ends any wait. The calling thread must outlive the client.
    pub fn spawn(launch: &Launch, called_off: Arc<AtomicBool>) -> io::Result<Client> {
        let mut command = Command::new(&launch.program);
        command.args(&launch.arguments);
        Ok(Client { process: Process::spawn(command)?, protocol: launch.protocol, called_off, stop_request: None })
    }

    pub fn send(&self, lines: impl Into<String>) {
        self.process.send(lines.into());
    }

    /// Hands each line to `on_line` until that returns something. Returns it, and when its line arrived.
    pub fn read_until<T>(
        &mut self,
        longest: Duration,
        mut on_line: impl FnMut(&str) -> Option<T>,
    ) -> Result<(T, Instant), Fault> {
        let started = Instant::now();
        let (mut bytes, mut lines) = (0.0, 0.0);
        loop {
            let left = longest.saturating_sub(started.elapsed());
            if self.called_off.load(Ordering::Relaxed) {
                return Err(Fault::CalledOff);
            }
            if self.stop_request.take_if(|requested| requested.load(Ordering::Relaxed)).is_some() {
                self.send("stop");
            }
            match self.process.listen(left.min(PATIENCE)) {
                Heard::Line(line, arrived) => {
                    let waited = arrived.saturating_duration_since(started);
                    (bytes, lines) = (bytes + line.len() as f64, lines + 1.0);
                    // At the deadline, a tenth of the limit shows that flooding was the cause.
                    let allowed = if waited > longest { 0.1 } else { 1.0 } * (1.0 + waited.as_secs_f64() / 10.0);
                    if bytes > FLOOD_BYTES * allowed || lines > FLOOD_LINES * allowed {
                        return Err(Fault::Flooded);
                    } else if waited > longest {
                        return Err(Fault::TimedOut);
                    } else if let Some(found) = on_line(&line) {
                        return Ok((found, arrived));
                    }
                }
                Heard::EndlessLine => return Err(Fault::Flooded),
                Heard::Closed => return Err(Fault::Crashed(self.process.post_mortem())),
                Heard::Nothing if left.is_zero() => return Err(Fault::TimedOut),
                Heard::Nothing => {}
            }
        }
    }

    /// `None` for a protocol with no handshake.
    fn dialect(&self) -> Option<Dialect> {
        match self.protocol {
            Protocol::Uci => Some(Dialect::Uci),
            Protocol::Ugi => Some(Dialect::Ugi),
            Protocol::Fenline => None,
        }
    }

    pub fn handshake(&mut self) -> Result<Identity, Fault> {
        let mut identity = Identity::default();
        let Some(dialect) = self.dialect() else { return Ok(identity) };
        let done = format!("{dialect}ok");
        self.send(dialect.to_string());
        self.read_until(HANDSHAKE_TIME, |line| {
            if let Some(name) = line.strip_prefix("id name ") {
                identity.name = Some(Quoted(name.trim()).bare());
            } else if let Some((name, _)) = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "))
                && identity.options.len() < MOST_OPTIONS
            {
                identity.options.push(Quoted(name.trim()).bare());
            }
            (line == done).then_some(())
        })?;
        Ok(identity)
    }

    /// Sets options, and returns the engine's first complaint about them, if it has one.
    pub fn set_options(&mut self, options: &[(String, String)]) -> Result<Option<String>, Fault> {
        let lines = options.iter().map(|(name, value)| format!("setoption name {name} value {value}\n"));
        self.send_and_wait(lines.collect())
    }

    pub fn new_game(&mut self) -> Result<(), Fault> {
        let lines = self.dialect().map_or_else(String::new, |dialect| format!("{dialect}newgame\n"));
        self.send_and_wait(lines).map(drop)
    }

    fn send_and_wait(&mut self, lines: String) -> Result<Option<String>, Fault> {
        let mut complaint = None;
        if self.dialect().is_some() {
            self.send(lines + "isready");
            self.read_until(HANDSHAKE_TIME, |line| {
                complaint = complaint.take().or_else(|| line.strip_prefix("info string error: ").map(str::to_owned));
                (line == "readyok").then_some(())
            })?;
        }
        Ok(complaint)
    }

    /// Waits for `bestmove`, and returns its move and when it came.
    pub fn read_best_move(
        &mut self,
        longest: Duration,
        mut on_info: impl FnMut(Info),
    ) -> Result<(String, Instant), Fault> {
        self.read_until(longest, |line| match split_word(line) {
            ("bestmove", rest) => Some(split_word(rest).0.to_owned()),
            _ => {
                Info::parse(line).into_iter().for_each(&mut on_info);
                None
            }
        })
    }

    /// Asks the engine to exit, and kills it if it does not. Merely dropping a client kills at once.
    pub fn quit(mut self) {
        if self.dialect().is_some() {
            self.send("quit");
        }
        self.process.let_finish(QUIT_TIME);
    }
}
