//! Judging each move of a game against the best one.

use super::{
    history::GameHistory,
    review::{Accuracy, Mark},
};
use crate::{
    engine::Engine,
    rules::Color,
    search::{Limits, Line},
};

pub(crate) struct Judgement {
    pub mover: Color,
    pub played: Line,
    pub best: Line,
}

impl Judgement {
    /// Judges the move that was played after `ply` plies.
    pub fn of(engine: &mut Engine, history: &GameHistory, ply: usize, limits: &Limits) -> Judgement {
        let (game, chosen) = (history.game(), history.game().moves()[ply]);
        let best = history.analyse(engine, ply, limits).best().clone();
        let played = match best.moves.first() == Some(&chosen) {
            true => best.clone(),
            // At the same depth, so that the two scores can be compared.
            false => {
                let limits = Limits { root_moves: vec![chosen], depth: Some(best.depth), ..limits.clone() };
                history.analyse(engine, ply, &limits).best().clone()
            }
        };
        Judgement { mover: game.positions()[ply].side, played, best }
    }

    pub fn mark(&self) -> Option<Mark> {
        Mark::of(self.best.expected_points(), self.played.expected_points())
    }
}

pub(super) fn accuracy(judgements: &[Judgement], player: Color) -> Accuracy {
    let own = judgements.iter().filter(|judged| judged.mover == player);
    own.map(|judged| (judged.best.expected_points(), judged.played.expected_points())).collect()
}
