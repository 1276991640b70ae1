//! Everything that decides a match's games. It is stored with them, so that a match can be resumed and merged.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{
    adjudication::Adjudication,
    openings::OpeningSource,
    schedule::{Fixture, Schedule, Stage},
    spec::EngineSpec,
    sprt::Sprt,
    time_control::Limit,
    timekeeper::Timeouts,
};
use crate::{
    notation::stored_rules,
    rules::{Color, Layout, Rules},
    shard::Shard,
};

const DEFAULT_SEED: u64 = 1;
/// A match stops once each pairing has repeated this number of pairs in a row, and at least its whole book.
const REPEATS_TO_STOP: u64 = 5;
/// Timing and random openings can repeat a few pairs by chance, so with those it takes more.
const REPEATS_TO_STOP_WITH_CHANCE: u64 = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub event: Option<String>,
    pub engines: Vec<EngineSpec>,
    /// What the records call each engine. No two are alike.
    pub names: Vec<String>,
    /// The first engine plays each of the others, and they do not play each other.
    pub gauntlet: bool,
    /// An entry for each time that engines joined the match late.
    #[serde(default)]
    pub stages: Vec<Stage>,
    /// The number of games for each pairing.
    pub games: u64,
    /// The limit for engines that have none of their own.
    pub limit: Limit,
    #[serde(flatten)]
    pub timeouts: Timeouts,
    pub openings: OpeningSource,
    /// A book is played in an order that the seed decides.
    #[serde(default)]
    pub shuffle: bool,
    /// `None` where a folder of version 1 did not keep it.
    pub seed: Option<u64>,
    #[serde(flatten, with = "stored_rules")]
    pub rules: Rules,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
    pub shard: Shard,
    /// How many games are played at once. `None` means one.
    pub concurrency: Option<usize>,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan {
            event: None,
            engines: Vec::new(),
            names: Vec::new(),
            gauntlet: false,
            stages: Vec::new(),
            games: 100,
            limit: Limit::Movetime(100),
            timeouts: Timeouts::default(),
            openings: OpeningSource::Random {
                starts: vec![Layout::BELGIAN_DAISY.position().to_string()],
                imbalance: None,
            },
            shuffle: false,
            seed: Some(DEFAULT_SEED),
            rules: Rules::default(),
            adjudication: Adjudication::default(),
            sprt: None,
            shard: Shard::WHOLE,
            concurrency: None,
        }
    }
}

impl Plan {
    pub fn event(&self) -> &str {
        self.event.as_deref().unwrap_or("Sumito match")
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    /// The random numbers for one side in one game. They are the same in whichever shard or run the game is played.
    pub fn game_rng(&self, fixture: Fixture, side: Color) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed());
        // The openings take the streams from 0 upwards.
        rng.set_stream(!(2 * fixture.number + side.index() as u64));
        rng
    }

    pub fn limit_of(&self, engine: usize) -> Limit {
        self.engines[engine].own_limit().unwrap_or(self.limit)
    }

    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.engines.len(), self.gauntlet, &self.stages)
    }

    /// How many repeated pairs in a row show that a pairing can only repeat itself.
    pub fn repeats_to_stop(&self) -> u64 {
        let is_timed = (0..self.engines.len()).any(|engine| self.limit_of(engine).is_timed());
        let (openings, least) = match &self.openings {
            OpeningSource::Book(book) if !is_timed => (book, REPEATS_TO_STOP),
            OpeningSource::Book(starts) | OpeningSource::Random { starts, .. } => (starts, REPEATS_TO_STOP_WITH_CHANCE),
        };
        least.max(openings.len() as u64)
    }

    /// This shard's games, in order.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        self.schedule().fixtures(self.games).filter(|fixture| self.shard.includes(fixture.number / 2))
    }

    /// The first setting in which two plans would give different games. The number of games may differ.
    pub fn conflict_with(&self, other: &Plan) -> Option<&'static str> {
        let has_same_engines = self.engines.len() == other.engines.len()
            && self.engines.iter().zip(&other.engines).all(|(left, right)| left.is_same_entry(right));
        let seeds_differ = self.seed.zip(other.seed).is_some_and(|(left, right)| left != right);
        let conflicts = [
            ("engines", !has_same_engines || self.gauntlet != other.gauntlet || self.stages != other.stages),
            ("time control", self.limit != other.limit),
            ("openings or seed", self.openings != other.openings || self.shuffle != other.shuffle || seeds_differ),
            ("rules", self.rules != other.rules),
            ("adjudication", self.adjudication != other.adjudication),
        ];
        conflicts.into_iter().find_map(|(setting, differs)| differs.then_some(setting))
    }
}
