//! What an engine may spend, as it is written in flags and stored.

use std::{fmt, num::NonZeroU32, str::FromStr};

use serde::{Deserialize, Serialize};

/// A game clock, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    pub base: u64,
    pub increment: u64,
    pub delay: u64,
    /// The moves in a period. `base` is added to the clock again at the end of each period.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<NonZeroU32>,
}

/// Seconds, as in `60`, `10+0.1`, `360d2` or `40/60`.
impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<TimeControl, Self::Err> {
        const EXPECTED: &str = "expected seconds, as in 60, 10+0.1, 360d2, or 40/60 for each 40 moves";
        let milliseconds = |seconds: &str| {
            let seconds = seconds.parse::<f64>().ok().filter(|seconds| (0.0..1e9).contains(seconds));
            seconds.map(|seconds| (seconds * 1000.0).round() as u64).ok_or(EXPECTED)
        };
        let (moves, text) = text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves), rest));
        let (text, delay) = text.split_once(['d', 'D']).unwrap_or((text, "0"));
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let control = TimeControl {
            base: milliseconds(base)?,
            increment: milliseconds(increment)?,
            delay: milliseconds(delay)?,
            moves: moves.map(str::parse).transpose().map_err(|_| EXPECTED)?,
        };
        if control.base + control.increment + control.delay == 0 {
            Err("expected some time on the clock")
        } else {
            Ok(control)
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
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

impl Limit {
    pub fn is_timed(self) -> bool {
        matches!(self, Limit::Tc(_) | Limit::Movetime(_))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_control_displays_as_it_is_written() {
        for text in ["60", "10+0.1", "360d2", "40/60", "40/0.5+0.01d1"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        for text in ["", "0", "0/60", "40/", "/60", "1.5/60", "-1", "1+nan"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
