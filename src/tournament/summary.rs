//! The figures of a match or report, as `summary.json` has them. There an infinite number is written as `null`.

use std::{collections::BTreeMap, str::FromStr};

use serde::Serialize;

use super::{
    names::normalized,
    sprt::{Sprt, Verdict},
    statistics::Pentanomial,
};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl std::ops::Add for Tally {
    type Output = Tally;

    fn add(self, other: Tally) -> Tally {
        Tally { wins: self.wins + other.wins, draws: self.draws + other.draws, losses: self.losses + other.losses }
    }
}

impl Tally {
    /// Counts one game.
    pub(super) fn count(&mut self, half_points: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn percent(&self) -> f64 {
        100.0 * self.points() / self.games().max(1) as f64
    }

    fn reversed(self) -> Tally {
        Tally { wins: self.losses, losses: self.wins, ..self }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub(super) version: u32,
    pub games: u64,
    pub engines: Vec<EngineSummary>,
    /// The first engine against all of its opponents.
    #[serde(flatten)]
    pub first: Strength,
    pub sprt: Option<SprtSummary>,
    /// Games that repeat an earlier one.
    pub duplicates: u64,
    /// Pairs that Elo, the ratings and the SPRT leave out, since both of their games were repeats.
    pub repeated_pairs: u64,
    pub pairings: Vec<PairingSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    /// The number of groups of engines that no game links. Ratings in different groups have no common scale.
    #[serde(skip)]
    pub groups: usize,
}

/// An engine whose rating is fixed. Written `NAME=RATING`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Anchor {
    pub name: String,
    pub rating: f64,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Anchor, Self::Err> {
        let parts = text.rsplit_once('=').and_then(|(name, rating)| Some((name, rating.trim().parse::<f64>().ok()?)));
        let (name, rating) =
            parts.filter(|(_, rating)| rating.abs() <= 100_000.0).ok_or("expected NAME=RATING, such as Ada=1500")?;
        Ok(Anchor { name: normalized(name), rating })
    }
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
    pub rating_interval: [f64; 2],
    pub forfeit_causes: BTreeMap<&'static str, u64>,
    pub overruns: u64,
    pub mean_move_ms: Option<f64>,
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

/// An engine, with its results against each engine in the order of the rows.
pub(super) struct CrossRow<'a> {
    pub engine: &'a EngineSummary,
    pub against: Vec<Option<Tally>>,
}

impl Summary {
    /// A row for each engine, from the highest rating down.
    pub(super) fn crosstable(&self) -> Vec<CrossRow<'_>> {
        let mut ranked: Vec<_> = self.engines.iter().collect();
        ranked.sort_by(|left, right| right.rating.total_cmp(&left.rating));
        let both_ways = self.pairings.iter().flat_map(|PairingSummary { engines: [first, second], tally, .. }| {
            [((first, second), *tally), ((second, first), tally.reversed())]
        });
        let tallies: BTreeMap<_, _> = both_ways.collect();
        let against = |name| ranked.iter().map(|foe| tallies.get(&(name, &foe.name)).copied()).collect();
        ranked.iter().map(|&engine| CrossRow { engine, against: against(&engine.name) }).collect()
    }
}
