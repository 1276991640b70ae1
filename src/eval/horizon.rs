//! The network's input for the rules: how the game ends at its length limit, and how far off that is.

use crate::rules::{AtMaxPlies, Position, Rules};

/// A game is in distance bucket n if it has no more plies left than the first n of these, and more than the others.
const PLIES_LEFT: [usize; 11] = [256, 192, 128, 96, 64, 48, 32, 24, 16, 8, 4];

/// An ending, and a bucket of the plies that are left before it.
///
/// A search evaluates all of its nodes with the root's horizon. Otherwise values would jump between two plies of one
/// line, and the search would prefer the lines that happen to cross into the next bucket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Horizon(u8);

impl Horizon {
    /// The number of distance buckets.
    const DISTANCES: usize = PLIES_LEFT.len() + 1;
    pub const COUNT: usize = 2 * Horizon::DISTANCES;
    /// No limit, or a draw at a limit that is far off, as under the default rules.
    pub const OPEN: Horizon = Horizon(0);

    pub fn of(rules: &Rules, position: &Position) -> Horizon {
        let Some(plies_left) = rules.plies_left(position) else { return Horizon::OPEN };
        let distance = PLIES_LEFT.iter().filter(|&&most| plies_left <= most).count();
        Horizon((distance + Horizon::DISTANCES * usize::from(rules.at_max_plies == AtMaxPlies::Lead)) as u8)
    }

    /// Every horizon, in the order of [`Horizon::index`].
    pub fn all() -> impl Iterator<Item = Horizon> {
        (0..Horizon::COUNT as u8).map(Horizon)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Whether the side with more ejections wins at the limit.
    pub fn leader_wins(self) -> bool {
        self.index() >= Horizon::DISTANCES
    }

    /// The most plies that can be left, or `None` in the furthest bucket.
    pub fn most_plies_left(self) -> Option<usize> {
        (self.index() % Horizon::DISTANCES).checked_sub(1).map(|bucket| PLIES_LEFT[bucket])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Layout;

    #[test]
    fn a_horizon_has_the_ending_and_the_distance_while_the_limit_lies_ahead() {
        let horizon = |max_plies, at_max_plies, move_number| {
            let position = Layout::STANDARD.position().with_counters(0, move_number);
            let horizon = Horizon::of(&Rules { max_plies, at_max_plies, ..Rules::default() }, &position);
            (horizon.leader_wins(), horizon.most_plies_left())
        };
        assert_eq!(horizon(1000, AtMaxPlies::Draw, 1), (false, None));
        assert_eq!(horizon(350, AtMaxPlies::Lead, 1), (true, None));
        assert_eq!(horizon(350, AtMaxPlies::Lead, 143), (true, Some(96)));
        assert_eq!(horizon(350, AtMaxPlies::Lead, 144), (true, Some(64)));
        assert_eq!(horizon(350, AtMaxPlies::Draw, 175), (false, Some(4)));
        assert_eq!(horizon(350, AtMaxPlies::Lead, 176), (false, None));
        assert_eq!(horizon(0, AtMaxPlies::Lead, 1), (false, None));
    }
}
