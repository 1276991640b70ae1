//! What the page needs to play a puzzle through, since it knows no rules.

use serde::{Deserialize, Serialize};

use super::{
    moves::legal_move,
    refusal::{Refusal, require},
    view::legal_descriptions,
};
use crate::{notation::Notation, protocol::MoveDescription, rules::Position};

const MOST_PLIES: usize = 16;

#[derive(Deserialize)]
pub(crate) struct LineQuery {
    fen: String,
    /// The moves, with spaces between them.
    moves: String,
}

/// One move of a line, with all the moves that were legal in its place.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LineStep {
    /// The position before the move.
    fen: String,
    played: MoveDescription,
    legal: Vec<MoveDescription>,
}

impl LineQuery {
    pub fn steps(&self) -> Result<Vec<LineStep>, Refusal> {
        let (mut position, mut steps): (Position, _) = (self.fen.parse().map_err(Refusal::of)?, Vec::new());
        for text in self.moves.split_whitespace() {
            require(steps.len() < MOST_PLIES, format!("A puzzle has at most {MOST_PLIES} plies."))?;
            let next = legal_move(&position, text)?;
            let played = MoveDescription::new(&position, next, Notation::AbaPro);
            steps.push(LineStep { fen: position.to_string(), played, legal: legal_descriptions(&position) });
            position = position.after(next);
        }
        Ok(steps)
    }
}
