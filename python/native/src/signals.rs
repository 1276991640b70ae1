//! Lets Ctrl-C end work that runs without the GIL.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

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
