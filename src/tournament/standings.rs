//! Adds up games as they come.

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{
    plan::Plan,
    played::PlayedGame,
    ratings::{self, Pairing},
    statistics::{Estimate, Pentanomial, Sprt, Verdict},
    summary::{EngineSummary, PairingSummary, SprtSummary, Strength, Summary, Tally},
};
use crate::rules::{Color, Position};

/// Results from one side's view.
#[derive(Clone, Copy, Default)]
struct Results {
    tally: Tally,
    pairs: Pentanomial,
    /// Games from bare files that have no partner with the colours swapped.
    singles: u64,
}

impl Results {
    /// Where games were not played in pairs, each counts by itself.
    fn estimate(&self) -> Option<Estimate> {
        if self.singles > 0 { self.estimate_by_games() } else { self.pairs.estimate() }
    }

    fn estimate_by_games(&self) -> Option<Estimate> {
        Pentanomial([self.tally.losses, 0, self.tally.draws, 0, self.tally.wins]).estimate()
    }

    fn strength(&self) -> Strength {
        let estimate = self.estimate();
        let elo_interval = estimate.map(|estimate| [estimate.low, estimate.high]);
        Strength { elo: estimate.map(|estimate| estimate.elo), elo_interval, pentanomial: self.pairs }
    }
}

#[derive(Default)]
struct Entrant {
    name: String,
    forfeits: BTreeMap<&'static str, u64>,
    overruns: u64,
    timed_moves: u64,
    milliseconds: u64,
}

/// What a game's partner has in common with it, and its own Black and White.
#[derive(PartialEq, Eq, Hash)]
struct PairKey {
    source: usize,
    link: Result<u64, Position>,
    players: [usize; 2],
}

/// Engines are told apart by name, so that games from several matches add up.
#[derive(Default)]
pub(crate) struct Standings {
    entrants: Vec<Entrant>,
    /// By an engine and its opponent, both ways round.
    results: BTreeMap<[usize; 2], Results>,
    /// Black's half points in games whose partner is still to come.
    unpaired: HashMap<PairKey, VecDeque<usize>>,
    fingerprints: HashSet<u64>,
    games: u64,
    sprt: Option<Sprt>,
    /// A test is over at its first verdict, whatever the games that were still running then add.
    verdict: Option<Verdict>,
}

impl Standings {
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
        self.entrants.iter().position(|known| known.name == name).unwrap_or_else(|| {
            self.entrants.push(Entrant { name: name.to_owned(), ..Entrant::default() });
            self.entrants.len() - 1
        })
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let players = game.players.each_ref().map(|name| self.place_of(name));
        let in_pair = self.pair_up(game, players);
        for side in Color::ALL {
            let results = self.results.entry([players[side.index()], players[(!side).index()]]).or_default();
            let Tally { wins, draws, losses } = &mut results.tally;
            *[losses, draws, wins][game.half_points(side)] += 1;
            if let Some(for_black) = in_pair {
                results.pairs.0[[for_black, 4 - for_black][side.index()]] += 1;
            }
            if game.pair.is_none() {
                results.singles = if in_pair.is_some() { results.singles - 1 } else { results.singles + 1 };
            }
        }
        self.count_forfeits_and_times(game, players);
        self.note_moves(game, players);
        self.games += 1;
        if let Some(sprt) = self.sprt.filter(|_| in_pair.is_some() && !self.is_decided()) {
            self.verdict =
                Some(sprt.verdict(&self.against_all(0).pairs)).filter(|&verdict| verdict != Verdict::Undecided);
        }
    }

    /// The half points of this game's Black over both games, if this one completes a pair.
    fn pair_up(&mut self, game: &PlayedGame, [black, white]: [usize; 2]) -> Option<usize> {
        let half =
            |players| PairKey { source: game.source, link: game.pair.ok_or(*game.record.game().start()), players };
        let for_black = game.half_points(Color::Black);
        let Some(mut waiting) = self.unpaired.remove(&half([white, black])) else {
            self.unpaired.entry(half([black, white])).or_default().push_back(for_black);
            return None;
        };
        let partners_black = waiting.pop_front()?;
        if !waiting.is_empty() {
            self.unpaired.insert(half([white, black]), waiting);
        }
        Some(for_black + 2 - partners_black)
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

    fn note_moves(&mut self, game: &PlayedGame, players: [usize; 2]) {
        // A forfeit cuts a game short, so its few moves repeat nothing unless the same engines made them.
        let is_cut_short = game.forfeit().is_some() || game.record.game().moves().is_empty();
        let cut_short = is_cut_short.then(|| (players, game.half_points(Color::Black)));
        let mut hasher = DefaultHasher::new();
        (game.record.game().start(), game.record.game().moves(), cut_short).hash(&mut hasher);
        self.fingerprints.insert(hasher.finish());
    }

    /// Whether the SPRT has ended.
    pub fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    fn against_all(&self, engine: usize) -> Results {
        let mut sum = Results::default();
        for (_, Results { tally, pairs, singles }) in self.results.range([engine, 0]..[engine + 1, 0]) {
            sum.tally.wins += tally.wins;
            sum.tally.draws += tally.draws;
            sum.tally.losses += tally.losses;
            sum.singles += singles;
            sum.pairs.0.iter_mut().zip(pairs.0).for_each(|(sum, count)| *sum += count);
        }
        sum
    }

    pub fn summary(&self) -> Summary {
        let met = || self.results.iter().filter(|([engine, opponent], _)| engine < opponent);
        let pairings = met().filter_map(|(&engines, results)| {
            let (points, games) = (results.tally.points(), results.tally.games() as f64);
            let estimate = results.estimate().or_else(|| results.estimate_by_games())?;
            Some(Pairing { engines, points: [points, games - points], estimate })
        });
        let fit = ratings::fit(self.entrants.len(), &pairings.collect::<Vec<_>>());
        let engines =
            self.entrants.iter().zip(fit.ratings).enumerate().map(|(engine, (entrant, rating))| EngineSummary {
                name: entrant.name.clone(),
                tally: self.against_all(engine).tally,
                forfeits: entrant.forfeits.values().sum(),
                rating: rating.elo,
                rating_interval: [rating.low, rating.high],
                forfeit_causes: entrant.forfeits.clone(),
                overruns: entrant.overruns,
                mean_move_ms: (entrant.timed_moves > 0)
                    .then(|| entrant.milliseconds as f64 / entrant.timed_moves as f64),
            });
        let pairings = met().map(|(players, results)| PairingSummary {
            engines: players.map(|engine| self.entrants[engine].name.clone()),
            tally: results.tally,
            strength: results.strength(),
        });
        let first = self.against_all(0);
        Summary {
            version: 1,
            games: self.games,
            engines: engines.collect(),
            first: first.strength(),
            sprt: self.sprt.map(|test| SprtSummary {
                test,
                llr: test.log_likelihood_ratio(&first.pairs),
                bounds: [-Sprt::bound(), Sprt::bound()],
                state: self.verdict.unwrap_or(Verdict::Undecided),
            }),
            duplicates: self.games - self.fingerprints.len() as u64,
            pairings: pairings.collect(),
            groups: fit.groups,
        }
    }
}
