//! Playing one game of the engine against itself, for training.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::data::{Ply, SelfPlayGame};
use crate::{
    eval::{LOGIT, Value},
    rules::{Game, Layout, Position},
    search::{Limits, Searcher, Settings, is_decisive},
};

/// A short search fills little of a table, and a small one stays in the cache.
pub(crate) const HASH_MEBIBYTES: usize = 1;

const BELGIAN_SHARE: f64 = 0.6;
const OPENING_PLIES: std::ops::RangeInclusive<u32> = 2..=14;
/// Some games start with a score, so that the network tells the score from the number of marbles.
const HANDICAP_SHARE: f64 = 0.08;
const RANDOM_MOVE_SHARE: f64 = 0.02;
/// A game that is this one-sided teaches little more.
const RESIGN_AT: Value = 5 * LOGIT;
/// Even so, some are played out, so that the network learns to finish.
const PLAYED_OUT_SHARE: f64 = 0.2;
const LONGEST_GAME: usize = 240;
/// A search that is well past its budget is cut off.
const NODE_OVERRUN: u64 = 4;

/// The game that a seed and a number stand for.
pub(crate) fn play(searcher: &mut Searcher, settings: &Settings, nodes: u64, seed: u64, number: u64) -> SelfPlayGame {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(number);
    let start = opening(&mut rng);
    let may_resign = !rng.random_bool(PLAYED_OUT_SHARE);
    let limits = Limits { soft_nodes: Some(nodes), ..Limits::nodes(nodes.saturating_mul(NODE_OVERRUN)) };
    let mut game = Game::new(start);
    let mut plies = Vec::new();
    searcher.clear();
    let winner = loop {
        if let Some(outcome) = game.outcome(&settings.rules) {
            break outcome.winner;
        }
        let (report, side) = (searcher.search(&game, settings, &limits), game.position().side);
        let (Some(best), value) = (report.best_move(), report.best().value) else { break None };
        let random =
            rng.random_bool(RANDOM_MOVE_SHARE).then(|| game.position().legal_moves().choose(&mut rng).copied());
        let played = random.flatten().unwrap_or(best);
        plies.push(Ply { best, played, value });
        if is_decisive(value) || (may_resign && value.abs() >= RESIGN_AT) {
            break Some(if value > 0 { side } else { !side });
        }
        if plies.len() >= LONGEST_GAME || game.play(played).is_err() {
            break None;
        }
    };
    let half_points = winner.map_or(1, |winner| if winner == start.side { 2 } else { 0 });
    SelfPlayGame { number, start: start.board, half_points, plies }
}

fn opening(rng: &mut impl Rng) -> Position {
    let any_layout = Layout::ALL[rng.random_range(0..Layout::ALL.len())];
    let mut position = if rng.random_bool(BELGIAN_SHARE) { Layout::BELGIAN_DAISY } else { any_layout }.position();
    for _ in 0..rng.random_range(OPENING_PLIES) {
        position = position.legal_moves().choose(rng).map_or(position, |&random| position.after(random));
    }
    if rng.random_bool(HANDICAP_SHARE) {
        position.board.own_score = rng.random_range(0..5);
        position.board.foe_score = rng.random_range(0..5);
    }
    position
}
