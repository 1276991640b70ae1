//! A parallel map that keeps its input's order, reads no further ahead than it must, and so runs in constant memory.

use std::collections::BTreeMap;

use parking_lot::{Condvar, Mutex};
use rayon::ThreadPool;

/// How many results may wait for one slow item before them.
const MAX_WAITING: usize = 4096;

struct OutputQueue<R, F, E> {
    next: usize,
    waiting: BTreeMap<usize, R>,
    deliver: F,
    error: Option<E>,
}

/// Maps `items` on the pool, with one of `workers` for each thread, and delivers each result as soon as its turn comes.
/// It ends early at the first error from `deliver`.
pub(crate) fn map_in_order<W: Send, T, R: Send, E: Send>(
    pool: &ThreadPool,
    workers: &mut [W],
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) -> R + Sync,
    deliver: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let items = Mutex::new(items.fuse().enumerate());
    let queue = Mutex::new(OutputQueue { next: 0, waiting: BTreeMap::new(), deliver, error: None });
    let has_room = Condvar::new();
    let next_item = || items.lock().next();
    let run = |worker: &mut W| {
        while let Some((nth, item)) = next_item() {
            let result = work(worker, item);
            let mut guard = queue.lock();
            let state = &mut *guard;
            state.waiting.insert(nth, result);
            let was_full = state.waiting.len() >= MAX_WAITING;
            while state.error.is_none()
                && let Some(result) = state.waiting.remove(&state.next)
            {
                state.error = (state.deliver)(result).err();
                state.next += 1;
            }
            if was_full {
                has_room.notify_all();
            }
            has_room.wait_while(&mut guard, |state| state.waiting.len() >= MAX_WAITING && state.error.is_none());
            if guard.error.is_some() {
                return;
            }
        }
    };
    pool.scope(|scope| workers.iter_mut().for_each(|worker| scope.spawn(|_| run(worker))));
    queue.into_inner().error.map_or(Ok(()), Err)
}
