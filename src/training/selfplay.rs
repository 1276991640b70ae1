//! Playing one game of the engine against itself, for training.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    game::{MAX_PLIES, Ply, SelfPlayGame},
    mix::{GameMix, GameSetup},
};
use crate::{
    eval::{Evaluator, LOGIT, Value},
    platform::{ResourceError, ThreadPool},
    rules::{AtMaxPlies, Game, Move, Position},
    search::{Limits, Searcher, Settings, is_decisive},
};

/// A short search fills little of a table, and a small one stays in the cache.
const HASH_MEBIBYTES: usize = 1;

/// In a game that explores, this share of the moves is a likely one other than the best.
const EXPLORED_MOVE_SHARE: f64 = 0.27;
const RANDOM_MOVE_SHARE: f64 = 0.012;
/// A game whose value is this far from level is given up, since it would teach little more.
const RESIGN_AT: Value = 5 * LOGIT;
/// This share of the games is never given up, so that the network learns to finish.
const PLAYED_OUT_SHARE: f64 = 0.2;
/// Where a stand-off is a draw, a game is called one after this number of plies in all,
const LONGEST_DRAW: usize = 300;
/// or after this number of plies without an ejection,
const LONGEST_QUIET_SPELL: u32 = 100;
/// or after this number if the search's value is also within [`LEVEL`] of zero.
const LEVEL_QUIET_SPELL: u32 = 50;
const LEVEL: Value = LOGIT / 6;

/// The limits of a search for a label. It ends between iterations once it has `nodes`, or is cut off at three times that.
pub(crate) fn label_limits(nodes: u64) -> Limits {
    Limits { soft_nodes: Some(nodes), ..Limits::nodes(nodes.saturating_mul(3)) }
}

/// Hands out the numbers below `count` to the pool's threads, each of which has a player of its own.
pub(super) fn play_on_each_thread<E: From<ResourceError> + Send>(
    pool: &ThreadPool,
    count: u64,
    (mix, limits): (&GameMix, &Limits),
    seed: u64,
    play: impl Fn(&mut SelfPlay, u64) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let next = AtomicU64::new(0);
    let results = pool.broadcast(|_| {
        let searchers = [Searcher::new(HASH_MEBIBYTES)?, Searcher::new(HASH_MEBIBYTES)?];
        let mut self_play = SelfPlay { searchers, mix, limits, seed };
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        numbers.take_while(|&number| number < count).try_for_each(|number| play(&mut self_play, number))
    });
    results.into_iter().collect()
}

/// Plays games one after another. A game's seed and number decide all of its random choices.
pub(super) struct SelfPlay<'a> {
    searchers: [Searcher; 2],
    mix: &'a GameMix,
    limits: &'a Limits,
    seed: u64,
}

impl SelfPlay<'_> {
    /// Takes the settings of each side, the first to move first. If there is only one, a single searcher plays both
    /// sides, so that each search builds on the last.
    pub fn play(&mut self, sides: &[&Settings], number: u64) -> SelfPlayGame {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(number);
        let GameSetup { start, rules, opponent, explores } = self.mix.choose(&mut rng);
        let mut sides: Vec<_> = sides.iter().map(|&settings| Settings { rules, ..settings.clone() }).collect();
        if let Some((side, evaluator)) = opponent {
            sides.resize(2, sides[0].clone());
            sides[side.index()].evaluator = evaluator.clone();
        }
        let may_resign = !rng.random_bool(PLAYED_OUT_SHARE);
        let opponent = opponent.map(|(side, _)| side);
        let (mut game, mut plies) = (Game::new(start.position), Vec::new());
        self.searchers.iter_mut().for_each(Searcher::clear);
        let winner = loop {
            let (player, position) = (plies.len() % sides.len(), *game.position());
            if let Some(outcome) = game.outcome(&rules) {
                break outcome.winner;
            }
            let report = self.searchers[player].search(&game, &sides[player], self.limits);
            let (Some(best), value) = (report.best_move(), report.best().value) else { break None };
            let drawn = if plies.len() < start.likely_plies {
                likely_move(&sides[player].evaluator, &position, Move::NONE, &mut rng)
            } else if explores && rng.random_bool(EXPLORED_MOVE_SHARE) {
                // Most positions in a search follow a move that looked good and is not, so the network must know those.
                likely_move(&sides[player].evaluator, &position, best, &mut rng)
            } else if rng.random_bool(RANDOM_MOVE_SHARE) {
                position.legal_moves().choose(&mut rng).copied()
            } else {
                None
            };
            let played = drawn.unwrap_or(best);
            plies.push(Ply { best, played, value });
            // An opponent's values have a scale of their own, so it does not judge the game.
            let is_judge = opponent != Some(position.side);
            if is_judge && (is_decisive(value) || (may_resign && value.abs() >= RESIGN_AT)) {
                break Some(if value > 0 { position.side } else { !position.side });
            }
            let longest_spell = if is_judge && value.abs() <= LEVEL { LEVEL_QUIET_SPELL } else { LONGEST_QUIET_SPELL };
            let is_drawn = (rules.at_max_plies == AtMaxPlies::Draw || rules.max_plies == 0)
                && (plies.len() >= LONGEST_DRAW || position.quiet_plies >= longest_spell);
            if is_drawn || plies.len() >= MAX_PLIES || game.play(played).is_err() {
                break None;
            }
        };
        let half_points = winner.map_or(1, |winner| if winner == start.position.side { 2 } else { 0 });
        SelfPlayGame { number, start: start.position.board, rules, opponent, half_points, plies }
    }
}

/// A move other than `excluded`, drawn by the policy's chances.
fn likely_move(evaluator: &Evaluator, position: &Position, excluded: Move, rng: &mut impl Rng) -> Option<Move> {
    let policy = evaluator.policy(position);
    let weight = |&(candidate, chance): &(Move, f32)| if candidate == excluded { 0.0 } else { chance };
    policy.choose_weighted(rng, weight).ok().map(|&(likely, _)| likely)
}
