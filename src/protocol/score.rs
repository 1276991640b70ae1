use std::fmt;

use serde::{Deserialize, Serialize};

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
    pub fn parse(unit: &str, number: &str) -> Option<ReportedScore> {
        match unit {
            "cp" => number.parse().ok().map(ReportedScore::Cp),
            "mate" => number.parse().ok().map(ReportedScore::Mate),
            _ => None,
        }
    }
}

/// The search counts a win's length in plies, and `mate` counts it in the winner's moves.
impl From<Score> for ReportedScore {
    fn from(score: Score) -> ReportedScore {
        match score {
            Score::Cp(centi_marbles) => ReportedScore::Cp(centi_marbles),
            Score::Win(plies) => ReportedScore::Mate(plies.div_ceil(2) as i32),
            Score::Loss(plies) => ReportedScore::Mate(-(plies.div_ceil(2) as i32)),
        }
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
