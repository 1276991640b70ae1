//! Starting threads.

use std::{iter, num::NonZeroUsize, sync::Mutex, thread};

pub(crate) use rayon::ThreadPool;

use super::memory::ResourceError;

pub(crate) const MAX_THREADS: usize = 256;

pub(crate) fn core_count() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS)
}

/// Shares a short job with a second thread, or does it alone if none can start. The two begin at opposite ends, so that
/// they do not fault on the same page. Unlike a pool, this leaves no thread behind for a caller who goes on to fork.
pub(crate) fn on_two_threads<T: Send>(parts: &mut [T], work: impl Fn(&mut T) + Sync) {
    let parts = Mutex::new(parts.iter_mut());
    let forwards = || iter::from_fn(|| parts.lock().ok()?.next()).for_each(&work);
    let backwards = || iter::from_fn(|| parts.lock().ok()?.next_back()).for_each(&work);
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, backwards);
        forwards();
        // The scope alone would not wait for the system to end the thread.
        if let Ok(Err(panic)) = helper.map(|helper| helper.join()) {
            std::panic::resume_unwind(panic);
        }
    });
}

pub(crate) fn thread_pool(count: usize) -> Result<ThreadPool, ResourceError> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("worker-{index}"));
    builder.build().map_err(|error| ResourceError::Threads(error.to_string()))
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
