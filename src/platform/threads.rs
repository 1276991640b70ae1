//! Starting threads, so that a machine which cannot have them says so and the process lives on.

use std::{
    io, iter,
    num::NonZeroUsize,
    sync::{Mutex, mpsc},
    thread,
};

pub(crate) use rayon::ThreadPool;

use super::memory::{ResourceError, ensure_address_space};

pub(crate) const MAX_THREADS: usize = 256;

/// A thread that runs out of address space as it starts aborts the process. It needs a stack, and glibc may take 64 MiB
/// for its heap. The rest is left for the work that it does.
const ROOM_TO_START: usize = 96 << 20;

pub(crate) fn core_count() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS)
}

/// Shares a short job with a second thread, which has ended when this returns. If there can be none, the caller does it all.
/// They begin at opposite ends, so that they do not wait for the same page.
pub(crate) fn on_two_threads<T: Send>(parts: &mut [T], work: impl Fn(&mut T) + Sync) {
    let parts = Mutex::new(parts.iter_mut());
    let forwards = || iter::from_fn(|| parts.lock().ok()?.next()).for_each(&work);
    let backwards = || iter::from_fn(|| parts.lock().ok()?.next_back()).for_each(&work);
    thread::scope(|scope| {
        let helper = ensure_address_space(ROOM_TO_START)
            .and_then(|()| thread::Builder::new().spawn_scoped(scope, backwards))
            .inspect_err(|error| log::debug!("no second thread: {error}"));
        forwards();
        // The scope alone would not wait for the system to end the thread.
        if let Ok(Err(panic)) = helper.map(|helper| helper.join()) {
            std::panic::resume_unwind(panic);
        }
    });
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
pub(crate) fn thread_pool_with<T>(
    count: usize,
    state: impl Fn() -> io::Result<T>,
) -> Result<(ThreadPool, Vec<T>), ResourceError> {
    let states = (0..count).map(|_| ensure_address_space(ROOM_TO_START).and_then(|()| state()));
    let states = states.collect::<io::Result<_>>().map_err(|error| ResourceError::Threads(error.to_string()))?;
    Ok((thread_pool(count)?, states))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_threads_do_each_part_once() {
        for count in [0, 1, 2, 3, 1000] {
            let mut visits = vec![0; count];
            on_two_threads(&mut visits, |visit| *visit += 1);
            assert_eq!(visits, vec![1; count]);
        }
    }
}
