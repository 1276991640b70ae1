//! Random positions for property tests.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{Cell, Color, Position};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(61), failure_persistence: None, ..Config::default() }
}

/// From 0 to 61 marbles in any mix, with a score that has not ended the game.
pub(crate) fn any_position() -> impl Strategy<Value = Position> {
    (0..=61_usize, 0.05..0.95, any::<u64>(), [0..6_u32, 0..6], 0..2_usize).prop_map(
        |(count, share, seed, scores, side)| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut cells: Vec<_> = Cell::all().collect();
            cells.shuffle(&mut rng);
            let mut marbles = [0; 2];
            for cell in &cells[..count] {
                marbles[usize::from(rng.random_bool(share))] |= cell.bit();
            }
            Position::new(marbles, scores, Color::ALL[side])
        },
    )
}
