use std::time::Duration;

use super::value::{is_decisive, loss_at, plies_to_end, win_at};
use crate::{
    eval::{Calibration, Value},
    rules::Move,
};

/// A position's worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// 100 is about one marble, early in a game.
    Cp(i32),
    /// The side to move wins in so many plies.
    Win(u32),
    /// The side to move loses in so many plies.
    Loss(u32),
}

impl Score {
    pub(super) fn new(value: Value, calibration: &Calibration) -> Score {
        match value {
            _ if !is_decisive(value) => Score::Cp(calibration.centi_marbles(value)),
            1.. => Score::Win(plies_to_end(value)),
            _ => Score::Loss(plies_to_end(value)),
        }
    }
}

/// A first move, with the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its worth to the side that plays the first move.
    pub score: Score,
    /// The moves. There are none only if the position has no legal move.
    pub moves: Vec<Move>,
    /// The iteration that gave the score; 0 for a static evaluation.
    pub depth: u32,
    pub(crate) value: Value,
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// At least one, the best first.
    pub(crate) lines: Vec<Line>,
    /// The positions that all threads visited.
    pub nodes: u64,
    /// How long the search has run.
    pub elapsed: Duration,
    /// The longest line that it looked at.
    pub(crate) selective_depth: u32,
}

impl Report {
    /// `has_won` is for the side to move, and `None` for a draw.
    pub(crate) fn of_finished_game(has_won: Option<bool>) -> Report {
        let (score, value) = match has_won {
            Some(true) => (Score::Win(0), win_at(0)),
            Some(false) => (Score::Loss(0), loss_at(0)),
            None => (Score::Cp(0), 0),
        };
        let lines = vec![Line { score, moves: Vec::new(), depth: 0, value }];
        Report { lines, nodes: 0, elapsed: Duration::ZERO, selective_depth: 0 }
    }

    /// The best line.
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// The best lines in order, as many as the `MultiPV` option asks for.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.best().moves.first().copied()
    }
}
