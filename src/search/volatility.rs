//! How fast the evaluation moves. It hardly moves in a stand-off and swings widely in a fight, so no fixed pruning margin
//! suits both. The search measures it as it goes, and its margins follow.

use bytemuck::Zeroable;

use super::params::Params;
use crate::eval::Value;

/// The volatility that is assumed until one has been measured.
const AT_FIRST: Value = 60;
/// A greater change counts as this one, so that a few blunders do not decide the mean.
const GREATEST_CHANGE: Value = 400;
/// The mean is in effect over the last `2^MEMORY_BITS` nodes.
const MEMORY_BITS: u32 = 9;
const FRACTION_BITS: u32 = 12;
/// At this volatility, a margin is as it stands in [`Params`].
const USUAL: Value = 128;
/// Beyond this evaluation, margins grow no further.
const LOPSIDED: Value = 800;

/// A moving mean of how much a side's evaluation changes over one move by each side.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Volatility {
    /// It is kept as a difference, so that zeroed histories are fresh ones.
    above_first: i32,
}

impl Volatility {
    #[inline(always)]
    pub fn observe(&mut self, change: Value) {
        let sample = (change.abs().min(GREATEST_CHANGE) - AT_FIRST) << FRACTION_BITS;
        self.above_first += (sample - self.above_first) >> MEMORY_BITS;
    }

    #[inline(always)]
    pub fn mean(self) -> Value {
        AT_FIRST + (self.above_first >> FRACTION_BITS)
    }

    /// A margin for a node with this evaluation. One that is far from level is less exact, so its margin is wider.
    #[inline(always)]
    pub fn scale(self, margin: Value, eval: Value, params: &Params) -> Value {
        let of_eval = eval.abs().min(LOPSIDED) * params.volatility_of_eval / 256;
        margin * ((self.mean() - params.volatility_ignored).max(1) + of_eval) / USUAL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(changes: impl Iterator<Item = Value>) -> Volatility {
        let mut volatility = Volatility::zeroed();
        changes.take(10_000).for_each(|change| volatility.observe(change));
        volatility
    }

    #[test]
    fn margins_are_narrow_in_a_stand_off_and_wide_in_a_fight() {
        let [calm, wild] = [[10, -30], [-100, 5000]].map(|changes| after(changes.into_iter().cycle()));
        assert!((19..=20).contains(&calm.mean()) && (249..=250).contains(&wild.mean()));
        let margin = |volatility: Volatility, eval| volatility.scale(100, eval, &Params::DEFAULT);
        assert!(margin(calm, 0) < 20 && margin(wild, 0) > 150);
        assert!(margin(calm, 500) > margin(calm, 0) && margin(calm, -500) == margin(calm, 500));
    }

    #[test]
    fn a_margin_is_never_negative() {
        assert!(after(std::iter::repeat(0)).scale(1000, 0, &Params::DEFAULT) > 0);
    }
}
