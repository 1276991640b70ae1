//! The server's limits, which `docs/limits.md` states.

use std::time::{Duration, Instant};

pub(super) const SOCKETS: usize = 256;
/// The connections that are not WebSockets.
pub(super) const HTTP_CONNECTIONS: usize = 256;
pub(super) const OPEN_GAMES: usize = 100;
pub(super) const SAVED_GAMES: usize = 1000;
/// Games and files that are only being looked at.
pub(super) const DRAFTS: usize = 50;
pub(super) const OPENED_FILES: usize = 4;
pub(super) const MESSAGE_BYTES: usize = 16 << 10;
pub(super) const UPLOAD_BYTES: usize = 2 << 20;
pub(super) const ENGINES: usize = 4;
/// One engine is left for the computer's moves and for hints.
pub(super) const ANALYSES: usize = ENGINES - 1;

#[derive(Clone, Copy)]
pub(super) struct Timeouts {
    /// For a request's headers. It is also how long an idle connection is kept.
    pub headers: Duration,
    pub body: Duration,
    /// For a browser to name its game, and to take each message that it is sent.
    pub message: Duration,
    /// Pings find dead connections, and keep tunnels from closing idle ones.
    pub ping_interval: Duration,
}

impl Timeouts {
    /// The documented timeouts, divided by `divisor`.
    pub fn divided_by(divisor: u32) -> Timeouts {
        let [headers, body, message, ping_interval] =
            [10, 30, 10, 3].map(|seconds| Duration::from_secs(seconds) / divisor);
        Timeouts { headers, body, message, ping_interval }
    }
}

/// A token bucket, which lets a connection send `BURST` messages at once and then `PER_SECOND` a second.
pub(super) struct RateLimit {
    credit: f64,
    last: Instant,
}

impl RateLimit {
    const BURST: f64 = 100.0;
    pub const PER_SECOND: f64 = 50.0;

    pub fn new() -> RateLimit {
        RateLimit { credit: RateLimit::BURST, last: Instant::now() }
    }

    pub fn allows(&mut self) -> bool {
        let waited = std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f64();
        self.credit = (self.credit + waited * RateLimit::PER_SECOND).min(RateLimit::BURST) - 1.0;
        self.credit >= 0.0
    }
}
