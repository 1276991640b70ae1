use std::sync::Arc;

use crate::rules::Position;

/// The positions that a game has had twice, so that once more is a draw. One table serves every ply of the game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Repeats {
    /// Sorted keys, each with the ply of its second occurrence.
    keys: Arc<[(u64, usize)]>,
    /// The ply that the game is at. Occurrences after it do not count.
    ply: usize,
    /// The earliest of those second occurrences.
    first_ply: Option<usize>,
}

impl Repeats {
    pub fn among<'p>(positions: impl IntoIterator<Item = &'p Position>) -> Repeats {
        let mut all: Vec<_> = positions.into_iter().map(Position::key).zip(0..).collect();
        all.sort_unstable();
        let keys: Arc<[_]> =
            all.chunk_by(|one, other| one.0 == other.0).filter_map(|run| run.get(1).copied()).collect();
        Repeats { first_ply: keys.iter().map(|&(_, ply)| ply).min(), keys, ply: usize::MAX }
    }

    /// The repeats that the game had when it reached `ply`.
    pub fn after(&self, ply: usize) -> Repeats {
        Repeats { ply, ..self.clone() }
    }

    #[inline(always)]
    pub(super) fn any(&self) -> bool {
        self.first_ply.is_some_and(|first| first <= self.ply)
    }

    #[inline(always)]
    pub(super) fn contains(&self, key: u64) -> bool {
        self.keys.binary_search_by_key(&key, |entry| entry.0).is_ok_and(|at| self.keys[at].1 <= self.ply)
    }
}
