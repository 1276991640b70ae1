//! Lets Ctrl-C end work that runs without the GIL.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use pyo3::prelude::*;
use sumito::Stop;

pub const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(30);

/// Runs Python's signal handlers, but seldom enough that taking the GIL for them costs nothing.
pub struct SignalCheck {
    last_check: Instant,
}

impl SignalCheck {
    pub fn new() -> SignalCheck {
        SignalCheck { last_check: Instant::now() }
    }

    /// Fails with the exception that a handler raised, which is `KeyboardInterrupt` for Ctrl-C.
    pub fn check(&mut self) -> PyResult<()> {
        if self.last_check.elapsed() < SIGNAL_CHECK_INTERVAL {
            return Ok(());
        }
        let result = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
        self.last_check = Instant::now();
        result
    }
}

/// Runs `work` on another thread, while this one waits without the GIL. If a signal handler raises, the work is told to
/// stop, and the exception is passed on once it has.
pub fn run_until_interrupted<T: Send>(py: Python<'_>, work: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    py.detach(|| {
        let (stop, mut signals, (sender, ended)) = (&Stop::new(), SignalCheck::new(), mpsc::channel::<()>());
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                // Dropping the sender says that the work has ended, even by a panic.
                let _sender = sender;
                work(stop)
            })?;
            while ended.recv_timeout(SIGNAL_CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                signals.check().inspect_err(|_| stop.stop())?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
