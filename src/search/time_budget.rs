//! How much of a clock to spend on one move.

use std::time::Duration;

use super::limits::Clock;

/// Games last about 50 moves a side. Assuming fewer at first spends more on the early moves, which decide most games.
const MOVES_EXPECTED: u32 = 26;
/// No game is expected to have more moves to come than this.
const LONGEST_GAME: u64 = 1000;
/// The move overhead is kept in reserve for this multiple of the expected number of moves.
const OVERHEAD_MARGIN: u32 = 2;
/// However large that reserve is, this share of the clock may be spent on thinking.
const LEAST_SPENDABLE: f64 = 0.25;
/// The next iteration takes about as long as all before it, so none starts after this part of a move's share.
const LAST_START: f64 = 0.7;
/// A search is cut off at this multiple of a move's share.
const LONGEST_STRETCH: f64 = 4.0;
/// No move takes more than this share of the time on the clock.
const GREATEST_SHARE: f64 = 0.6;

/// Longer times are cut to this, some thirty years, so that arithmetic on them cannot overflow.
const LONGEST: Duration = Duration::from_secs(1 << 30);

#[derive(Clone, Copy, Debug)]
pub(super) struct TimeBudget {
    /// No iteration starts after this, when the best move is as steady as usual.
    soft: Duration,
    /// The search is cut off here.
    pub hard: Duration,
}

impl TimeBudget {
    /// `plies_left` are those before the length limit, if there is one.
    pub fn new(clock: &Clock, overhead: Duration, plies_played: u64, plies_left: Option<usize>) -> TimeBudget {
        let [remaining, increment, delay] =
            [clock.remaining, clock.increment, clock.delay].map(|time| time.min(LONGEST));
        let (charged_overhead, delay) = (overhead.saturating_sub(delay), delay.saturating_sub(overhead));
        let bank = remaining.saturating_sub(charged_overhead);
        let to_limit = plies_left.map(|plies| plies.div_ceil(2).min(u32::MAX as usize) as u32);
        let most_moves = clock.moves_to_go.into_iter().chain(to_limit).fold(u32::MAX, u32::min).max(1);
        // A game that has gone on for long is a stand-off, and likely to go on for as long again.
        let moves = MOVES_EXPECTED.max((plies_played / 2).min(LONGEST_GAME) as u32).min(most_moves);
        let reserve = charged_overhead.saturating_sub(increment) * ((OVERHEAD_MARGIN * moves).min(most_moves) - 1);
        let share = bank.saturating_sub(reserve).max(bank.mul_f64(LEAST_SPENDABLE)) / moves + increment.mul_f64(0.9);
        let hard = share.mul_f64(LONGEST_STRETCH).min(bank.mul_f64(GREATEST_SHARE));
        TimeBudget { soft: delay + share.min(hard).mul_f64(LAST_START), hard: delay + hard }
    }

    /// Whether to start another iteration. `dominance` is the best move's share of the nodes so far.
    pub fn permits_iteration(&self, elapsed: Duration, dominance: f64) -> bool {
        elapsed < self.soft.mul_f64(1.8 - 1.25 * dominance)
    }
}
