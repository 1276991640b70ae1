//! Lines to and from an engine, with a deadline on every reply.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use super::{
    launch::Launch,
    process::{Heard, Process},
};
use crate::{notation::Quoted, protocol::Dialect};

const QUIT_TIME: Duration = Duration::from_millis(500);
/// How often a wait looks to see whether it has been called off or is to stop.
const PATIENCE: Duration = Duration::from_millis(20);
/// More output than this for one reply, plus as much again for every ten seconds, is a flood.
const FLOOD_BYTES: f64 = (4 << 20) as f64;
const FLOOD_LINES: f64 = 50_000.0;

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

pub(crate) struct Client {
    pub(super) process: Process,
    /// `None` for a protocol with no handshake.
    pub(super) dialect: Option<Dialect>,
    called_off: Arc<AtomicBool>,
    /// Once this is set, a wait sends `stop`.
    pub stop_request: Option<Arc<AtomicBool>>,
}

impl Client {
    /// Setting `called_off` ends any wait. The calling thread must outlive the client.
    pub fn spawn(launch: &Launch, called_off: Arc<AtomicBool>) -> io::Result<Client> {
        Ok(Client {
            process: Process::spawn(launch)?,
            dialect: launch.protocol.dialect(),
            called_off,
            stop_request: None,
        })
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

    /// The next line that is not blank, and when it arrived.
    pub fn read_line(&mut self, longest: Duration) -> Result<(String, Instant), Fault> {
        self.read_until(longest, |line| (!line.is_empty()).then(|| line.to_owned()))
    }

    /// Asks the engine to exit, and kills it if it does not. Returns whether it did. Dropping a client kills at once.
    pub fn quit(mut self) -> bool {
        if self.dialect.is_some() {
            self.send("quit");
        }
        self.process.let_finish(QUIT_TIME)
    }
}
