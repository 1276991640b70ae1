//! From games to the positions and targets that the network learns.

use super::{game::SelfPlayGame, model::Example};
use crate::{
    eval::expected_points,
    rules::{Bitboards, Move},
};

/// An [`Example`], small enough to keep a hundred million of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    marbles: [u64; 2],
    scores: [u8; 2],
    best: Move,
    target: f32,
}

impl Sample {
    fn new(board: &Bitboards, best: Move, target: f32) -> Sample {
        Sample { marbles: [board.own, board.foe], scores: [board.own_score as u8, board.foe_score as u8], best, target }
    }

    pub fn example(&self, with_move: bool) -> Example {
        let ([own, foe], [own_score, foe_score]) = (self.marbles, self.scores.map(u32::from));
        Example {
            board: Bitboards { own, foe, own_score, foe_score },
            best: with_move.then_some(self.best),
            target: self.target,
        }
    }
}

/// A game's samples, with TD(λ) targets: each is `1 - lambda` of its own search's value and `lambda` of the next
/// ply's target, back from the result. What follows a random move says nothing about the position before it.
pub(super) fn of_game(game: &SelfPlayGame, lambda: f32) -> Vec<Sample> {
    let mut samples: Vec<_> =
        game.boards().zip(&game.plies).map(|(board, ply)| Sample::new(&board, ply.best, 0.0)).collect();
    let mut later = match game.plies.last() {
        // A game that was won may have been given up, which the last value describes better than a certain win does.
        Some(last) if game.half_points != 1 => expected_points(last.value),
        _ => 0.5,
    };
    for (sample, ply) in samples.iter_mut().zip(&game.plies).rev() {
        let weight = if ply.played == ply.best { lambda } else { 0.0 };
        sample.target = (1.0 - weight) * expected_points(ply.value) + weight * later;
        later = 1.0 - sample.target;
    }
    samples
}
