//! Watching a search, and stopping it.

use std::{
    ops::{ControlFlow, Deref},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use super::{report::Report, table::TranspositionTable};
use crate::rules::Move;

/// Hears from a search as it runs, and can end it. It is called only on the thread that began the search.
///
/// A closure that takes a [`Progress`] is an observer, and so is a [`Stop`], or a pair of observers. `()` does nothing.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use sumito::{Engine, Game, Layout, Limits, Progress};
///
/// let mut depths = Vec::new();
/// let game = Game::new(Layout::BELGIAN_DAISY.position());
/// let report = Engine::new().search_with(&game, &Limits::default(), |progress: &Progress| {
///     depths.push(progress.best().depth);
///     if depths.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
/// });
/// assert_eq!((depths, report.best().depth), (vec![1, 2, 3], 3));
/// ```
pub trait Observer {
    /// Hears of each iteration that another would follow. `Break` ends the search there.
    fn on_iteration(&mut self, progress: &Progress) -> ControlFlow<()> {
        let _ = progress;
        ControlFlow::Continue(())
    }

    /// Hears twice a second that the search is still running, however long an iteration takes.
    fn on_heartbeat(&mut self, heartbeat: &Heartbeat) {
        let _ = heartbeat;
    }

    /// Whether to end the search now. It is asked every few dozen microseconds, so it must be quick.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// Whether the foe is still to move. The time limits start when this is first false. It is asked as often as
    /// [`Observer::should_stop`].
    fn is_pondering(&mut self) -> bool {
        false
    }
}

impl Observer for () {}

impl<F: FnMut(&Progress) -> ControlFlow<()>> Observer for F {
    fn on_iteration(&mut self, progress: &Progress) -> ControlFlow<()> {
        self(progress)
    }
}

/// Both hear of every iteration, and either can end the search.
impl<A: Observer, B: Observer> Observer for (A, B) {
    fn on_iteration(&mut self, progress: &Progress) -> ControlFlow<()> {
        let first = self.0.on_iteration(progress);
        self.1.on_iteration(progress)?;
        first
    }

    fn on_heartbeat(&mut self, heartbeat: &Heartbeat) {
        self.0.on_heartbeat(heartbeat);
        self.1.on_heartbeat(heartbeat);
    }

    fn should_stop(&mut self) -> bool {
        self.0.should_stop() || self.1.should_stop()
    }

    fn is_pondering(&mut self) -> bool {
        self.0.is_pondering() || self.1.is_pondering()
    }
}

/// Stops searches from another thread. Its clones share one flag, which stays set.
///
/// ```
/// use sumito::{Engine, Game, Layout, Limits, Stop};
///
/// let stop = Stop::new();
/// let button = stop.clone();
/// std::thread::spawn(move || button.stop());
/// let report = Engine::new().search_with(&Game::new(Layout::STANDARD.position()), &Limits::default(), &stop);
/// assert!(stop.is_stopped() && report.best_move().is_some());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A new flag, which is not set.
    pub fn new() -> Stop {
        Stop::default()
    }

    /// Ends every search that it observes, now or later.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Stop::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Observer for &Stop {
    fn should_stop(&mut self) -> bool {
        self.is_stopped()
    }
}

/// What a search is doing in the middle of an iteration.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Heartbeat {
    /// The positions that all threads have visited.
    pub nodes: u64,
    /// How long the search has run.
    pub elapsed: Duration,
    /// The share of the hash table that it has written, per mille.
    pub hash_fullness: u32,
    /// The first move that it is searching.
    pub current_move: Move,
}

/// The [`Report`] of a search that is still running.
pub struct Progress<'a> {
    pub(super) report: Report,
    pub(super) table: &'a TranspositionTable,
}

impl Progress<'_> {
    /// The share of the hash table that this search has written, per mille.
    pub fn hash_fullness(&self) -> u32 {
        self.table.fullness()
    }
}

impl Deref for Progress<'_> {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}
