//! Ending a game early when both engines agree on how it stands.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{protocol::ReportedScore, rules::Color};

/// A score in centi-marbles, and for how many moves in a row each engine must report it. Written `CP,MOVES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Threshold {
    score: u32,
    moves: usize,
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Threshold, Self::Err> {
        let numbers = text.split_once(',').and_then(|(score, moves)| score.parse().ok().zip(moves.parse::<u16>().ok()));
        let threshold = numbers.map(|(score, moves)| Threshold { score, moves: moves.into() });
        threshold.filter(|threshold| threshold.moves > 0).ok_or("expected CP,MOVES, such as 400,3")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    pub resign: Option<Threshold>,
    pub draw: Option<Threshold>,
    /// No draw is adjudicated before so many plies.
    pub draw_after: usize,
}

impl Adjudication {
    /// `Some` winner, or `Some(None)` for a draw, given who played each ply so far and the score that they reported.
    pub(super) fn verdict(&self, reports: &[(Color, Option<ReportedScore>)]) -> Option<Option<Color>> {
        let holds = |threshold: Option<Threshold>, test: &dyn Fn(i64, i64) -> bool| {
            threshold.is_some_and(|Threshold { score: bound, moves }| {
                let recent = reports.len().checked_sub(2 * moves).map(|start| &reports[start..]);
                let passes = |&(mover, score)| for_black(mover, score).is_some_and(|score| test(score, bound.into()));
                recent.is_some_and(|recent| recent.iter().all(passes))
            })
        };
        if holds(self.resign, &|score, bound| score >= bound) {
            Some(Some(Color::Black))
        } else if holds(self.resign, &|score, bound| score <= -bound) {
            Some(Some(Color::White))
        } else {
            (reports.len() >= self.draw_after && holds(self.draw, &|score, bound| score.abs() <= bound)).then_some(None)
        }
    }
}

fn for_black(mover: Color, score: Option<ReportedScore>) -> Option<i64> {
    let own = match score? {
        ReportedScore::Cp(score) => score.into(),
        ReportedScore::Mate(1..) => i64::MAX,
        ReportedScore::Mate(_) => -i64::MAX,
    };
    Some(if mover == Color::Black { own } else { -own })
}
