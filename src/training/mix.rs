//! The variety of self-play: each game's start, its rules, its opponent and whether it explores.

use std::ops::RangeInclusive;

use rand::{Rng, seq::IndexedRandom};

use super::starts::{Start, Starts};
use crate::{
    eval::Evaluator,
    rules::{AtMaxPlies, Color, Repetition, Rules},
};

/// Length limits, in plies. Most are short, since a short game shows sooner what a lead is worth at the limit.
const SHORT_LIMITS: RangeInclusive<u32> = 40..=200;
const LONG_LIMITS: RangeInclusive<u32> = 200..=400;
const SHORT_LIMIT_SHARE: f64 = 0.7;
/// Of the games under draw rules, this share has such a limit. The others have the default one, which is out of sight.
const LIMITED_DRAW_SHARE: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(crate) enum RuleMix {
    Fixed(Rules),
    /// Lengths vary. The leader wins at the limit in `lead_share` of the games, and in the others it is a draw.
    Varied {
        lead_share: f64,
    },
}

impl RuleMix {
    fn choose(self, rng: &mut impl Rng) -> Rules {
        let lead_share = match self {
            RuleMix::Fixed(rules) => return rules,
            RuleMix::Varied { lead_share } => lead_share,
        };
        let limits = if rng.random_bool(SHORT_LIMIT_SHARE) { SHORT_LIMITS } else { LONG_LIMITS };
        let limited = Rules { max_plies: rng.random_range(limits), ..Rules::default() };
        if rng.random_bool(lead_share) {
            Rules { at_max_plies: AtMaxPlies::Lead, repetition: Repetition::None, ..limited }
        } else if rng.random_bool(LIMITED_DRAW_SHARE) {
            limited
        } else {
            Rules::default()
        }
    }
}

pub(crate) struct GameMix {
    pub starts: Starts,
    pub rules: RuleMix,
    /// Evaluations of other styles. One of them plays one side in `opponent_share` of the games.
    pub opponents: Vec<Evaluator>,
    pub opponent_share: f64,
    /// The share of the games that often leave the best move for another likely one.
    pub exploring_share: f64,
}

pub(super) struct GameSetup<'a> {
    pub start: Start,
    pub rules: Rules,
    pub opponent: Option<(Color, &'a Evaluator)>,
    pub explores: bool,
}

impl GameMix {
    pub(super) fn choose(&self, rng: &mut impl Rng) -> GameSetup<'_> {
        let (start, rules) = (self.starts.choose(rng), self.rules.choose(rng));
        let opponent = self.opponents.choose(rng).filter(|_| rng.random_bool(self.opponent_share));
        let opponent = opponent.map(|opponent| (Color::ALL[rng.random_range(0..2)], opponent));
        GameSetup { start, rules, opponent, explores: rng.random_bool(self.exploring_share) }
    }
}
