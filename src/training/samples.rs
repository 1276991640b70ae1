//! From games to the positions and targets that the network learns.

use std::collections::HashSet;

use super::{game::SelfPlayGame, model::Example};
use crate::{
    eval::{Evaluator, Horizon, expected_points},
    rules::{Bitboards, Move},
};

/// A move that changes the expected points by no more than this is as good as the search's own.
const HARMLESS_CHANGE: f32 = 0.02;

/// An [`Example`] in 24 bytes, so that a hundred million fit in memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    marbles: [u64; 2],
    /// The mover's score in the low four bits, and the other side's in the high ones.
    scores: u8,
    horizon: Horizon,
    /// [`Move::NONE`] if the policy is not to learn from this position.
    best: Move,
    target: f32,
}

impl Sample {
    fn new(board: &Bitboards, horizon: Horizon, best: Move, target: f32) -> Sample {
        let scores = (board.own_score | board.foe_score << 4) as u8;
        Sample { marbles: [board.own, board.foe], scores, horizon, best, target }
    }

    pub fn example(&self) -> Example {
        let ([own, foe], scores) = (self.marbles, u32::from(self.scores));
        Example {
            board: Bitboards { own, foe, own_score: scores & 15, foe_score: scores >> 4 },
            horizon: self.horizon,
            best: (self.best != Move::NONE).then_some(self.best),
            target: self.target,
        }
    }
}

/// How a position's target is made.
pub(crate) struct Targets {
    pub lambda: f32,
    pub anchor: Option<Anchor>,
}

/// Another network, whose values are a share of each target in games where a stand-off is a draw. With a high λ,
/// those games by themselves teach that all stand-offs are level, and the engine then drifts into bad ones.
pub(crate) struct Anchor {
    pub evaluator: Evaluator,
    pub share: f32,
}

impl Targets {
    /// A game's samples, with TD(λ) targets, which are computed backwards from the game's end:
    ///
    /// `target = (1 - λ) * the search's value + λ * (1 - the next ply's target)`
    ///
    /// λ is 0 before a move that the search did not choose and that changed the value, since what follows such a move says
    /// nothing about the position. It is 1 on an opponent's turn, since the opponent's values are not the ones to learn.
    pub(super) fn samples(&self, game: &SelfPlayGame) -> Vec<Sample> {
        let positions: Vec<_> = game.positions().collect();
        let (mut samples, mut seen, mut next) = (Vec::new(), HashSet::new(), None);
        for (nth, (position, ply)) in positions.iter().zip(&game.plies).enumerate().rev() {
            let (board, horizon) = (&position.board, Horizon::of(&game.rules, position));
            let anchor = self.anchor.as_ref().filter(|_| !horizon.leader_wins());
            let anchored = anchor.map(|anchor| (expected_points(anchor.evaluator.value(board, horizon)), anchor.share));
            let later = next.unwrap_or_else(|| match anchored {
                // A game that was won may have been given up, which its last value describes better than a sure win.
                _ if game.half_points != 1 => expected_points(ply.value),
                Some((points, _)) if !game.reached_length_limit() => points,
                _ => 0.5,
            });
            let is_own_turn = game.opponent != Some(position.side);
            let change = game.plies.get(nth + 1).map(|reply| 1.0 - reply.expected_points() - ply.expected_points());
            let lambda = match ply.played == ply.best || change.is_some_and(|change| change.abs() <= HARMLESS_CHANGE) {
                true if is_own_turn => self.lambda,
                true => 1.0,
                false => 0.0,
            };
            let target = (1.0 - lambda) * expected_points(ply.value) + lambda * later;
            next = Some(1.0 - target);
            // Where repetition is allowed, a stand-off can repeat a few boards a hundred times. Each counts once.
            if seen.insert((*board, horizon)) {
                let target = anchored.map_or(target, |(points, share)| target + share * (points - target));
                samples.push(Sample::new(board, horizon, if is_own_turn { ply.best } else { Move::NONE }, target));
            }
        }
        samples.reverse();
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        rules::{AtMaxPlies, Color, Layout, Rules},
        training::game::Ply,
    };

