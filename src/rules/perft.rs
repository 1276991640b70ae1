//! Counting move paths. Repetition and the length limit play no part; a sixth ejection ends a path.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::{bitboards::Bitboards, movegen::MoveList, moves::Move, position::Position};
use crate::platform::simd::{Simd, with_simd};

/// A count of so many plies takes a fraction of a millisecond, so it is finished even after a stop.
const PROMPT_PLIES: usize = 3;

/// The paths of `depth` plies, at least 1, that begin with each legal move, counted on rayon's current pool.
/// `None` if `stop` cut it short.
pub(crate) fn divide(position: &Position, depth: u32, stop: &AtomicBool) -> Option<Vec<(Move, u64)>> {
    let count = |first: Move| {
        let mut lists: Vec<_> = (1..depth).map(|_| MoveList::new()).collect();
        Some((first, with_simd!(|simd| count_paths(simd, &position.board.after(first), &mut lists, stop))?))
    };
    position.legal_moves().into_par_iter().with_max_len(1).map(count).collect()
}

/// Counts paths with one ply for each of `lists`.
fn count_paths<S: Simd>(simd: S, board: &Bitboards, lists: &mut [MoveList], stop: &AtomicBool) -> Option<u64> {
    simd.run(
        #[inline(always)]
        || {
            let Some((list, deeper)) = lists.split_first_mut() else { return Some(1) };
            if board.is_decided() {
                return Some(0);
            } else if deeper.is_empty() {
                return Some(board.count_moves(simd));
            } else if deeper.len() >= PROMPT_PLIES && stop.load(Ordering::Relaxed) {
                return None;
            }
            board.list_moves(simd, list);
            let mut paths = 0;
            for next in list.iter() {
                let child = board.after(next);
                paths += match deeper.len() {
                    1 if child.is_decided() => 0,
                    1 => child.count_moves(simd),
                    _ => count_paths(simd, &child, deeper, stop)?,
                };
            }
            Some(paths)
        },
    )
}
