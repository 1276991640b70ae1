//! Counting move paths on several threads.

use rayon::prelude::*;

use crate::{
    platform::{ResourceError, thread_pool},
    rules::{Move, Position, count_paths},
};

/// The paths of `depth` plies, at least 1, that begin with each legal move. `None` if `stop` cut it short.
pub(crate) fn divide(
    position: &Position,
    depth: u32,
    threads: usize,
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<Option<Vec<(Move, u64)>>, ResourceError> {
    let count = |first: Move| Some((first, count_paths(&position.after(first), depth - 1, stop)?));
    let firsts = position.legal_moves();
    Ok(match threads {
        1 => firsts.into_iter().map(count).collect(),
        _ => thread_pool(threads)?.install(|| firsts.into_par_iter().with_max_len(1).map(count).collect()),
    })
}
