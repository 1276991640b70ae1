use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::{Condvar, Mutex};

use crate::{
    platform::Instant,
    protocol::{command::Command, link::Hold},
};

/// A sleep can overrun, so the engine wakes this long before the end of `movetime` and spins for the rest.
const WAKE_EARLY: Duration = Duration::from_micros(500);

/// A command that can be stopped, from when it is read until it is done. It may be stopped before it begins.
#[derive(Default)]
pub(super) struct Job {
    infinite: bool,
    ponders: bool,
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    sleeper: Mutex<()>,
    changed: Condvar,
}

impl Job {
    /// Returns `None` for a short command, which cannot be stopped.
    pub fn of(command: &Command) -> Option<Job> {
        match command {
            Command::Go(go) => Some(Job { infinite: go.infinite, ponders: go.ponder, ..Job::default() }),
            Command::Enumerate(_) | Command::Perft { .. } | Command::Puzzle | Command::Bench => Some(Job::default()),
            _ => None,
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    pub fn ponder_hit(&self) {
        self.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    pub fn is_pondering(&self) -> bool {
        self.ponders && self.ponder_hit.get().is_none()
    }

    /// Whether it would run for ever without a further command.
    pub fn is_waiting(&self) -> bool {
        !self.is_stopped() && (self.infinite || self.is_pondering())
    }

    pub fn hold(&self, hold: Hold) {
        let mut sleeper = self.sleeper.lock();
        self.changed
            .wait_while(&mut sleeper, |()| !self.is_stopped() && (hold == Hold::UntilStop || self.is_pondering()));
        let Hold::For(time, started) = hold else { return };
        let started = self.ponder_hit.get().filter(|_| self.ponders).map_or(started, |&hit| hit.max(started));
        let sleep = time.saturating_sub(started.elapsed() + WAKE_EARLY);
        self.changed.wait_while_for(&mut sleeper, |()| !self.is_stopped(), sleep);
        drop(sleeper);
        while !self.is_stopped() && started.elapsed() < time {
            std::thread::yield_now();
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    fn wake(&self) {
        // Taking the lock orders this after a sleeper's check, so that no wake-up is lost.
        drop(self.sleeper.lock());
        self.changed.notify_all();
    }
}
