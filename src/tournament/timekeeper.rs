//! One side's time in one game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::time_control::{Limit, TimeControl};
use crate::{
    client::{Budget, Protocol, codingame},
    rules::Color,
    search::Clock,
};

/// An engine uses its move time in full, so its reply always comes a moment after. More than this is an overrun.
const OVERRUN_LAG: Duration = Duration::from_millis(5);

/// Under a move time, each move may be this late for free: on a busy machine a reply waits for a core at each end of the
/// pipe. What a move does not use repays the debt, so that rare delays never add up to a forfeit.
const FREE_LAG: Duration = Duration::from_millis(20);

/// How long an engine may take beyond what it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Timeouts {
    /// How many milliseconds an engine may be behind in one game, on a clock or under a move time.
    pub margin: u32,
    /// Seconds, for a move that is limited by nodes or depth.
    pub timeout: u32,
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        Timeouts { margin: 1000, timeout: 60 }
    }
}

pub(super) struct Timekeeper {
    limit: Limit,
    timeouts: Timeouts,
    protocol: Protocol,
    /// At most one of `remaining` and `debt` is above zero.
    remaining: Duration,
    debt: Duration,
    moves: u32,
    /// Moves that came late, but within the margin.
    pub overruns: u32,
}

impl Timekeeper {
    pub fn new(limit: Limit, timeouts: Timeouts, protocol: Protocol) -> Timekeeper {
        let remaining =
            if let Limit::Tc(control) = limit { Duration::from_millis(control.base) } else { Duration::ZERO };
        Timekeeper { limit, timeouts, protocol, remaining, debt: Duration::ZERO, moves: 0, overruns: 0 }
    }

    /// The limit that `side` is told. Some engines need both clocks, so an opponent without one gets a copy of its own.
    pub fn budget(both: &[Timekeeper; 2], side: Color) -> Budget {
        let own = &both[side.index()];
        match own.limit {
            Limit::Tc(own_control) => Budget::Clocks(both.each_ref().map(|keeper| match keeper.limit {
                Limit::Tc(control) => keeper.clock(control),
                _ => own.clock(own_control),
            })),
            Limit::Movetime(milliseconds) => Budget::Movetime(milliseconds),
            Limit::Nodes(nodes) => Budget::Nodes(nodes),
            Limit::Depth(depth) => Budget::Depth(depth),
        }
    }

    fn clock(&self, control: TimeControl) -> Clock {
        Clock {
            delay: Duration::from_millis(control.delay),
            moves_to_go: control.moves.map(|period| period.get() - self.moves % period),
            ..Clock::new(self.remaining, Duration::from_millis(control.increment))
        }
    }

    fn move_time(&self, milliseconds: u32) -> Duration {
        let is_starting_up = self.protocol == Protocol::CodinGame && self.moves == 0;
        Duration::from_millis(milliseconds.max(if is_starting_up { codingame::FIRST_MOVE_TIME } else { 0 }).into())
    }

    /// How long the next move may take before it forfeits.
    pub fn timeout(&self) -> Duration {
        let margin = Duration::from_millis(self.timeouts.margin.into()).saturating_sub(self.debt);
        match self.limit {
            Limit::Tc(control) => self.remaining + Duration::from_millis(control.delay) + margin,
            Limit::Movetime(milliseconds) => self.move_time(milliseconds) + margin,
            Limit::Nodes(_) | Limit::Depth(_) => Duration::from_secs(self.timeouts.timeout.into()),
        }
    }

    pub fn charge(&mut self, elapsed: Duration) {
        let is_late = match self.limit {
            Limit::Tc(control) => {
                let charged = elapsed.saturating_sub(Duration::from_millis(control.delay));
                let is_refilled = self.clock(control).moves_to_go == Some(1);
                let gain =
                    Duration::from_millis(control.increment.saturating_add(control.base * u64::from(is_refilled)));
                let (is_late, credit, debit) = (charged > self.remaining, self.remaining + gain, self.debt + charged);
                (self.remaining, self.debt) = (credit.saturating_sub(debit), debit.saturating_sub(credit));
                is_late
            }
            Limit::Movetime(milliseconds) => {
                let lateness = elapsed.saturating_sub(self.move_time(milliseconds));
                self.debt = (self.debt + lateness).saturating_sub(FREE_LAG);
                lateness > OVERRUN_LAG
            }
            Limit::Nodes(_) | Limit::Depth(_) => false,
        };
        self.moves += 1;
        self.overruns += u32::from(is_late);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds allowed before each move and after the last, and the overruns.
    fn allowances(limit: Limit, protocol: Protocol, moves: &[u64]) -> (Vec<u128>, u32) {
        let mut keeper = Timekeeper::new(limit, Timeouts::default(), protocol);
        let mut allowed = vec![keeper.timeout().as_millis()];
        for &milliseconds in moves {
            keeper.charge(Duration::from_millis(milliseconds));
            allowed.push(keeper.timeout().as_millis());
        }
        (allowed, keeper.overruns)
    }

    fn on_clock(control: &str, moves: &[u64]) -> (Vec<u128>, u32) {
        allowances(Limit::Tc(control.parse().unwrap()), Protocol::UCI, moves)
    }

    #[test]
    fn the_margin_is_one_allowance_a_game_and_increments_repay_it() {
        assert_eq!(on_clock("0.1+0.01", &[500, 500]), (vec![1100, 610, 120], 2));
        assert_eq!(on_clock("0.1+0.2", &[500, 0, 0]), (vec![1100, 800, 1000, 1200], 1));
    }

    #[test]
    fn a_delay_is_never_saved_up_and_a_period_is() {
        assert_eq!(on_clock("1d2", &[100, 2500, 3000]), (vec![4000, 4000, 3500, 2500], 1));
        assert_eq!(on_clock("2/1", &[300, 300, 300, 300]), (vec![2000, 1700, 2400, 2100, 2800], 0));
    }

    #[test]
    fn under_a_move_time_too_the_margin_is_one_allowance_a_game() {
        let on_movetime = |moves| allowances(Limit::Movetime(100), Protocol::UCI, moves).0;
        assert_eq!(on_movetime(&[900]), [1100, 320]);
        // Moving early saves no time for later.
        assert_eq!(on_movetime(&[0, 900, 0, 100]), [1100, 1100, 320, 340, 360]);
    }

    #[test]
    fn ordinary_lag_never_adds_up_to_a_forfeit() {
        // Each reply is 8 ms late, and every fiftieth half a second.
        let moves: Vec<_> = (0..5000).map(|nth| if nth % 50 == 0 { 510 } else { 18 }).collect();
        let (allowed, _) = allowances(Limit::Movetime(10), Protocol::UCI, &moves);
        assert!(moves.iter().zip(allowed).all(|(&taken, allowed)| u128::from(taken) < allowed));
    }

    #[test]
    fn a_codingame_bot_has_longer_for_its_first_move() {
        let on_movetime = |protocol| allowances(Limit::Movetime(75), protocol, &[900, 78, 90]);
        assert_eq!(on_movetime(Protocol::CodinGame), (vec![2000, 1075, 1075, 1075], 1));
        assert_eq!(on_movetime(Protocol::UCI), (vec![1075, 270, 287, 292], 2));
    }
}
