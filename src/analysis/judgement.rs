//! Judging each move of a game against the best one.

use super::{
    history::GameHistory,
    review::{Accuracy, Mark},
};
use crate::{
    engine::Engine,
    notation::Tree,
    rules::{Color, Move},
    search::{Limits, Line, Stop},
};

/// The limit of each search in `sumito annotate`, unless another is given, and in a review on the board.
pub(crate) const DEFAULT_NODES: u64 = 100_000;

/// A move is judged by two searches from an empty hash table: one of all moves within `limits`, which gave `best_move`
/// at `depth`, and then one of `played` alone. This returns the second's limits, or `None` if `played` is the best move.
///
/// The second search stops at the same depth, so that the two scores can be compared.
pub(crate) fn limits_for_played_move(
    limits: &Limits,
    played: Move,
    best_move: Option<Move>,
    depth: u32,
) -> Option<Limits> {
    (best_move != Some(played)).then(|| Limits { root_moves: vec![played], depth: Some(depth), ..limits.clone() })
}

pub(crate) struct Judgement {
    pub mover: Color,
    pub played: Line,
    pub best: Line,
}

impl Judgement {
    /// Judges the move that was played after `ply` plies.
    pub fn of(engine: &mut Engine, history: &GameHistory, ply: usize, limits: &Limits) -> Judgement {
        let (game, chosen) = (history.game(), history.game().moves()[ply]);
        let mut search = |limits: &Limits| history.analyse(engine, ply, limits, 1, &Stop::new()).best().clone();
        let best = search(limits);
        let played = match limits_for_played_move(limits, chosen, best.moves.first().copied(), best.depth) {
            Some(limits) => search(&limits),
            None => best.clone(),
        };
        Judgement { mover: game.positions()[ply].side, played, best }
    }

    pub fn mark(&self) -> Option<Mark> {
        Mark::of(self.best.expected_points(), self.played.expected_points())
    }
}

/// `judgements` has one for each move of the main line. Book moves are left out, since the player did not choose them.
pub(super) fn accuracy(tree: &Tree, judgements: &[Judgement], player: Color) -> Accuracy {
    let moves = judgements.iter().zip(&tree.main_line()[1..]);
    let own = moves.filter(|&(judged, &node)| judged.mover == player && !tree.is_book_move(node));
    own.map(|(judged, _)| (judged.best.expected_points(), judged.played.expected_points())).collect()
}
