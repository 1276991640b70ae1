//! Everything that decides a match's games. It is stored with them, so that a match can be resumed and merged.

use serde::{Deserialize, Serialize};

use super::{
    adjudication::Adjudication, openings::OpeningSource, spec::EngineSpec, statistics::Sprt, time_control::Limit,
};
use crate::{
    engine::Shard,
    rules::{AtMaxPlies, NoMoves, Rules},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub engines: Vec<EngineSpec>,
    /// What the records call each engine. No two are alike.
    pub names: Vec<String>,
    /// The first engine plays each of the others, and they do not play each other.
    pub gauntlet: bool,
    /// For each pairing.
    pub games: u64,
    /// For engines that have none of their own.
    pub limit: Limit,
    pub openings: OpeningSource,
    pub max_plies: u32,
    pub lead_wins_at_max_plies: bool,
    pub draw_without_moves: bool,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
    pub shard: Shard,
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// From 0. Games `2n` and `2n + 1` are a pair: the same engines and opening, with the colours swapped.
    pub number: u64,
    pub opening: u64,
    /// Black's and White's places among the engines.
    pub players: [usize; 2],
}

impl Plan {
    pub fn rules(&self) -> Rules {
        Rules {
            max_plies: self.max_plies,
            at_max_plies: if self.lead_wins_at_max_plies { AtMaxPlies::Lead } else { AtMaxPlies::Draw },
            no_moves: if self.draw_without_moves { NoMoves::Draw } else { NoMoves::Loss },
            ..Rules::default()
        }
    }

    pub fn limit_of(&self, engine: usize) -> Limit {
        self.engines[engine].limit.unwrap_or(self.limit)
    }

    fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    /// The game with this number, if the match has it in any shard. All pairings play an opening before any plays the
    /// next, so a match that is cut short is still fair.
    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        let pairings = self.pairings();
        let opening = (number / 2).checked_div(pairings.len() as u64)?;
        let [first, second] = pairings[(number / 2 % pairings.len() as u64) as usize];
        let players = if number.is_multiple_of(2) { [first, second] } else { [second, first] };
        (2 * opening + number % 2 < self.games).then_some(Fixture { number, opening, players })
    }

    /// This shard's games, in order.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let numbers = 0..self.games.next_multiple_of(2) * self.pairings().len() as u64;
        numbers.filter(|number| self.shard.includes(number / 2)).filter_map(|number| self.fixture(number))
    }

    /// The first setting in which two plans would give different games. The number of games may differ.
    pub fn conflict_with(&self, other: &Plan) -> Option<&'static str> {
        let conflicts = [
            ("engines", self.engines != other.engines || self.gauntlet != other.gauntlet),
            ("time control", self.limit != other.limit),
            ("openings or seed", self.openings != other.openings),
            ("rules", self.rules() != other.rules()),
            ("adjudication", self.adjudication != other.adjudication),
        ];
        conflicts.into_iter().find_map(|(setting, differs)| differs.then_some(setting))
    }
}
