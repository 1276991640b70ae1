//! Counting move paths. Repetition and the length limit play no part; a sixth ejection ends a path.

use super::{bitboards::Bitboards, movegen::MoveList, position::Position};
use crate::platform::simd::{Simd, with_simd};

/// A count of up to this depth takes a fraction of a millisecond, so it is finished even after a stop.
const PROMPT_PLIES: usize = 3;

/// The number of move paths of the given depth from a position. `None` if `stop` cut the count short.
pub(crate) fn count_paths(position: &Position, plies: u32, stop: &dyn Fn() -> bool) -> Option<u64> {
    let mut lists: Vec<_> = (0..plies).map(|_| MoveList::new()).collect();
    with_simd!(|simd| count(simd, &position.board, &mut lists, stop))
}

/// Counts paths with one ply for each of `lists`.
fn count<S: Simd>(simd: S, board: &Bitboards, lists: &mut [MoveList], stop: &dyn Fn() -> bool) -> Option<u64> {
    simd.run(
        #[inline(always)]
        || {
            let Some((list, deeper)) = lists.split_first_mut() else { return Some(1) };
            if board.is_decided() {
                return Some(0);
            } else if deeper.is_empty() {
                return Some(board.count_moves(simd));
            } else if deeper.len() >= PROMPT_PLIES && stop() {
                return None;
            }
            board.list_moves(simd, list);
            if deeper.len() == 1 {
                return Some(board.count_replies(simd, list));
            }
            let mut paths = 0;
            for next in list.iter() {
                paths += count(simd, &board.after(next), deeper, stop)?;
            }
            Some(paths)
        },
    )
}
