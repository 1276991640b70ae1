use crate::search::Clock;

/// What an engine is told that it may spend on one move.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Budget {
    /// Black's and White's clocks.
    Clocks([Clock; 2]),
    /// Milliseconds.
    Movetime(u32),
    Nodes(u64),
    Depth(u32),
}
