//! Starting threads, so that a machine which cannot have them says so and the process lives on.

use std::{io, num::NonZeroUsize, sync::mpsc, thread};

pub(crate) use rayon::ThreadPool;

use super::memory::{ResourceError, ensure_address_space};

pub(crate) const MAX_THREADS: usize = 256;

/// A thread that runs out of address space as it starts aborts the process. It needs a stack, and glibc may take 64 MiB
/// for its heap. The rest is left for the work that it does.
const ROOM_TO_START: usize = 96 << 20;

pub(crate) fn core_count() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS)
}

/// Starts the threads one at a time, each only if there is room for it.
pub(crate) fn thread_pool(count: usize) -> Result<ThreadPool, ResourceError> {
    let start = |worker: rayon::ThreadBuilder| {
        ensure_address_space(ROOM_TO_START)?;
        let (started, has_started) = mpsc::channel();
        thread::Builder::new().name(format!("worker-{}", worker.index())).spawn(move || {
            let _ = started.send(());
            worker.run();
        })?;
        has_started.recv().map_err(io::Error::other)
    };
    let built = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(start).build();
    built.map_err(|error| ResourceError::Threads(error.to_string()))
}

/// A pool, and a state for each of its threads. Each state is made only if there is room for it.
pub(crate) fn thread_pool_with<T>(count: usize, state: impl Fn() -> T) -> Result<(ThreadPool, Vec<T>), ResourceError> {
    let states = (0..count).map(|_| ensure_address_space(ROOM_TO_START).map(|()| state()));
    let states = states.collect::<io::Result<_>>().map_err(|error| ResourceError::Threads(error.to_string()))?;
    Ok((thread_pool(count)?, states))
}
