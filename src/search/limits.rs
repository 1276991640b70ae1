use std::time::Duration;

use super::repeats::Repeats;
use crate::rules::{Move, Position};

/// When a search ends: at the first limit that it reaches.
///
/// ```
/// use std::time::Duration;
///
/// let mut limits = sumito::Limits::depth(12);
/// limits.movetime = Some(Duration::from_millis(500));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Plies. A depth of 0 counts as 1.
    pub depth: Option<u32>,
    /// Positions visited, by all threads together.
    pub nodes: Option<u64>,
    /// Time. A search that has nothing more to find, such as after a forced win, returns sooner.
    pub movetime: Option<Duration>,
    /// Look for a win within this number of plies, and give up a few plies deeper.
    pub mate_plies: Option<u32>,
    /// The mover's clock, of which the engine spends what it sees fit.
    pub clock: Option<Clock>,
    /// The only first moves to consider. Those that are not legal are ignored, and with none left all moves count.
    pub root_moves: Vec<Move>,
    /// Start no further iteration once this number of nodes has been visited.
    pub(crate) soft_nodes: Option<u64>,
    /// The positions that the game has repeated, for a caller that passes a position without its history.
    pub(crate) repeats: Option<Repeats>,
}

/// The clock of the side to move.
///
/// ```
/// use std::time::Duration;
///
/// let mut clock = sumito::Clock::new(Duration::from_secs(60), Duration::from_secs(1));
/// clock.moves_to_go = Some(20);
/// let limits = sumito::Limits::clock(clock);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// What it shows.
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// Passes before the clock starts to run, and is lost if it is not used.
    pub delay: Duration,
    /// Moves until it is refilled.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock with no delay, which is never refilled.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, ..Clock::default() }
    }
}

impl Limits {
    /// A depth and no other limit.
    pub fn depth(plies: u32) -> Limits {
        Limits { depth: Some(plies), ..Limits::default() }
    }

    /// A number of nodes and no other limit.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// A time and no other limit.
    pub fn movetime(time: Duration) -> Limits {
        Limits { movetime: Some(time), ..Limits::default() }
    }

    /// A clock and no other limit.
    pub fn clock(clock: Clock) -> Limits {
        Limits { clock: Some(clock), ..Limits::default() }
    }

    /// A search for a win within `plies`, with no other limit.
    pub fn mate(plies: u32) -> Limits {
        Limits { mate_plies: Some(plies), ..Limits::default() }
    }

    /// The legal moves that a search may begin with, each once.
    pub(super) fn first_moves(&self, position: &Position) -> Vec<Move> {
        let mut chosen = Vec::new();
        for &named in &self.root_moves {
            if position.play(named).is_ok() && !chosen.contains(&named) {
                chosen.push(named);
            }
        }
        if chosen.is_empty() { position.legal_moves() } else { chosen }
    }

    pub(crate) fn is_bounded(&self) -> bool {
        let counted = self.depth.or(self.mate_plies).is_some() || self.nodes.or(self.soft_nodes).is_some();
        counted || self.movetime.is_some() || self.clock.is_some()
    }
}
