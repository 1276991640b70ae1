//! Playing one game of the engine against itself, for training.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    game::{Ply, SelfPlayGame},
    starts::{self, Start},
};
use crate::{
    eval::{LOGIT, Value},
    platform::{ResourceError, ThreadPool},
    rules::Game,
    search::{Limits, Searcher, Settings, is_decisive},
};

/// A short search fills little of a table, and a small one stays in the cache.
const HASH_MEBIBYTES: usize = 1;

const RANDOM_MOVE_SHARE: f64 = 0.012;
/// A game that is this one-sided teaches little more.
const RESIGN_AT: Value = 5 * LOGIT;
/// Even so, some are played out, so that the network learns to finish.
const PLAYED_OUT_SHARE: f64 = 0.2;
/// A game of this length is called a draw.
const LONGEST_GAME: usize = 300;
/// So is one that goes this long without an ejection.
const LONGEST_QUIET_SPELL: u32 = 100;
/// Or this long, if the search too finds it about level.
const LEVEL_QUIET_SPELL: u32 = 50;
const LEVEL: Value = LOGIT / 6;

/// Hands out the numbers below `count` to the pool's threads, each of which has a player of its own.
pub(super) fn play_on_each_thread<E: From<ResourceError> + Send>(
    pool: &ThreadPool,
    count: u64,
    limits: &Limits,
    seed: u64,
    play: impl Fn(&mut SelfPlay, u64) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let next = AtomicU64::new(0);
    let results = pool.broadcast(|_| {
        let mut self_play = SelfPlay::new(limits.clone(), seed)?;
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        numbers.take_while(|&number| number < count).try_for_each(|number| play(&mut self_play, number))
    });
    results.into_iter().collect()
}

/// Plays games one after another. A game's seed and number decide all of its random choices.
pub(super) struct SelfPlay {
    searchers: [Searcher; 2],
    limits: Limits,
    seed: u64,
}

impl SelfPlay {
    fn new(limits: Limits, seed: u64) -> Result<SelfPlay, ResourceError> {
        Ok(SelfPlay { searchers: [Searcher::new(HASH_MEBIBYTES)?, Searcher::new(HASH_MEBIBYTES)?], limits, seed })
    }

    /// One searcher plays both sides, so each search builds on the last.
    pub fn play(&mut self, settings: &Settings, number: u64) -> SelfPlayGame {
        self.play_with(&[settings], number)
    }

    /// Each side has its own searcher and settings, the first to move first.
    #[cfg(feature = "tune")]
    pub fn duel(&mut self, sides: [&Settings; 2], number: u64) -> SelfPlayGame {
        self.play_with(&sides, number)
    }

    fn play_with(&mut self, sides: &[&Settings], number: u64) -> SelfPlayGame {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(number);
        let Start { position: start, likely_plies } = starts::choose(&mut rng);
        let may_resign = !rng.random_bool(PLAYED_OUT_SHARE);
        let (mut game, mut plies) = (Game::new(start), Vec::new());
        self.searchers.iter_mut().for_each(Searcher::clear);
        let winner = loop {
            let (player, side) = (plies.len() % sides.len(), game.position().side);
            if let Some(outcome) = game.outcome(&sides[player].rules) {
                break outcome.winner;
            }
            let report = self.searchers[player].search(&game, sides[player], &self.limits);
            let (Some(best), value) = (report.best_move(), report.best().value) else { break None };
            let drawn = if plies.len() < likely_plies {
                let policy = sides[player].evaluator.policy(game.position());
                policy.choose_weighted(&mut rng, |&(_, chance)| chance).ok().map(|&(likely, _)| likely)
            } else if rng.random_bool(RANDOM_MOVE_SHARE) {
                game.position().legal_moves().choose(&mut rng).copied()
            } else {
                None
            };
            let played = drawn.unwrap_or(best);
            plies.push(Ply { best, played, value });
            if is_decisive(value) || (may_resign && value.abs() >= RESIGN_AT) {
                break Some(if value > 0 { side } else { !side });
            }
            let longest_spell = if value.abs() <= LEVEL { LEVEL_QUIET_SPELL } else { LONGEST_QUIET_SPELL };
            if plies.len() >= LONGEST_GAME || game.position().quiet_plies >= longest_spell || game.play(played).is_err()
            {
                break None;
            }
        };
        let half_points = winner.map_or(1, |winner| if winner == start.side { 2 } else { 0 });
        SelfPlayGame { number, start: start.board, half_points, plies }
    }
}
