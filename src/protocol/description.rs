//! A move with its effects, in the form that the protocol, the command line and the board share.

use std::fmt;

use serde::{Deserialize, Serialize};

#[cfg(feature = "board")]
use super::words::{list_after, word_after};
use super::{score::ReportedScore, words::comma_list};
use crate::{
    notation::Notation,
    rules::{Move, Position},
};

/// It displays as a `move` line of `enumerate`, and serialises with the same words as keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct MoveDescription {
    #[serde(rename = "move")]
    pub text: String,
    pub marbles: Vec<String>,
    pub direction: String,
    pub kind: String,
    pub pushed: Vec<String>,
    pub ejected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub score: Option<ReportedScore>,
    /// The position after the move.
    pub fen: String,
}

impl MoveDescription {
    /// A legal move's description, with no score.
    pub fn new(position: &Position, played: Move, notation: Notation) -> MoveDescription {
        MoveDescription {
            text: notation.write(played).to_string(),
            marbles: played.marbles().map(|cell| cell.to_string()).collect(),
            direction: played.direction().to_string(),
            kind: played.kind().to_string(),
            pushed: played.pushed().map(|cell| cell.to_string()).collect(),
            ejected: played.ejected().map(|cell| cell.to_string()),
            score: None,
            fen: position.after(played).to_string(),
        }
    }

    pub fn with_score(self, score: ReportedScore) -> MoveDescription {
        MoveDescription { score: Some(score), ..self }
    }

    /// Reads a `move` line.
    #[cfg(feature = "board")]
    pub fn parse(line: &str) -> Option<MoveDescription> {
        let (described, fen) = line.strip_prefix("move ")?.split_once(" fen ")?;
        let (after, cells) = (|name| word_after(described, name), |name| list_after(described, name));
        Some(MoveDescription {
            text: described.split(' ').next()?.to_owned(),
            marbles: cells("marbles")?,
            direction: after("direction")?.to_owned(),
            kind: after("kind")?.to_owned(),
            pushed: cells("pushed")?,
            ejected: cells("ejected")?.pop(),
            score: after("score").and_then(|unit| ReportedScore::parse(unit, after(unit)?)),
            fen: fen.to_owned(),
        })
    }
}

impl fmt::Display for MoveDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let MoveDescription { text, marbles, direction, kind, pushed, ejected, score, fen } = self;
        let (marbles, pushed, ejected) = (comma_list(marbles), comma_list(pushed), comma_list(ejected.as_slice()));
        write!(f, "move {text} marbles {marbles} direction {direction} kind {kind} pushed {pushed} ejected {ejected}")?;
        score.iter().try_for_each(|score| write!(f, " score {score}"))?;
        write!(f, " fen {fen}")
    }
}
