//! Adds up games as they come.

use std::collections::{BTreeMap, HashMap};

use super::{
    evidence::Evidence,
    plan::Plan,
    played::PlayedGame,
    ratings::{self, Pairing},
    sprt::{Sprt, Verdict},
    summary::{Anchor, EngineSummary, PairingSummary, SprtSummary, Summary, Tally},
};
use crate::{rules::Color, shard::Shard};

#[derive(Default)]
struct Entrant {
    name: String,
    tally: Tally,
    forfeits: BTreeMap<&'static str, u64>,
    overruns: u64,
    timed_moves: u64,
    milliseconds: u64,
}

/// Engines are told apart by name, so that games from several matches add up.
#[derive(Default)]
pub(crate) struct Standings {
    entrants: Vec<Entrant>,
    /// Each name's index in `entrants`.
    places: HashMap<String, usize>,
    /// All games, repeats included, by an engine and its opponent in both orders.
    tallies: BTreeMap<[usize; 2], Tally>,
    evidence: Evidence,
    anchor: Option<Anchor>,
    sprt: Option<Sprt>,
    /// A test is over at its first verdict, whatever the games that were still running then add.
    verdict: Option<Verdict>,
}

impl Standings {
    /// An anchor that names none of the engines is left out of the summary.
    pub fn with_anchor(anchor: Option<Anchor>) -> Standings {
        Standings { anchor, ..Standings::default() }
    }

    /// Enters a plan's engines, and takes up its test if there is none yet.
    pub fn enter(&mut self, plan: &Plan) {
        for name in &plan.names {
            self.place_of(name);
        }
        self.sprt = self.sprt.or(plan.sprt);
    }

    pub fn engine_count(&self) -> usize {
        self.entrants.len()
    }

    fn place_of(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with(|| {
            self.entrants.push(Entrant { name: name.to_owned(), ..Entrant::default() });
            self.entrants.len() - 1
        })
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let players = game.players.each_ref().map(|name| self.place_of(name));
        for side in Color::ALL {
            let [engine, opponent] = [side, !side].map(|side| players[side.index()]);
            self.entrants[engine].tally.count(game.half_points(side));
            self.tallies.entry([engine, opponent]).or_default().count(game.half_points(side));
        }
        self.count_forfeits_and_times(game, players);
        let is_new_pair = self.evidence.add(game, players);
        if let Some(sprt) = self.sprt.filter(|_| is_new_pair && !self.is_decided()) {
            let verdict = sprt.verdict(&self.evidence.pairs.against_all(0).pairs);
            self.verdict = Some(verdict).filter(|&verdict| verdict != Verdict::Undecided);
        }
    }

    fn count_forfeits_and_times(&mut self, game: &PlayedGame, players: [usize; 2]) {
        if let Some(forfeit) = game.forfeit() {
            *self.entrants[players[forfeit.culprit.index()]].forfeits.entry(forfeit.kind()).or_default() += 1;
        }
        for side in Color::ALL {
            self.entrants[players[side.index()]].overruns += u64::from(game.overruns(side));
        }
        for (mover, milliseconds) in game.times() {
            let entrant = &mut self.entrants[players[mover.index()]];
            entrant.timed_moves += 1;
            entrant.milliseconds = entrant.milliseconds.saturating_add(milliseconds);
        }
    }

    /// Whether each pairing of the plan has repeated itself for long enough to show that it always will.
    pub fn only_repeats(&self, plan: &Plan) -> bool {
        let (streaks, enough) = (&self.evidence.repeats_in_a_row, plan.repeats_to_stop());
        // A late entrant has yet to play, whereas a shard may never have a game of some pairings.
        let all_have_played = || {
            !streaks.is_empty() && (plan.shard != Shard::WHOLE || streaks.len() as u64 == plan.schedule().pairings())
        };
        streaks.values().all(|&streak| streak >= enough) && all_have_played()
    }

    /// Whether the SPRT has ended.
    pub fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    pub fn summary(&self) -> Summary {
        let samples = self.evidence.samples();
        let met = || samples.0.iter().filter(|([engine, opponent], _)| engine < opponent);
        let pairings = met().filter_map(|(&engines, sample)| {
            let (points, games) = (sample.tally.points(), sample.tally.games() as f64);
            let estimate = sample.estimate().or_else(|| sample.estimate_by_games())?;
            Some(Pairing { engines, points: [points, games - points], estimate })
        });
        let anchor = self.anchor.as_ref().and_then(|anchor| Some((*self.places.get(&anchor.name)?, anchor.rating)));
        let fit = ratings::fit(self.entrants.len(), &pairings.collect::<Vec<_>>(), anchor);
        let engines = self.entrants.iter().zip(fit.ratings).map(|(entrant, rating)| EngineSummary {
            name: entrant.name.clone(),
            tally: entrant.tally,
            forfeits: entrant.forfeits.values().sum(),
            rating: rating.elo,
            rating_interval: [rating.low, rating.high],
            forfeit_causes: entrant.forfeits.clone(),
            overruns: entrant.overruns,
            mean_move_ms: (entrant.timed_moves > 0).then(|| entrant.milliseconds as f64 / entrant.timed_moves as f64),
        });
        let pairings = met().map(|(players, sample)| PairingSummary {
            engines: players.map(|engine| self.entrants[engine].name.clone()),
            tally: self.tallies[players],
            strength: sample.strength(),
        });
        let first = samples.against_all(0);
        Summary {
            version: 1,
            games: self.evidence.games,
            engines: engines.collect(),
            first: first.strength(),
            sprt: self.sprt.map(|test| SprtSummary {
                test,
                llr: test.log_likelihood_ratio(&first.pairs),
                bounds: test.bounds(),
                state: self.verdict.unwrap_or(Verdict::Undecided),
            }),
            duplicates: self.evidence.duplicates(),
            repeated_pairs: self.evidence.repeated_pairs,
            pairings: pairings.collect(),
            anchor: anchor.and(self.anchor.clone()),
            groups: fit.groups,
        }
    }
}
