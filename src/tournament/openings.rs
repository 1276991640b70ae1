//! Where games start: a book, or random openings that a short search finds even, or uneven by a given amount.

use std::{
    collections::HashMap,
    fmt,
    str::FromStr,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use rand::{Rng, RngCore, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::book;
use crate::{
    engine::{Engine, OptionError},
    rules::{Game, Position},
    search::{Limits, Score},
};

/// From a full layout, this many random plies almost never give the same opening twice.
const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 6..=9;
/// The search for an uneven opening adds up to this number of plies before it starts again.
const FURTHER_PLIES: u32 = 16;
/// The search that scores each candidate.
const SCREENING_NODES: u64 = 3000;
/// A longer search confirms an uneven opening, since choosing among many short searches favours their errors.
const CONFIRMING_NODES: u64 = 12_000;
/// The largest lead in an even opening, in centi-marbles. It grows by one with each rejected candidate, so that a
/// lopsided layout still gives its most even openings.
const BALANCE: u32 = 30;
/// If this number of candidates all miss, the nearest is played.
const MAX_ATTEMPTS: u32 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OpeningSource {
    /// Lines as `book::write_line` gives them, played in order and then again.
    Book(Vec<String>),
    /// Random plies from each of these FENs in turn.
    Random { starts: Vec<String>, imbalance: Option<Imbalance> },
}

impl OpeningSource {
    /// The book's openings, or the starts of random ones.
    pub fn lines(&self) -> Result<Vec<Game>, OpeningError> {
        let (OpeningSource::Book(lines) | OpeningSource::Random { starts: lines, .. }) = self;
        let games =
            lines.iter().map(|line| book::parse_line(line).map_err(|cause| OpeningError::Damaged(cause.to_string())));
        Some(games.collect::<Result<Vec<_>, _>>()?).filter(|all| !all.is_empty()).ok_or(OpeningError::Empty)
    }
}

/// By how many centi-marbles an opening favours one side or the other. Written `LOW,HIGH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Imbalance {
    low: u32,
    high: u32,
}

impl Imbalance {
    fn missed_by(self, advantage: u32) -> u32 {
        self.low.saturating_sub(advantage).max(advantage.saturating_sub(self.high))
    }
}

impl FromStr for Imbalance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Imbalance, Self::Err> {
        let numbers =
            text.split_once(',').and_then(|(low, high)| low.trim().parse().ok().zip(high.trim().parse().ok()));
        let imbalance = numbers.filter(|(low, high)| low < high).map(|(low, high)| Imbalance { low, high });
        imbalance.ok_or("expected LOW,HIGH in centi-marbles, from 0 and the first below the second, such as 70,130")
    }
}

impl fmt::Display for Imbalance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {} cp", self.low, self.high)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpeningError {
    #[error("a stored opening is damaged: {0}")]
    Damaged(String),
    #[error("there are no openings")]
    Empty,
    #[error("no opening was found that favours a side by {0}: try a lower or a wider --imbalance")]
    Unreachable(Imbalance),
    #[error("cannot score openings: {0}")]
    Resources(OptionError),
}

/// Random openings are made as they are needed, since an SPRT may need only a few of its many. Each depends on the seed,
/// its number and this release's engine, and on no other opening.
pub(crate) struct Openings {
    starts: Vec<Game>,
    /// `None` for a book.
    random: Option<RandomSettings>,
    made: Mutex<HashMap<u64, Arc<OnceLock<Game>>>>,
    cancelled: Arc<AtomicBool>,
}

#[derive(Clone, Copy)]
struct RandomSettings {
    seed: u64,
    imbalance: Option<Imbalance>,
}

/// Scores openings. Each thread has its own.
pub(super) struct OpeningScorer(Engine);

impl OpeningScorer {
    pub fn new() -> Result<OpeningScorer, OpeningError> {
        let mut engine = Engine::new();
        engine.set_hash(1).map_err(OpeningError::Resources)?;
        Ok(OpeningScorer(engine))
    }

    /// The lead of whichever side has it.
    fn advantage(&mut self, position: &Position, nodes: u64) -> u32 {
        self.0.new_game();
        match self.0.search(&Game::new(*position), &Limits::nodes(nodes)).best().score {
            Score::Cp(score) if !position.legal_moves().is_empty() => score.unsigned_abs(),
            _ => u32::MAX,
        }
    }
}

