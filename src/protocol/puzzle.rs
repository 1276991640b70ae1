//! A puzzle in the form that the protocol, the command line and the board share.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::words::comma_list;
#[cfg(feature = "board")]
use super::words::{list_after, word_after};
use crate::{
    engine::puzzle::{Puzzle, PuzzleKind},
    notation::Notation,
    rules::{Move, Position},
};

/// It displays as the reply to `puzzle`, and serialises with the same words as keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Puzzle"))]
pub(crate) struct PuzzleDescription {
    pub fen: String,
    pub solution: Vec<String>,
    pub continuation: Vec<String>,
    pub kind: PuzzleKind,
    pub rating: u32,
}

impl PuzzleDescription {
    pub fn new(position: &Position, puzzle: &Puzzle, notation: Notation) -> PuzzleDescription {
        let texts = |moves: &[Move]| moves.iter().map(|&next| notation.write(next).to_string()).collect();
        let (solution, continuation) = (texts(&puzzle.solution), texts(&puzzle.continuation));
        PuzzleDescription {
            fen: position.to_string(),
            solution,
            continuation,
            kind: puzzle.kind,
            rating: puzzle.rating,
        }
    }

    /// Reads a `puzzle` line. `None` for `puzzle none`.
    #[cfg(feature = "board")]
    pub fn parse(line: &str) -> Option<PuzzleDescription> {
        let (described, fen) = line.strip_prefix("puzzle ")?.split_once(" fen ")?;
        let (after, moves) = (|name| word_after(described, name), |name| list_after(described, name));
        let (kind, rating) = (after("kind")?.parse().ok()?, after("rating")?.parse().ok()?);
        let (solution, continuation) = (moves("solution")?, moves("continuation")?);
        Some(PuzzleDescription { fen: fen.to_owned(), solution, continuation, kind, rating })
    }
}

impl fmt::Display for PuzzleDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PuzzleDescription { fen, solution, continuation, kind, rating } = self;
        let (solution, continuation) = (comma_list(solution), comma_list(continuation));
        write!(f, "puzzle kind {kind} rating {rating} solution {solution} continuation {continuation} fen {fen}")
    }
}
