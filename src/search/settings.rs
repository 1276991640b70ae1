//! What a search depends on besides the game and its limits.

use std::time::Duration;

use super::{params::Params, variety::Variety};
use crate::{eval::Evaluator, rules::Rules};

#[derive(Clone)]
pub(crate) struct Settings {
    pub evaluator: Evaluator,
    pub rules: Rules,
    /// How many best lines to find.
    pub line_count: usize,
    /// The least number of lines in the final report, for a caller that chooses among them.
    pub candidate_count: usize,
    /// Scores belong to the position: neither its orientation matters, nor the plies since its last ejection.
    pub is_analysis: bool,
    /// In analysis, moves that mirror each other get one line between them.
    pub merges_mirrors: bool,
    /// It has no effect in analysis.
    pub variety: Variety,
    /// In play, the side to move gives up a little in a stand-off so as not to repeat.
    pub dislikes_stand_offs: bool,
    /// What the engine gives up to avoid a draw, in centi-marbles.
    pub contempt: i32,
    /// The time that a move takes to reach the clock, which the engine keeps in reserve.
    pub move_overhead: Duration,
    pub params: Params,
}

impl Settings {
    pub fn new(evaluator: Evaluator) -> Settings {
        Settings {
            evaluator,
            rules: Rules::default(),
            line_count: 1,
            candidate_count: 1,
            is_analysis: false,
            merges_mirrors: false,
            variety: Variety::default(),
            dislikes_stand_offs: true,
            contempt: 0,
            move_overhead: Duration::from_millis(10),
            params: Params::DEFAULT,
        }
    }
}