impl Openings {
    /// Once `cancelled` is set, the openings that it returns are unfinished and must not be played.
    pub fn new(
        source: &OpeningSource,
        seed: u64,
        shuffle: bool,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Openings, OpeningError> {
        let mut starts = source.lines()?;
        if shuffle {
            // Unlike a library's shuffle, this order cannot change under a stored match.
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut keyed: Vec<_> = starts.into_iter().map(|start| (rng.next_u64(), start)).collect();
            keyed.sort_by_key(|&(key, _)| key);
            starts = keyed.into_iter().map(|(_, start)| start).collect();
        }
        let random = match *source {
            OpeningSource::Book(_) => None,
            OpeningSource::Random { imbalance, .. } => Some(RandomSettings { seed, imbalance }),
        };
        Ok(Openings { starts, random, made: Mutex::default(), cancelled })
    }

    /// Fails if the first opening already misses the imbalance that is asked for.
    pub(super) fn check_imbalance_is_reachable(&self) -> Result<(), OpeningError> {
        let Some(random @ RandomSettings { imbalance: Some(wanted), .. }) = self.random else { return Ok(()) };
        let (_, miss) = self.make(random, 0, &mut OpeningScorer::new()?);
        if miss == 0 || self.cancelled.load(Ordering::Relaxed) {
            Ok(())
        } else {
            Err(OpeningError::Unreachable(wanted))
        }
    }

    /// Keeps an opening that an earlier run played, since another release would make another.
    pub(super) fn remember(&mut self, nth: u64, opening: Game) {
        if self.random.is_some() {
            self.made.get_mut().entry(nth).or_insert_with(|| Arc::new(opening.into()));
        }
    }

    pub(super) fn nth(&self, nth: u64, scorer: &mut OpeningScorer) -> Game {
        let Some(random) = self.random else { return self.start(nth) };
        let slot = self.made.lock().entry(nth).or_default().clone();
        slot.get_or_init(|| {
            let (opening, miss) = self.make(random, nth, scorer);
            if let Some(wanted) = random.imbalance.filter(|_| miss > 0 && !self.cancelled.load(Ordering::Relaxed)) {
                log::warn!("no opening {} was found with a lead of {wanted}, so the nearest is played", nth + 1);
            }
            opening
        })
        .clone()
    }

    fn start(&self, nth: u64) -> Game {
        self.starts[(nth % self.starts.len() as u64) as usize].clone()
    }

    /// The opening, and by how many centi-marbles it misses what is wanted.
    fn make(&self, random: RandomSettings, nth: u64, scorer: &mut OpeningScorer) -> (Game, u32) {
        let mut rng = ChaCha8Rng::seed_from_u64(random.seed);
        rng.set_stream(nth);
        let (mut nearest, mut opening) = ((self.start(nth), u32::MAX), self.start(nth));
        for attempt in (0..MAX_ATTEMPTS).take_while(|_| !self.cancelled.load(Ordering::Relaxed)) {
            // A lead grows as the random plies go on, so an uneven opening is looked for along a line.
            let goes_on = random.imbalance.is_some() && attempt % FURTHER_PLIES > 0;
            if !goes_on {
                opening = self.start(nth);
            }
            for _ in 0..if goes_on { 1 } else { rng.random_range(RANDOM_PLIES) } {
                if let Some(&played) = opening.position().legal_moves().choose(&mut rng) {
                    // The move is legal, and the game far too short to be full.
                    let _ = opening.play(played);
                }
            }
            let position = *opening.position();
            let wanted = random.imbalance.unwrap_or(Imbalance { low: 0, high: BALANCE + attempt });
            let mut miss = wanted.missed_by(scorer.advantage(&position, SCREENING_NODES));
            if miss == 0 && random.imbalance.is_some() {
                miss = wanted.missed_by(scorer.advantage(&position, CONFIRMING_NODES));
            }
            if miss == 0 {
                return (opening, 0);
            } else if miss < nearest.1 {
                nearest = (opening.clone(), miss);
            }
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::Symmetry;

    fn random(seed: u64, imbalance: Option<Imbalance>) -> Openings {
        let source = OpeningSource::Random { starts: vec!["belgian".into()], imbalance };
        Openings::new(&source, seed, false, Arc::default()).unwrap()
    }

    fn take(openings: &Openings, numbers: impl IntoIterator<Item = u64>) -> Vec<Position> {
        let mut scorer = OpeningScorer::new().unwrap();
        numbers.into_iter().map(|nth| *openings.nth(nth, &mut scorer).position()).collect()
    }

    #[test]
    fn an_opening_depends_only_on_the_seed_and_its_number() {
        let far = 1 << 40;
        assert_eq!(take(&random(1, None), [0, 1, 2, far])[2..], take(&random(1, None), [2, far]));
        assert_ne!(take(&random(1, None), [0]), take(&random(2, None), [0]));
    }

    #[test]
    fn no_opening_is_the_image_of_another() {
        let mut seen = HashSet::new();
        for opening in take(&random(1, None), 0..100) {
            assert!(!seen.contains(&opening.board), "{opening} is a repeat");
            seen.extend(Symmetry::all().map(|symmetry| symmetry.board(&opening.board)));
        }
    }

    #[test]
    fn uneven_openings_are_as_uneven_as_is_asked() {
        let mut scorer = OpeningScorer::new().unwrap();
        for opening in take(&random(1, "70,130".parse().ok()), 0..4) {
            assert!((70..=130).contains(&scorer.advantage(&opening, CONFIRMING_NODES)), "{opening}");
        }
    }

    #[test]
    fn a_shuffled_book_keeps_its_order_in_every_release() {
        let book = OpeningSource::Book((1..=6).map(|number| format!("S4/6/7/8/9/8/7/6/4s 0 0 b 0 {number}")).collect());
        let order = |seed| take(&Openings::new(&book, seed, true, Arc::default()).unwrap(), 0..7);
        assert_eq!(order(1).iter().map(Position::move_number).collect::<Vec<_>>(), [2, 4, 5, 1, 3, 6, 2]);
        assert_ne!(order(1), order(2));
    }
}
