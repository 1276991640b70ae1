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
    process::{Process, Received},
};
use crate::{notation::Quoted, protocol::Dialect};

const REPLY_TIMEOUT: Duration = Duration::from_secs(10);
const QUIT_TIME: Duration = Duration::from_millis(500);
/// A wait that wakes later than this shows that this program was not running, as after Ctrl-Z or while a virtual
/// machine was paused. The engine is not charged for that time.
const STALL: Duration = Duration::from_millis(200);
/// How often a wait checks `cancelled` and `stop_request`.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// An engine floods if its output for one reply passes either limit times `1 + seconds waited / 10`.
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
    Cancelled,
}

pub(crate) struct Client {
    pub(super) process: Process,
    /// `None` for a protocol with no handshake.
    pub(super) dialect: Option<Dialect>,
    cancelled: Arc<AtomicBool>,
    /// How long the engine may take over a reply that needs no search.
    pub reply_timeout: Duration,
    /// Once this is set, a wait sends `stop`.
    pub stop_request: Option<Arc<AtomicBool>>,
}

impl Client {
    /// Setting `cancelled` ends any wait.
    pub fn spawn(launch: &Launch, cancelled: Arc<AtomicBool>) -> io::Result<Client> {
        Ok(Client {
            process: Process::spawn(launch)?,
            dialect: launch.protocol.dialect(),
            cancelled,
            reply_timeout: REPLY_TIMEOUT,
            stop_request: None,
        })
    }

    pub fn send(&self, lines: impl Into<String>) {
        self.process.send(lines.into());
    }

    /// Hands each line to `on_line` until that returns something. Returns it, and how long its line took.
    pub fn read_until<T>(
        &mut self,
        timeout: Duration,
        mut on_line: impl FnMut(&str) -> Option<T>,
    ) -> Result<(T, Duration), Fault> {
        let mut started = Instant::now();
        let mut last_poll = started;
        let (mut bytes, mut lines) = (0.0, 0.0);
        loop {
            let left = timeout.saturating_sub(last_poll.saturating_duration_since(started));
            if self.cancelled.load(Ordering::Relaxed) {
                return Err(Fault::Cancelled);
            }
            if self.stop_request.take_if(|requested| requested.load(Ordering::Relaxed)).is_some() {
                self.send("stop");
            }
            let received = self.process.receive(left.min(POLL_INTERVAL));
            let gap = last_poll.elapsed();
            last_poll += gap;
            if gap > STALL {
                started += gap;
            }
            match received {
                Received::Line(line, arrived) => {
                    let waited = arrived.saturating_duration_since(started);
                    (bytes, lines) = (bytes + line.len() as f64, lines + 1.0);
                    // An engine that is late with a tenth of the limit already sent is reported as flooding, not as slow.
                    let allowed = if waited > timeout { 0.1 } else { 1.0 } * (1.0 + waited.as_secs_f64() / 10.0);
                    if bytes > FLOOD_BYTES * allowed || lines > FLOOD_LINES * allowed {
                        return Err(Fault::Flooded);
                    } else if waited > timeout {
                        return Err(Fault::TimedOut);
                    } else if let Some(found) = on_line(&line) {
                        return Ok((found, waited));
                    }
                }
                Received::EndlessLine => return Err(Fault::Flooded),
                Received::Closed => return Err(Fault::Crashed(self.process.describe_exit())),
                Received::Nothing if left.is_zero() => return Err(Fault::TimedOut),
                Received::Nothing => {}
            }
        }
    }

    /// The next line that is not blank, and how long it took.
    pub fn read_line(&mut self, timeout: Duration) -> Result<(String, Duration), Fault> {
        self.read_until(timeout, |line| (!line.is_empty()).then(|| line.to_owned()))
    }

    /// Asks the engine to exit, and kills it if it does not. Returns whether it did. Dropping a client kills at once.
    pub fn quit(mut self) -> bool {
        if self.dialect.is_some() {
            self.send("quit");
        }
        self.process.wait_for_exit(QUIT_TIME)
    }
}