    /// A drawn game of these moves, in which the first mover is a marble ahead and the search found every ply level.
    fn game(moves: &str) -> SelfPlayGame {
        let start = Layout::STANDARD.position().with_score(Color::Black, 1);
        let plies = moves.split(' ').scan(start, |position, text| {
            let best = position.parse_move(text).unwrap();
            *position = position.after(best);
            Some(Ply { best, played: best, value: 0 })
        });
        let (rules, plies) = (Rules::default(), plies.collect());
        SelfPlayGame { number: 0, start: start.board, rules, opponent: None, half_points: 1, plies }
    }

    fn targets(game: &SelfPlayGame, lambda: f32, share: Option<f32>) -> Vec<f32> {
        let anchor = share.map(|share| Anchor { evaluator: Evaluator::classic(), share });
        Targets { lambda, anchor }.samples(game).iter().map(|sample| sample.target).collect()
    }

    fn classic_points(game: &SelfPlayGame) -> Vec<f32> {
        game.boards().map(|board| expected_points(Evaluator::classic().value(&board, Horizon::OPEN))).collect()
    }

    #[test]
    fn an_anchor_judges_the_end_of_a_stand_off_but_not_a_draw_at_the_limit() {
        let drawn = game("c3d3 g5f5");
        let last = classic_points(&drawn)[1];
        assert!(last < 0.4);
        assert_eq!(targets(&drawn, 1.0, None), [0.5, 0.5]);
        assert_eq!(targets(&drawn, 1.0, Some(0.0)), [1.0 - last, last]);
        let at_the_limit = SelfPlayGame { rules: Rules { max_plies: 2, ..drawn.rules }, ..drawn };
        assert_eq!(targets(&at_the_limit, 1.0, Some(0.0)), [0.5, 0.5]);
    }

    #[test]
    fn the_anchor_has_its_share_of_each_target_once_and_none_where_the_leader_wins() {
        let won = SelfPlayGame { half_points: 2, ..game("c3d3 g5f5") };
        for (target, anchored) in targets(&won, 1.0, Some(0.25)).into_iter().zip(classic_points(&won)) {
            assert!((target - (0.75 * 0.5 + 0.25 * anchored)).abs() < 1e-6);
        }
        let by_lead = SelfPlayGame { rules: Rules { at_max_plies: AtMaxPlies::Lead, ..won.rules }, ..won };
        assert_eq!(targets(&by_lead, 1.0, Some(0.25)), [0.5, 0.5]);
    }

    #[test]
    fn an_opponent_teaches_neither_its_values_nor_its_moves() {
        let mut mixed = SelfPlayGame { opponent: Some(Color::White), ..game("c3d3 g5f5 c4d4") };
        mixed.plies[1].value = 999;
        assert_eq!(targets(&mixed, 0.0, None), [0.5; 3]);
        let samples = Targets { lambda: 0.0, anchor: None }.samples(&mixed);
        assert_eq!(
            samples.iter().map(|sample| sample.example().best.is_some()).collect::<Vec<_>>(),
            [true, false, true]
        );
    }

    #[test]
    fn a_target_looks_past_a_random_move_only_if_that_was_harmless() {
        let first_target = |value_after: i32| {
            let mut won = SelfPlayGame { half_points: 2, ..game("c3d3 g5f5 c4d4") };
            (won.plies[0].best, won.plies[1].value, won.plies[2].value) = (won.plies[2].best, value_after, 2000);
            targets(&won, 1.0, None)[0]
        };
        assert!(first_target(10) > 0.99 && first_target(100) == 0.5);
    }

    #[test]
    fn a_board_that_recurs_is_one_sample() {
        assert_eq!(targets(&game("c3d3 g5f5 d3c3 f5g5 c3d3 g5f5"), 1.0, None).len(), 4);
        assert_eq!(size_of::<Sample>(), 24);
    }
}
