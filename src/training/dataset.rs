//! The positions to learn from, and those that are held out to judge the result by.

use super::{
    game::SelfPlayGame,
    samples::{Sample, Targets},
};

/// A game is held out if its number is a multiple of this. Positions of one game are too alike to be split between the
/// two sets.
const VALIDATION_STRIDE: u64 = 50;
const MOST_VALIDATION_GAMES: usize = 3000;

pub(crate) struct Dataset {
    pub(super) targets: Targets,
    holds_out_all: bool,
    pub(super) training: Vec<Sample>,
    pub(super) validation: Vec<Sample>,
    validation_games: usize,
    /// The self-play games among those of the validation set, to whose results the calibration is fitted.
    pub(super) held_out: Vec<SelfPlayGame>,
    pub(super) checksum: crc32fast::Hasher,
}

impl Dataset {
    /// `holds_out_all` is for a run that only calibrates.
    pub fn new(targets: Targets, holds_out_all: bool) -> Dataset {
        Dataset {
            targets,
            holds_out_all,
            training: Vec::new(),
            validation: Vec::new(),
            validation_games: 0,
            held_out: Vec::new(),
            checksum: Default::default(),
        }
    }

    pub fn add_self_play(&mut self, game: SelfPlayGame) {
        let is_held_out = self.holds_out(&game);
        self.add(&game);
        self.held_out.extend(is_held_out.then_some(game));
    }

    /// Adds a game's positions, but not its result.
    pub fn add(&mut self, game: &SelfPlayGame) {
        // A record ends with its own CRC, and the CRC of such bytes is a constant, so only that end is hashed.
        self.checksum.update(game.encode().last_chunk::<4>().unwrap_or(&[0; 4]));
        let is_held_out = self.holds_out(game);
        self.validation_games += usize::from(is_held_out);
        if is_held_out { &mut self.validation } else { &mut self.training }.extend(self.targets.samples(game));
    }

    /// The numbers of positions for training and for validation.
    pub fn sizes(&self) -> (usize, usize) {
        (self.training.len(), self.validation.len())
    }

    fn holds_out(&self, game: &SelfPlayGame) -> bool {
        let is_due = game.number.is_multiple_of(VALIDATION_STRIDE) && self.validation_games < MOST_VALIDATION_GAMES;
        is_due || self.holds_out_all
    }
}
