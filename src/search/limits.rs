use std::time::Duration;

use crate::rules::Move;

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
    /// Time, which is used in full.
    pub movetime: Option<Duration>,
    /// Look for a win within so many plies.
    pub(crate) mate_plies: Option<u32>,
    /// Start no iteration after so many nodes.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) clock: Option<Clock>,
    /// Hold the result until told to stop.
    pub(crate) infinite: bool,
    /// Hold the result, and the clock, until told to stop or that the expected move was played.
    pub(crate) ponder: bool,
    /// The only first moves to consider; all if it is empty.
    pub(crate) moves: Vec<Move>,
}

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// Passes before the clock starts to run, and is lost if it is not used.
    pub delay: Duration,
    pub moves_to_go: Option<u32>,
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

    pub(crate) fn is_bounded(&self) -> bool {
        let counted = self.depth.or(self.mate_plies).is_some() || self.nodes.or(self.soft_nodes).is_some();
        counted || self.movetime.is_some() || self.clock.is_some()
    }
}
