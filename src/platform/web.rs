//! Time and chance in WebAssembly, which has them only from the JavaScript around it.

use std::time::Duration;

// SAFETY: web/package/src/wasm.js supplies both with these types, and neither touches this module's memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// A monotonic clock, in milliseconds.
    safe fn now() -> f64;
    /// A random number from 0 to 1.
    safe fn random() -> f64;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub fn now() -> Instant {
        Instant(Duration::from_micros((now() * 1000.0) as u64))
    }

    pub fn elapsed(self) -> Duration {
        Instant::now().0.saturating_sub(self.0)
    }
}

pub(crate) fn random_seed() -> u64 {
    random().to_bits()
}
