//! Varied play. Each move at the root gets a small random bonus, and the search finds the move whose value plus bonus is
//! highest. That move is never worse than the best by more than the largest bonus, and finding it costs no extra nodes.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    eval::{Calibration, Value},
    rules::Position,
};

/// After this number of plies, the margin shrinks in inverse proportion to the game's length. By then games have parted,
/// and a margin on every later move would cost much strength for no more variety.
const PLIES_AT_FULL_MARGIN: u64 = 8;

#[derive(Clone, Copy, Default)]
pub(crate) struct Variety {
    /// The largest bonus, in centi-marbles.
    pub margin: i32,
    pub seed: u64,
}

impl Variety {
    /// Random numbers that depend only on the seed and the position.
    pub fn rng(&self, position: &Position) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(position.board.key() ^ position.plies_played());
        rng
    }

    /// The most that a move may fall short of the best in this position.
    pub fn margin_at(&self, position: &Position, calibration: &Calibration) -> Value {
        let plies = (position.plies_played() + 1).max(PLIES_AT_FULL_MARGIN);
        (calibration.value(self.margin) as u64 * PLIES_AT_FULL_MARGIN / plies) as Value
    }

    /// A bonus for each of the position's moves in turn.
    pub fn bonuses(&self, position: &Position, calibration: &Calibration) -> impl Iterator<Item = Value> + use<> {
        let largest = self.margin_at(position, calibration);
        let mut rng = (largest > 0).then(|| self.rng(position));
        std::iter::repeat_with(move || rng.as_mut().map_or(0, |rng| rng.random_range(0..=largest)))
    }
}
