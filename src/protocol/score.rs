use std::fmt;

use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use crate::search::Score;

/// A score as engines report it: `cp 12` or `mate 3` in text, and `{"cp": 12}` or `{"mate": 3}` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum ReportedScore {
    Cp(i32),
    Mate(i32),
}

impl ReportedScore {
    /// UGI counts a win's length in plies, and all else in moves.
    pub fn new(score: Score, dialect: Dialect) -> ReportedScore {
        let length = |plies: u32| (if dialect == Dialect::Ugi { plies } else { plies.div_ceil(2) }) as i32;
        match score {
            Score::Cp(centi_marbles) => ReportedScore::Cp(centi_marbles),
            Score::Win(plies) => ReportedScore::Mate(length(plies)),
            Score::Loss(plies) => ReportedScore::Mate(-length(plies)),
        }
    }

    pub fn parse(unit: &str, number: &str) -> Option<ReportedScore> {
        match unit {
            "cp" => number.parse().ok().map(ReportedScore::Cp),
            "mate" => number.parse().ok().map(ReportedScore::Mate),
            _ => None,
        }
    }
}

impl From<Score> for ReportedScore {
    fn from(score: Score) -> ReportedScore {
        ReportedScore::new(score, Dialect::Uci)
    }
}

impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReportedScore::Cp(centi_marbles) => write!(f, "cp {centi_marbles}"),
            ReportedScore::Mate(length) => write!(f, "mate {length}"),
        }
    }
}
