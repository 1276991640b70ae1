//! All that differs by machine: instructions, time, threads, memory and safe writes to files.

#[cfg(not(target_family = "wasm"))]
pub(crate) mod append_file;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod atomic_file;
mod hangup;
mod memory;
mod pages;
pub(crate) mod simd;
mod threads;
#[cfg(target_family = "wasm")]
mod web;

/// The one clock that the engine reads.
#[cfg(not(target_family = "wasm"))]
pub(crate) use std::time::Instant;

pub(crate) use hangup::wait_for_stdout_to_close;
pub use memory::ResourceError;
pub(crate) use memory::{Claim, ensure_room};
pub(crate) use pages::Pages;
pub(crate) use threads::{MAX_THREADS, ThreadPool, core_count, on_two_threads, thread_pool};
#[cfg(target_family = "wasm")]
pub(crate) use web::{Instant, random_seed};

/// Marks a branch as rare, so that the compiler moves its code out of the hot path.
#[cold]
#[inline]
pub(crate) const fn cold_path() {}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn random_seed() -> u64 {
    rand::random()
}
