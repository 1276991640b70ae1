//! How much of a clock to spend on one move.

use std::time::Duration;

use super::limits::Clock;

/// Games last about 50 moves a side. Assuming fewer throughout spends more on the early moves, which decide most games.
const MOVES_EXPECTED: u32 = 26;
/// The next iteration takes about as long as all before it, so the last one starts well before the share is spent.
const LAST_START: f64 = 0.7;
const LONGEST_STRETCH: f64 = 4.0;
/// Of the time on the clock, no move takes more than this.
const GREATEST_SHARE: f64 = 0.6;

/// Some thirty years, which keeps all arithmetic on times in range.
const LONGEST: Duration = Duration::from_secs(1 << 30);

#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// No iteration starts after this, when the best move is as steady as usual.
    soft: Duration,
    /// The search is cut off here.
    pub hard: Duration,
}

impl Allowance {
    pub fn new(clock: &Clock, overhead: Duration) -> Allowance {
        let [remaining, increment, delay] =
            [clock.remaining, clock.increment, clock.delay].map(|time| time.min(LONGEST));
        let (bank, delay) = (remaining.saturating_sub(overhead.saturating_sub(delay)), delay.saturating_sub(overhead));
        let moves = clock.moves_to_go.map_or(MOVES_EXPECTED, |moves| moves.clamp(1, MOVES_EXPECTED));
        let share = bank / moves + increment.mul_f64(0.9);
        let hard = share.mul_f64(LONGEST_STRETCH).min(bank.mul_f64(GREATEST_SHARE));
        Allowance { soft: delay + share.min(hard).mul_f64(LAST_START), hard: delay + hard }
    }

    /// Whether to start another iteration. `dominance` is the best move's share of the nodes so far.
    pub fn permits_iteration(&self, elapsed: Duration, dominance: f64) -> bool {
        elapsed < self.soft.mul_f64(1.8 - 1.25 * dominance)
    }
}
