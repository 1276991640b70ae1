//! How a game ends, under the rules on which servers and tournaments differ.

use std::cmp::Ordering;

use super::{color::Color, position::Position};

/// What it means to have no legal move. The rulebook does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum NoMoves {
    /// The side to move loses.
    Loss,
    /// The game is drawn.
    Draw,
}

/// How a game ends when it reaches [`Rules::max_plies`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum AtMaxPlies {
    /// It is drawn.
    Draw,
    /// The player with more ejections wins.
    Lead,
}

/// What it means when a position occurs for the third time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Repetition {
    /// The game is drawn.
    Draw,
    /// Nothing, as on CodinGame.
    None,
}

/// The rules on which servers and tournaments differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// A loss by default.
    pub no_moves: NoMoves,
    /// The number of plies after which the game ends: 1,000 by default, and 0 for no limit.
    pub max_plies: u32,
    /// A draw by default.
    pub at_max_plies: AtMaxPlies,
    /// A draw by default.
    pub repetition: Repetition,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules { no_moves: NoMoves::Loss, max_plies: 1000, at_max_plies: AtMaxPlies::Draw, repetition: Repetition::Draw }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Reason {
    /// A sixth marble was ejected.
    Ejections,
    /// The side to move has no legal move.
    NoMoves,
    /// The position occurred for the third time, with the same side to move.
    Repetition,
    /// The game reached its greatest length.
    MaxPlies,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// The rule that ended it.
    pub reason: Reason,
}

impl Rules {
    /// The plies before the length limit. At or past it there is none, since the front end has chosen to play on.
    pub(crate) fn plies_left(&self, position: &Position) -> Option<usize> {
        Some(u64::from(self.max_plies).saturating_sub(position.plies_played()) as usize).filter(|&plies| plies > 0)
    }

    /// How a position ends the game, if it does, given its `occurrences` in the game, this one included. It is for
    /// callers who count by [`Position::key`] themselves; [`Game::outcome`](crate::Game::outcome) counts for them.
    #[inline]
    pub fn outcome(&self, position: &Position, occurrences: u32) -> Option<Outcome> {
        let leader = match position.board.own_score.cmp(&position.board.foe_score) {
            Ordering::Greater => Some(position.side),
            Ordering::Equal => None,
            Ordering::Less => Some(!position.side),
        };
        let (winner, reason) = if position.board.is_decided() {
            (leader, Reason::Ejections)
        } else if !position.board.has_moves() {
            ((self.no_moves == NoMoves::Loss).then_some(!position.side), Reason::NoMoves)
        } else if self.repetition == Repetition::Draw && occurrences >= 3 {
            (None, Reason::Repetition)
        } else if self.max_plies != 0 && position.plies_played() >= self.max_plies.into() {
            (leader.filter(|_| self.at_max_plies == AtMaxPlies::Lead), Reason::MaxPlies)
        } else {
            return None;
        };
        Some(Outcome { winner, reason })
    }
}
