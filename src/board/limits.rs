//! The server's limits, which `docs/board.md` states.

use std::time::Instant;

pub(super) const CONNECTIONS: usize = 256;
pub(super) const OPEN_GAMES: usize = 100;
pub(super) const SAVED_GAMES: usize = 1000;
pub(super) const GAME_PLIES: usize = 2000;
pub(super) const MESSAGE_BYTES: usize = 16 << 10;
pub(super) const UPLOAD_BYTES: usize = 2 << 20;
pub(super) const GAMES_IN_UPLOAD: usize = 1000;
pub(super) const NAME_LENGTH: usize = 40;
pub(super) const CHAT_LENGTH: usize = 500;
pub(super) const CHAT_MESSAGES: usize = 1000;
/// Engine processes that search. One more answers questions about the rules.
pub(super) const SEARCHERS: usize = 4;
/// In MiB.
pub(super) const SEARCHER_HASH: u32 = 32;

/// Lets one connection send a burst of messages, and then so many a second.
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
