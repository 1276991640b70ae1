use std::{cmp::Ordering, fmt, time::Duration};

use super::value::{is_decisive, loss_at, plies_to_end, win_at};
use crate::{
    eval::{Calibration, Value, expected_points},
    rules::Move,
};

/// A position's worth to the side to move. Better scores are greater.
///
/// It displays in marbles, or with the length of a forced win or loss in moves.
///
/// ```
/// use sumito::Score;
///
/// let scores = [Score::Loss(2), Score::Loss(6), Score::Cp(-5), Score::Cp(123), Score::Win(5), Score::Win(1)];
/// assert!(scores.is_sorted());
/// assert_eq!(scores.map(|score| score.to_string()), ["-M1", "-M3", "-0.05", "+1.23", "+M3", "+M1"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// 100 is about one marble, early in a game.
    Cp(i32),
    /// The side to move wins in this number of plies.
    Win(u32),
    /// The side to move loses in this number of plies.
    Loss(u32),
}

impl Score {
    fn new(value: Value, calibration: &Calibration) -> Score {
        match value {
            _ if !is_decisive(value) => Score::Cp(calibration.centi_marbles(value)),
            1.. => Score::Win(plies_to_end(value)),
            _ => Score::Loss(plies_to_end(value)),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Score) -> Ordering {
        let rank = |score: &Score| match *score {
            Score::Loss(plies) => (0, i64::from(plies)),
            Score::Cp(centi_marbles) => (1, centi_marbles.into()),
            Score::Win(plies) => (2, -i64::from(plies)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Score::Cp(centi_marbles) => format!("{:+.2}", f64::from(centi_marbles) / 100.0),
            Score::Win(plies) => format!("+M{}", plies.div_ceil(2)),
            Score::Loss(plies) => format!("-M{}", plies.div_ceil(2)),
        })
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
    /// The value that the search chose by. Unlike `value`, it includes the engine's wish to end a stand-off.
    pub(crate) search_value: Value,
    pub(super) calibration: Calibration,
}

impl Line {
    pub(crate) fn new(moves: Vec<Move>, value: Value, depth: u32, calibration: Calibration) -> Line {
        Line { score: Score::new(value, &calibration), moves, depth, value, search_value: value, calibration }
    }

    /// The chances of a win, a draw and a loss in play between engines, per mille.
    pub fn wdl(&self) -> [u32; 3] {
        match self.score {
            Score::Win(_) => [1000, 0, 0],
            Score::Loss(_) => [0, 0, 1000],
            Score::Cp(_) if self.moves.is_empty() => [0, 1000, 0],
            Score::Cp(_) => self.calibration.wdl(self.value),
        }
    }

    /// The points, from 0 to 1, that the side to move can expect. This curve fits people's games better than
    /// [`Line::wdl`] does.
    pub fn expected_points(&self) -> f32 {
        expected_points(self.value)
    }
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// There is at least one line, and the best is first.
    pub(crate) lines: Vec<Line>,
    /// The positions that all threads visited.
    pub nodes: u64,
    /// How long the search has run.
    pub elapsed: Duration,
    /// The longest line that it looked at.
    pub(crate) selective_depth: u32,
    /// Whether the lines come from the opening book, with no search.
    pub is_from_book: bool,
}

impl Report {
    /// `has_won` is for the side to move, and `None` for a draw.
    pub(crate) fn of_finished_game(has_won: Option<bool>) -> Report {
        let value = has_won.map_or(0, |has_won| if has_won { win_at(0) } else { loss_at(0) });
        Report::without_search(vec![Line::new(Vec::new(), value, 0, Calibration::PLAIN)])
    }

    pub(crate) fn without_search(lines: Vec<Line>) -> Report {
        Report { lines, nodes: 0, elapsed: Duration::ZERO, selective_depth: 0, is_from_book: false }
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
