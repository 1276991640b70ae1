//! The unit of evaluations, and what it means to a person.

use crate::rules::MAX_MOVES;

/// A position's worth to the side to move. [`LOGIT`] units multiply the odds of winning by e.
pub(crate) type Value = i32;
pub(crate) const LOGIT: Value = 256;
/// No static evaluation goes past this.
pub(crate) const MAX_EVAL: Value = 10_000;

/// The policy's logit for each move in a list, in [`LOGIT`] units. It is padded, so that vector code can write past the end.
pub(crate) type Logits = [i16; MAX_MOVES.next_multiple_of(16)];

/// The points, from 0 to 1, that a value stands for.
pub(crate) fn expected_points(value: Value) -> f32 {
    sigmoid(value as f32 / LOGIT as f32)
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// What an evaluation's values mean to a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Calibration {
    /// The value of one marble early in a game, which is shown as 100 cp.
    pub marble: Value,
    /// The value at which half of the games are won.
    pub even_odds: Value,
    /// How much more value multiplies the odds of a win by e.
    pub spread: Value,
}

impl Calibration {
    /// The calibration of a network for which none has been fitted.
    pub const PLAIN: Calibration = Calibration { marble: 2 * LOGIT, even_odds: 0, spread: LOGIT };

    /// Whether a file's calibration is in the range that any fit gives.
    pub fn is_sensible(&self) -> bool {
        (50..=5000).contains(&self.marble) && (0..=5000).contains(&self.even_odds) && (1..=5000).contains(&self.spread)
    }

    pub fn centi_marbles(&self, value: Value) -> i32 {
        value * 100 / self.marble
    }

    pub fn value(&self, centi_marbles: i32) -> Value {
        centi_marbles * self.marble / 100
    }

    /// The chances of a win, a draw and a loss, per mille.
    pub fn wdl(&self, value: Value) -> [u32; 3] {
        let [win, loss] = [value, -value].map(|value| (1000.0 * self.win_chance(value)) as u32);
        [win, 1000_u32.saturating_sub(win + loss), loss]
    }

    pub fn win_chance(&self, value: Value) -> f64 {
        1.0 / (1.0 + (f64::from(self.even_odds - value) / f64::from(self.spread)).exp())
    }
}
