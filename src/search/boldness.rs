//! Opening up a stand-off. Two closed clusters can circle each other for ever, and the stronger engine gains from its
//! deeper search only in a sharp position. So the side to move at the root gets a bonus for contact and loose formations.

use super::params::Params;
use crate::{
    eval::Value,
    rules::{Bitboards, Direction},
};

const FULL: i32 = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Boldness {
    /// The bonus for one point of [`openness`] to the side to move at the root, in 256ths of a [`Value`].
    worth: i32,
    root_openness: i32,
}

impl Boldness {
    /// Boldness grows as the stand-off lasts. A side that is clearly better has no need of it, and one that is clearly
    /// worse cannot afford it.
    pub fn new(root: &Bitboards, eval: Value, stale_plies: i32, params: &Params) -> Boldness {
        let share = |part: i32, whole: i32| FULL * part.clamp(0, whole) / whole.max(1);
        let shares = [
            share(stale_plies, params.bold_plies),
            share(eval + params.bold_even + params.bold_worse, params.bold_worse),
            share(params.bold_even + params.bold_better - eval, params.bold_better),
        ];
        let worth = shares.into_iter().fold(params.bold_worth, |worth, share| worth * share / FULL);
        Boldness { worth, root_openness: openness(root) }
    }

    /// What to add to the evaluation. It is counted from the root, so that a draw keeps its value beside other lines.
    #[inline(always)]
    pub fn bonus(self, board: &Bitboards, ply: usize) -> Value {
        if self.worth == 0 {
            return 0;
        }
        let bonus = (openness(board) - self.root_openness) * self.worth / FULL;
        if ply.is_multiple_of(2) { bonus } else { -bonus }
    }
}

/// The number of touching pairs of marbles of different colours, minus the number of those of one colour.
#[inline(always)]
fn openness(board: &Bitboards) -> i32 {
    let mut pairs = 0;
    for axis in Direction::AXES {
        let (own, foe) = (axis.before(board.own), axis.before(board.foe));
        pairs += (own & board.foe | foe & board.own).count_ones() as i32;
        pairs -= (own & board.own | foe & board.foe).count_ones() as i32;
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Position;

    fn board(fen: &str) -> Bitboards {
        fen.parse::<Position>().unwrap().board
    }

    #[test]
    fn only_an_even_stand_off_makes_contact_worth_something_and_only_to_the_root() {
        let (apart, touching) = (board("5/6/7/8/2SS1ss2/8/7/6/5 0 0 b"), board("5/6/7/8/3SSss2/8/7/6/5 0 0 b"));
        let bonus = |eval, stale_plies, ply| {
            let boldness = Boldness::new(&apart, eval, stale_plies, &Params::DEFAULT);
            assert_eq!(boldness.bonus(&apart, ply), 0);
            boldness.bonus(&touching, ply)
        };
        let long = Params::DEFAULT.bold_plies;
        assert!(bonus(0, long, 2) > bonus(0, long / 2, 2) && bonus(0, long / 2, 2) > 0);
        assert_eq!(bonus(0, long, 1), -bonus(0, long, 2));
        assert_eq!([bonus(0, 0, 2), bonus(500, long, 2), bonus(-500, long, 2)], [0; 3]);
    }
}
