//! Where games start: a book, or random openings that are balanced and all different.

use std::collections::HashSet;

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::{
    eval::Evaluator,
    platform::ResourceError,
    rules::{Game, Position, Symmetry},
    search::{Limits, Score, Searcher, Settings},
};

const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 5..=8;
const BALANCE_NODES: u64 = 3000;
/// In centi-marbles. It widens with each refusal, so that a lopsided layout still gives its most even openings.
const BALANCE: i32 = 30;
/// After so many refusals, a start that has too few different openings repeats them.
const MOST_ATTEMPTS: i32 = 2000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OpeningSource {
    /// FENs, played in order and then again.
    Book(Vec<String>),
    /// Random plies from each of these FENs in turn.
    Random { starts: Vec<String>, seed: u64 },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpeningError {
    #[error("a stored opening is damaged: {0}")]
    Position(#[from] crate::notation::ParsePositionError),
    #[error("there are no openings")]
    Empty,
    #[error(transparent)]
    Resources(#[from] ResourceError),
}

/// Random openings are made as they are needed, since an SPRT may need only a few of its many.
pub(crate) struct Openings {
    starts: Vec<Position>,
    generator: Option<Generator>,
}

struct Generator {
    rng: ChaCha8Rng,
    made: Vec<Position>,
    /// The least key among each opening's twelve images.
    seen: HashSet<u64>,
    searcher: Searcher,
    settings: Settings,
}

impl Openings {
    pub fn new(source: &OpeningSource) -> Result<Openings, OpeningError> {
        let (OpeningSource::Book(starts) | OpeningSource::Random { starts, .. }) = source;
        let starts = starts.iter().map(|fen| fen.parse()).collect::<Result<Vec<_>, _>>()?;
        let generator = match *source {
            _ if starts.is_empty() => return Err(OpeningError::Empty),
            OpeningSource::Book(_) => None,
            OpeningSource::Random { seed, .. } => Some(Generator {
                rng: ChaCha8Rng::seed_from_u64(seed),
                made: Vec::new(),
                seen: HashSet::new(),
                searcher: Searcher::new(1)?,
                settings: Settings::new(Evaluator::built_in()),
            }),
        };
        Ok(Openings { starts, generator })
    }

    pub fn nth(&mut self, nth: u64) -> Position {
        let start = |nth: usize| self.starts[nth % self.starts.len()];
        let Some(generator) = &mut self.generator else { return start(nth as usize) };
        while generator.made.len() as u64 <= nth {
            let opening = generator.make(&start(generator.made.len()));
            generator.made.push(opening);
        }
        generator.made[nth as usize]
    }
}

impl Generator {
    fn make(&mut self, start: &Position) -> Position {
        for attempt in 0..MOST_ATTEMPTS {
            let mut position = *start;
            for _ in 0..self.rng.random_range(RANDOM_PLIES) {
                position =
                    position.legal_moves().choose(&mut self.rng).map_or(position, |&random| position.after(random));
            }
            let key = Symmetry::all().map(|symmetry| symmetry.board(&position.board).key()).fold(u64::MAX, u64::min);
            if !self.seen.contains(&key) && self.is_within(&position, BALANCE + attempt / 2) {
                self.seen.insert(key);
                return position;
            }
        }
        *start
    }

    fn is_within(&mut self, position: &Position, balance: i32) -> bool {
        self.searcher.clear();
        let report = self.searcher.search(&Game::new(*position), &self.settings, &Limits::nodes(BALANCE_NODES));
        matches!(report.best().score, Score::Cp(score) if score.abs() <= balance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_openings(seed: u64, count: u64) -> Vec<Position> {
        let mut openings = Openings::new(&OpeningSource::Random { starts: vec!["belgian".into()], seed }).unwrap();
        (0..count).map(|nth| openings.nth(nth)).collect()
    }

    #[test]
    fn openings_follow_the_seed() {
        assert_eq!(first_openings(1, 5), first_openings(1, 5));
        assert_ne!(first_openings(1, 5), first_openings(2, 5));
    }

    #[test]
    fn an_opening_is_never_the_image_of_another() {
        // One marble a side gives so few openings that, unchecked, some of these would be alike.
        let source = OpeningSource::Random { starts: vec!["5/6/7/8/3S1s3/8/7/6/5".into()], seed: 1 };
        let mut openings = Openings::new(&source).unwrap();
        let mut seen = HashSet::new();
        for nth in 0..40 {
            let board = openings.nth(nth).board;
            assert!(!seen.contains(&board), "opening {nth} is a repeat");
            seen.extend(Symmetry::all().map(|symmetry| symmetry.board(&board)));
        }
    }
}
