//! From games to the positions and targets that the network learns.

use super::{game::SelfPlayGame, model::Example};
use crate::{
    eval::{Evaluator, expected_points},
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

/// How a position's target is made.
pub(crate) struct Targets {
    pub lambda: f32,
    pub anchor: Option<Anchor>,
}

/// Another network, whose values are a share of each target. Self-play draws most stand-offs, so by itself it teaches
/// that all of them are level, and the engine then drifts in them.
pub(crate) struct Anchor {
    pub evaluator: Evaluator,
    pub share: f32,
}

impl Anchor {
    fn points(&self, sample: &Sample) -> f32 {
        expected_points(self.evaluator.value(&sample.example(false).board))
    }
}

impl Targets {
    /// A game's samples, with TD(λ) targets: each is `1 - lambda` of its own search's value and `lambda` of the next
    /// ply's target, back from the result. What follows a random move says nothing about the position before it.
    pub(super) fn samples(&self, game: &SelfPlayGame) -> Vec<Sample> {
        let mut samples: Vec<_> =
            game.boards().zip(&game.plies).map(|(board, ply)| Sample::new(&board, ply.best, 0.0)).collect();
        let anchor = self.anchor.as_ref();
        let mut later = match game.plies.last() {
            // A game that was won may have been given up, which the last value describes better than a certain win does.
            Some(last) if game.half_points != 1 => expected_points(last.value),
            _ => anchor.zip(samples.last()).map_or(0.5, |(anchor, last)| anchor.points(last)),
        };
        for (sample, ply) in samples.iter_mut().zip(&game.plies).rev() {
            let weight = if ply.played == ply.best { self.lambda } else { 0.0 };
            let target = (1.0 - weight) * expected_points(ply.value) + weight * later;
            sample.target = anchor.map_or(target, |anchor| target + anchor.share * (anchor.points(sample) - target));
            later = 1.0 - target;
        }
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::Layout, training::game::Ply};

    /// Two plies that the search found level, in which the first mover is a marble ahead.
    fn targets(half_points: u8, share: Option<f32>) -> (Vec<f32>, Vec<f32>) {
        let mut start = Layout::STANDARD.position();
        start.board.own_score = 1;
        let first = start.legal_moves()[0];
        let plies = [first, start.after(first).legal_moves()[0]].map(|best| Ply { best, played: best, value: 0 });
        let game = SelfPlayGame {
            number: 0,
            start: start.board,
            rules: Default::default(),
            opponent: None,
            half_points,
            plies: plies.to_vec(),
        };
        let anchor = share.map(|share| Anchor { evaluator: Evaluator::classic(), share });
        let samples = Targets { lambda: 1.0, anchor }.samples(&game);
        let classic = game.boards().map(|board| expected_points(Evaluator::classic().value(&board)));
        (samples.iter().map(|sample| sample.target).collect(), classic.collect())
    }

    #[test]
    fn a_draw_is_level_unless_an_anchor_judges_its_end() {
        assert_eq!(targets(1, None).0, [0.5, 0.5]);
        let (judged, classic) = targets(1, Some(0.0));
        assert!(classic[1] < 0.4);
        assert_eq!(judged, [1.0 - classic[1], classic[1]]);
    }

    #[test]
    fn the_anchor_has_its_share_of_each_target_once() {
        let (blended, classic) = targets(2, Some(0.25));
        for (target, anchored) in blended.into_iter().zip(classic) {
            assert!((target - (0.75 * 0.5 + 0.25 * anchored)).abs() < 1e-6);
        }
    }
}
