//! Which games count towards Elo, ratings and the SPRT.
//!
//! Engines that search a fixed number of nodes play the same game from the same opening every time. A repeat tells
//! nothing new, so counting it would narrow the intervals without cause.

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use super::{
    played::PlayedGame,
    statistics::{Estimate, Pentanomial},
    summary::{Strength, Tally},
};
use crate::rules::{Color, Position};

/// The results that count, from one engine's view.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub tally: Tally,
    pub pairs: Pentanomial,
    /// Whether a file of games, as opposed to a match, had a game with no partner.
    has_singles: bool,
}

impl Sample {
    /// Where games were not played in pairs, each counts by itself.
    pub fn estimate(&self) -> Option<Estimate> {
        if self.has_singles { self.estimate_by_games() } else { self.pairs.estimate() }
    }

    pub fn estimate_by_games(&self) -> Option<Estimate> {
        Pentanomial([self.tally.losses, 0, self.tally.draws, 0, self.tally.wins]).estimate()
    }

    pub fn strength(&self) -> Strength {
        let estimate = self.estimate();
        let elo_interval = estimate.map(|estimate| [estimate.low, estimate.high]);
        Strength { elo: estimate.map(|estimate| estimate.elo), elo_interval, pentanomial: self.pairs }
    }
}

/// A sample for each engine and opponent, in both orders.
#[derive(Clone, Default)]
pub(super) struct Samples(pub BTreeMap<[usize; 2], Sample>);

impl Samples {
    /// Adds a pair or a single game. `half_points` has those of the first of `engines` in each game.
    fn add(&mut self, engines: [usize; 2], half_points: &[usize], is_single: bool) {
        for (nth, engines) in [engines, [engines[1], engines[0]]].into_iter().enumerate() {
            let sample = self.0.entry(engines).or_default();
            let own = half_points.iter().map(|&first| [first, 2 - first][nth]);
            own.clone().for_each(|half_points| sample.tally.count(half_points));
            sample.pairs.0[own.sum::<usize>()] += u64::from(half_points.len() == 2);
            sample.has_singles |= is_single;
        }
    }

    pub fn against_all(&self, engine: usize) -> Sample {
        let mut sum = Sample::default();
        for (_, sample) in self.0.range([engine, 0]..[engine + 1, 0]) {
            sum.tally = sum.tally + sample.tally;
            sum.has_singles |= sample.has_singles;
            sum.pairs.0.iter_mut().zip(sample.pairs.0).for_each(|(sum, count)| *sum += count);
        }
        sum
    }
}

/// What the two games of a pair have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PairId {
    /// The pair's number in a match's schedule.
    Scheduled(u64),
    /// A file of games has no schedule, so its games are paired by the position after their book moves.
    Start(Position),
}

#[derive(PartialEq, Eq, Hash)]
struct PairKey {
    source: usize,
    id: PairId,
    /// Black and White.
    players: [usize; 2],
}

struct UnpairedGame {
    half_points_of_black: usize,
    fingerprint: u64,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

#[derive(Default)]
pub(super) struct Evidence {
    /// The complete pairs that are no repeats.
    pub pairs: Samples,
    pub games: u64,
    /// Pairs in which both games had already been counted.
    pub repeated_pairs: u64,
    /// For each pairing, how many of its latest pairs were repeats.
    pub repeats_in_a_row: HashMap<[usize; 2], u64>,
    unpaired: HashMap<PairKey, VecDeque<UnpairedGame>>,
    /// The fingerprints of the games in `pairs`, which cover the players, the start, the moves and the result.
    counted: HashSet<u64>,
    /// A hash of each game's start and moves, whoever played it.
    lines: HashSet<u64>,
}

impl Evidence {
    /// Returns whether the game completed a pair that counts. `players` are Black and White.
    pub fn add(&mut self, game: &PlayedGame, players @ [black, white]: [usize; 2]) -> bool {
        self.games += 1;
        let (start, moves) = game.after_opening();
        // Nothing shows that a result without its moves repeats another.
        let line = hash((start, moves, game.is_result_only().then_some(self.games)));
        let half_points_of_black = game.half_points(Color::Black);
        let fingerprint = hash((line, players, half_points_of_black));
        // A forfeit cuts a game short, so its few moves repeat nothing unless the same engines made them.
        self.lines.insert(if game.forfeit().is_some() || moves.is_empty() { fingerprint } else { line });

        let id = game.pair.map_or(PairId::Start(*start), PairId::Scheduled);
        let key = |players| PairKey { source: game.source, id, players };
        let Some(partner) = self.take_unpaired(&key([white, black])) else {
            self.unpaired
                .entry(key(players))
                .or_default()
                .push_back(UnpairedGame { half_points_of_black, fingerprint });
            return false;
        };
        let is_new = [fingerprint, partner.fingerprint].map(|game| self.counted.insert(game)).contains(&true);
        let repeats_in_a_row = self.repeats_in_a_row.entry([black.min(white), black.max(white)]).or_default();
        if is_new {
            self.pairs.add(players, &[half_points_of_black, 2 - partner.half_points_of_black], false);
            *repeats_in_a_row = 0;
        } else {
            self.repeated_pairs += 1;
            *repeats_in_a_row += 1;
        }
        is_new
    }

    fn take_unpaired(&mut self, key: &PairKey) -> Option<UnpairedGame> {
        let waiting = self.unpaired.get_mut(key)?;
        let game = waiting.pop_front();
        if waiting.is_empty() {
            self.unpaired.remove(key);
        }
        game
    }

    /// The number of games that had the start and moves of an earlier one.
    pub fn duplicates(&self) -> u64 {
        self.games - self.lines.len() as u64
    }

    /// The pairs, and the games with no partner that are no repeats.
    pub fn samples(&self) -> Samples {
        let (mut samples, mut seen) = (self.pairs.clone(), HashSet::new());
        for (key, games) in &self.unpaired {
            let is_single = matches!(key.id, PairId::Start(_));
            for game in games.iter().filter(|game| !self.counted.contains(&game.fingerprint)) {
                let is_new = seen.insert(game.fingerprint);
                samples.add(key.players, is_new.then_some(game.half_points_of_black).as_slice(), is_single);
            }
        }
        samples
    }
}
