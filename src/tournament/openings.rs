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

use crate::{
    engine::{Engine, OptionError},
    rules::{Game, Position},
    search::{Limits, Score},
};

/// From a full layout these reach so many positions that two openings are next to never alike.
const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 6..=9;
/// An uneven opening may take this many plies more.
const FURTHER_PLIES: u32 = 16;
const FIRST_LOOK: u64 = 3000;
/// Among many positions that look uneven at first, some only seem so.
const SECOND_LOOK: u64 = 12_000;
/// In centi-marbles. It widens with each refusal, so that a lopsided layout still gives its most even openings.
const BALANCE: u32 = 30;
/// After so many positions, the one that came nearest is taken.
const MOST_ATTEMPTS: u32 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OpeningSource {
    /// FENs, played in order and then again.
    Book(Vec<String>),
    /// Random plies from each of these FENs in turn.
    Random { starts: Vec<String>, imbalance: Option<Imbalance> },
}

impl OpeningSource {
    pub fn positions(&self) -> Result<Vec<Position>, OpeningError> {
        let (OpeningSource::Book(fens) | OpeningSource::Random { starts: fens, .. }) = self;
        let positions = fens.iter().map(|fen| fen.parse()).collect::<Result<Vec<_>, _>>();
        Some(positions.map_err(OpeningError::Position)?).filter(|all| !all.is_empty()).ok_or(OpeningError::Empty)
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
    Position(crate::notation::ParsePositionError),
    #[error("there are no openings")]
    Empty,
    #[error("no opening was found that favours a side by {0}: try a lower or a wider --imbalance")]
    OutOfReach(Imbalance),
    #[error("cannot judge openings: {0}")]
    Resources(OptionError),
}

/// Random openings are made as they are needed, since an SPRT may need only a few of its many. Each depends on the seed,
/// its number and this release's engine, and on no other opening.
pub(crate) struct Openings {
    starts: Vec<Position>,
    /// `None` for a book.
    recipe: Option<Recipe>,
    made: Mutex<HashMap<u64, Arc<OnceLock<Position>>>>,
    called_off: Arc<AtomicBool>,
}

#[derive(Clone, Copy)]
struct Recipe {
    seed: u64,
    imbalance: Option<Imbalance>,
}

/// Scores openings. Each thread has its own.
pub(super) struct Judge(Engine);

impl Judge {
    pub fn new() -> Result<Judge, OpeningError> {
        let mut engine = Engine::new();
        engine.set_hash(1).map_err(OpeningError::Resources)?;
        Ok(Judge(engine))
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
    /// Once `called_off` is set, what it gives is not to be played.
    pub fn new(
        source: &OpeningSource,
        seed: u64,
        shuffle: bool,
        called_off: Arc<AtomicBool>,
    ) -> Result<Openings, OpeningError> {
        let mut starts = source.positions()?;
        if shuffle {
            // Unlike a library's shuffle, this order cannot change under a stored match.
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut keyed: Vec<_> = starts.into_iter().map(|start| (rng.next_u64(), start)).collect();
            keyed.sort_by_key(|&(key, _)| key);
            starts = keyed.into_iter().map(|(_, start)| start).collect();
        }
        let recipe = match *source {
            OpeningSource::Book(_) => None,
            OpeningSource::Random { imbalance, .. } => Some(Recipe { seed, imbalance }),
        };
        Ok(Openings { starts, recipe, made: Mutex::default(), called_off })
    }

    /// Fails if the first opening already misses the imbalance that is asked for.
    pub(super) fn check_reach(&self) -> Result<(), OpeningError> {
        let Some(recipe @ Recipe { imbalance: Some(wanted), .. }) = self.recipe else { return Ok(()) };
        let (_, miss) = self.make(recipe, 0, &mut Judge::new()?);
        if miss == 0 || self.called_off.load(Ordering::Relaxed) {
            Ok(())
        } else {
            Err(OpeningError::OutOfReach(wanted))
        }
    }

    /// Keeps an opening that an earlier run played, since another release would make another.
    pub(super) fn remember(&mut self, nth: u64, opening: Position) {
        if self.recipe.is_some() {
            self.made.get_mut().entry(nth).or_insert_with(|| Arc::new(opening.into()));
        }
    }

    pub(super) fn nth(&self, nth: u64, judge: &mut Judge) -> Position {
        let Some(recipe) = self.recipe else { return self.start(nth) };
        let slot = self.made.lock().entry(nth).or_default().clone();
        *slot.get_or_init(|| {
            let (opening, miss) = self.make(recipe, nth, judge);
            if let Some(wanted) = recipe.imbalance.filter(|_| miss > 0 && !self.called_off.load(Ordering::Relaxed)) {
                log::warn!("no opening {} was found with a lead of {wanted}, so the nearest is played", nth + 1);
            }
            opening
        })
    }

    fn start(&self, nth: u64) -> Position {
        self.starts[(nth % self.starts.len() as u64) as usize]
    }

    /// The opening, and by how many centi-marbles it misses what is wanted.
    fn make(&self, recipe: Recipe, nth: u64, judge: &mut Judge) -> (Position, u32) {
        let mut rng = ChaCha8Rng::seed_from_u64(recipe.seed);
        rng.set_stream(nth);
        let (mut nearest, mut position) = ((self.start(nth), u32::MAX), self.start(nth));
        for attempt in (0..MOST_ATTEMPTS).take_while(|_| !self.called_off.load(Ordering::Relaxed)) {
            // A lead grows as the random plies go on, so an uneven opening is looked for along a line.
            let goes_on = recipe.imbalance.is_some() && attempt % FURTHER_PLIES > 0;
            let (from, plies) = if goes_on { (position, 1) } else { (self.start(nth), rng.random_range(RANDOM_PLIES)) };
            position = (0..plies).fold(from, |position, _| {
                position.legal_moves().choose(&mut rng).map_or(position, |&random| position.after(random))
            });
            let wanted = recipe.imbalance.unwrap_or(Imbalance { low: 0, high: BALANCE + attempt });
            let mut miss = wanted.missed_by(judge.advantage(&position, FIRST_LOOK));
            if miss == 0 && recipe.imbalance.is_some() {
                miss = wanted.missed_by(judge.advantage(&position, SECOND_LOOK));
            }
            if miss == 0 {
                return (position, 0);
            } else if miss < nearest.1 {
                nearest = (position, miss);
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
        let mut judge = Judge::new().unwrap();
        numbers.into_iter().map(|nth| openings.nth(nth, &mut judge)).collect()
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
        let mut judge = Judge::new().unwrap();
        for opening in take(&random(1, "70,130".parse().ok()), 0..4) {
            assert!((70..=130).contains(&judge.advantage(&opening, SECOND_LOOK)), "{opening}");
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
