use std::{
    sync::{
        Condvar, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

/// Lets another thread end one search, or tell it that its pondering is over. It may do so before the search begins.
#[derive(Debug, Default)]
pub(crate) struct Control {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    sleeper: Mutex<()>,
    changed: Condvar,
}

impl Control {
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
        self.wake();
    }

    pub fn ponder_hit(&self) {
        self.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub fn stop_flag(&self) -> &AtomicBool {
        &self.stopped
    }

    pub fn ponder_hit_at(&self) -> Option<Instant> {
        self.ponder_hit.get().copied()
    }

    /// Sleeps until it is stopped, `done` holds, or the time is up.
    pub(super) fn sleep(&self, longest: Duration, done: impl Fn() -> bool) {
        let guard = self.sleeper.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.wait_timeout_while(guard, longest, |()| !self.is_stopped() && !done()));
    }

    fn wake(&self) {
        // Taking the lock orders this after a sleeper's check, so that no wake-up is lost.
        drop(self.sleeper.lock());
        self.changed.notify_all();
    }
}
