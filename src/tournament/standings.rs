//! Results added up, and the `summary.json` that shows them.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use serde::Serialize;

use super::{
    plan::{Fixture, Plan},
    ratings,
    referee::FORFEIT,
    statistics::{Pentanomial, Sprt, Verdict},
};
use crate::{
    notation::files::{GameResult, Record},
    rules::Color,
};

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    fn count(&mut self, half_points: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
    }
}

/// Results from one side's view.
#[derive(Clone, Default)]
struct Results {
    tally: Tally,
    pairs: Pentanomial,
}

/// Engines are told apart by name, so that games from several matches add up.
#[derive(Default)]
pub(crate) struct Standings {
    names: Vec<String>,
    forfeits: Vec<u64>,
    /// By an engine and its opponent, both ways round.
    results: BTreeMap<[usize; 2], Results>,
    /// Black's half points in games whose partner is still to come, by match and pair.
    unpaired: HashMap<(usize, u64), usize>,
    fingerprints: HashSet<u64>,
    games: u64,
    sprt: Option<Sprt>,
    /// A test is over at its first verdict, whatever the games that were still running then add.
    verdict: Option<Verdict>,
}

/// `summary.json`. Infinite numbers are written as `null`.
#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    version: u32,
    pub games: u64,
    pub engines: Vec<EngineSummary>,
    /// The first engine against all of its opponents.
    #[serde(flatten)]
    pub first: Strength,
    pub sprt: Option<SprtSummary>,
    /// Games with the same start and moves as an earlier one.
    pub duplicates: u64,
    pub pairings: Vec<PairingSummary>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Strength {
    pub elo: Option<f64>,
    pub elo_interval: Option<[f64; 2]>,
    pub pentanomial: Pentanomial,
}

#[derive(Debug, Serialize)]
pub(crate) struct EngineSummary {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    pub forfeits: u64,
    pub rating: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct PairingSummary {
    /// The figures are from the first one's view.
    pub engines: [String; 2],
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(flatten)]
    pub strength: Strength,
}

#[derive(Debug, Serialize)]
pub(crate) struct SprtSummary {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub bounds: [f64; 2],
    pub state: Verdict,
}

impl Strength {
    fn of(pentanomial: Pentanomial) -> Strength {
        let estimate = pentanomial.estimate();
        let elo_interval = estimate.map(|estimate| [estimate.low, estimate.high]);
        Strength { elo: estimate.map(|estimate| estimate.elo), elo_interval, pentanomial }
    }
}

impl Standings {
    /// Enters a plan's engines, and takes up its test if there is none yet.
    pub fn enter(&mut self, plan: &Plan) {
        for name in &plan.names {
            self.place_of(name);
        }
        self.sprt = self.sprt.or(plan.sprt);
    }

    fn place_of(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.forfeits.push(0);
            self.names.len() - 1
        })
    }

    /// Adds a finished game. `source` tells apart the matches that have their own numbering of games.
    pub fn add(&mut self, source: usize, plan: &Plan, fixture: Fixture, record: &Record) {
        let [black, white] = fixture.players.map(|engine| self.place_of(&plan.names[engine]));
        let for_black = match record.result {
            GameResult::Won(Color::Black) => 2,
            GameResult::Won(Color::White) => 0,
            GameResult::Drawn | GameResult::Unknown => 1,
        };
        if record.tag("Termination").is_some_and(|cause| cause.starts_with(FORFEIT)) {
            self.forfeits[if for_black == 0 { black } else { white }] += 1;
        }
        let pair = (source, fixture.number / 2);
        let in_pair = self.unpaired.remove(&pair).map(|partners_black| for_black + 2 - partners_black);
        if in_pair.is_none() {
            self.unpaired.insert(pair, for_black);
        }
        let views = [([black, white], for_black, in_pair), ([white, black], 2 - for_black, in_pair.map(|sum| 4 - sum))];
        for (players, half_points, in_pair) in views {
            let results = self.results.entry(players).or_default();
            results.tally.count(half_points);
            in_pair.into_iter().for_each(|half_points| results.pairs.0[half_points] += 1);
        }
        let mut hasher = DefaultHasher::new();
        (record.game().start(), record.game().moves()).hash(&mut hasher);
        self.fingerprints.insert(hasher.finish());
        self.games += 1;
        if let Some(sprt) = self.sprt.filter(|_| in_pair.is_some() && !self.is_decided()) {
            self.verdict =
                Some(sprt.verdict(&self.against_all(0).pairs)).filter(|&verdict| verdict != Verdict::Undecided);
        }
    }

    /// Whether the SPRT has ended.
    pub fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    fn against_all(&self, engine: usize) -> Results {
        let mut sum = Results::default();
        for (_, Results { tally, pairs }) in self.results.range([engine, 0]..[engine + 1, 0]) {
            sum.tally.wins += tally.wins;
            sum.tally.draws += tally.draws;
            sum.tally.losses += tally.losses;
            sum.pairs.0.iter_mut().zip(pairs.0).for_each(|(sum, count)| *sum += count);
        }
        sum
    }

    pub fn summary(&self) -> Summary {
        let mut points = vec![vec![0.0; self.names.len()]; self.names.len()];
        for (&[engine, opponent], results) in &self.results {
            points[engine][opponent] = results.tally.points();
        }
        let engines = ratings::fit(&points).into_iter().enumerate().map(|(engine, rating)| EngineSummary {
            name: self.names[engine].clone(),
            tally: self.against_all(engine).tally,
            forfeits: self.forfeits[engine],
            rating,
        });
        let pairings = self.results.iter().filter(|([engine, opponent], _)| engine < opponent);
        let pairings = pairings.map(|(players, results)| PairingSummary {
            engines: players.map(|engine| self.names[engine].clone()),
            tally: results.tally.clone(),
            strength: Strength::of(results.pairs),
        });
        let pairs = self.against_all(0).pairs;
        Summary {
            version: 1,
            games: self.games,
            engines: engines.collect(),
            first: Strength::of(pairs),
            sprt: self.sprt.map(|test| SprtSummary {
                test,
                llr: test.log_likelihood_ratio(&pairs),
                bounds: [-Sprt::bound(), Sprt::bound()],
                state: self.verdict.unwrap_or(Verdict::Undecided),
            }),
            duplicates: self.games - self.fingerprints.len() as u64,
            pairings: pairings.collect(),
        }
    }
}
