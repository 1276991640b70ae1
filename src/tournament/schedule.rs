//! Which engines play which opening in each numbered game of a match.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// From 0. Games `2n` and `2n + 1` are a pair: the same engines and opening, with the colours swapped.
    pub number: u64,
    pub opening: u64,
    /// Black's and White's indices in `Plan::engines`.
    pub players: [usize; 2],
}

/// How far a match had come when further engines joined it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stage {
    /// The number of engines until then.
    pub engines: usize,
    /// The number of openings that they had begun.
    pub openings: u64,
}

/// All of the pairings play one opening before any plays the next, so a match that is cut short is still fair.
struct Block {
    pairings: Vec<[usize; 2]>,
    openings: Range<u64>,
}

impl Block {
    fn pairs(&self) -> u64 {
        (self.openings.end - self.openings.start).saturating_mul(self.pairings.len() as u64)
    }
}

/// A schedule has no end, so that a game keeps its number when a match is lengthened or an engine joins it.
pub(super) struct Schedule(Vec<Block>);

impl Schedule {
    pub fn new(engines: usize, is_gauntlet: bool, earlier_stages: &[Stage]) -> Schedule {
        let (mut blocks, mut before) = (Vec::new(), Stage { engines: 0, openings: 0 });
        for &stage in earlier_stages.iter().chain([&Stage { engines, openings: u64::MAX }]) {
            let count = stage.engines.min(engines);
            let firsts = 0..if is_gauntlet { 1 } else { count };
            let pairings: Vec<_> =
                firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect();
            // Those who joined first catch up on the openings that the others have played.
            let new_pairings = pairings.iter().copied().filter(|&[_, second]| second >= before.engines).collect();
            let end = stage.openings.max(before.openings);
            blocks.push(Block { pairings: new_pairings, openings: 0..before.openings });
            blocks.push(Block { pairings, openings: before.openings..end });
            before = Stage { engines: count, openings: end };
        }
        Schedule(blocks)
    }

    pub fn pairings(&self) -> u64 {
        self.0.last().map_or(0, |block| block.pairings.len() as u64)
    }

    /// `None` only if there are no pairings.
    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        let mut pair = number / 2;
        for block in &self.0 {
            if pair < block.pairs() {
                let count = block.pairings.len() as u64;
                let [first, second] = block.pairings[(pair % count) as usize];
                let players = if number.is_multiple_of(2) { [first, second] } else { [second, first] };
                return Some(Fixture { number, opening: block.openings.start + pair / count, players });
            }
            pair -= block.pairs();
        }
        None
    }

    /// The first `games` games of each pairing, in order.
    pub fn fixtures(self, games: u64) -> impl Iterator<Item = Fixture> {
        let openings = games.div_ceil(2).max(self.0.last().map_or(0, |block| block.openings.start));
        let numbers = 0..openings.saturating_mul(2 * self.pairings());
        numbers
            .filter_map(move |number| self.fixture(number).filter(|fixture| 2 * fixture.opening + number % 2 < games))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn joining_keeps_the_numbers_of_earlier_games_and_gives_every_pairing_every_game_once() {
        let stages = [Stage { engines: 2, openings: 2 }, Stage { engines: 4, openings: 3 }];
        for (is_gauntlet, games) in [(false, 1), (false, 5), (false, 12), (true, 9)] {
            let fixtures =
                |engines, stages| Vec::from_iter(Schedule::new(engines, is_gauntlet, stages).fixtures(games));
            let (joined, whole) = (fixtures(5, &stages), fixtures(5, &[]));
            let unnumbered =
                |all: &[Fixture]| HashSet::<_>::from_iter(all.iter().map(|game| (game.opening, game.players)));
            assert_eq!((joined.len(), unnumbered(&joined)), (whole.len(), unnumbered(&whole)));
            for (nth, stage) in stages.iter().enumerate() {
                let earlier = fixtures(stage.engines, &stages[..nth]);
                assert!(earlier.iter().filter(|game| game.opening < stage.openings).all(|game| joined.contains(game)));
            }
        }
    }
}
