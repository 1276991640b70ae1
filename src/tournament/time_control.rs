use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

/// A game clock, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    pub base: u64,
    pub increment: u64,
    pub delay: u64,
}

impl TimeControl {
    /// What a clock shows after a move, and what it owes. At most one of the two is above zero.
    pub fn after_move(&self, remaining: Duration, debt: Duration, used: Duration) -> (Duration, Duration) {
        let debit = debt + used.saturating_sub(Duration::from_millis(self.delay));
        let credit = remaining + Duration::from_millis(self.increment);
        (credit.saturating_sub(debit), debit.saturating_sub(credit))
    }
}

/// Seconds, as in `60`, `10+0.1` or `360d2`.
impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<TimeControl, Self::Err> {
        let milliseconds = |seconds: &str| {
            let seconds = seconds.parse::<f64>().ok().filter(|seconds| (0.0..1e9).contains(seconds));
            seconds
                .map(|seconds| (seconds * 1000.0).round() as u64)
                .ok_or("expected seconds, as in 60, 10+0.1 or 360d2")
        };
        let (text, delay) = text.split_once(['d', 'D']).unwrap_or((text, "0"));
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let control =
            TimeControl { base: milliseconds(base)?, increment: milliseconds(increment)?, delay: milliseconds(delay)? };
        if control.base + control.increment + control.delay == 0 {
            Err("expected some time on the clock")
        } else {
            Ok(control)
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.base as f64 / 1000.0)?;
        let extras = [('+', self.increment), ('d', self.delay)].into_iter().filter(|&(_, time)| time > 0);
        extras.into_iter().try_for_each(|(sign, time)| write!(f, "{sign}{}", time as f64 / 1000.0))
    }
}

/// What an engine may spend on its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Limit {
    Tc(TimeControl),
    Movetime(u32),
    Nodes(u64),
    Depth(u32),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Tc(control) => control.fmt(f),
            Limit::Movetime(milliseconds) => write!(f, "{milliseconds} ms a move"),
            Limit::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Limit::Depth(depth) => write!(f, "depth {depth}"),
        }
    }
}
