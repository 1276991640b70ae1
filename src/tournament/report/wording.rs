//! A summary's figures in words, the same on the terminal and on the page.

use std::fmt;

use crate::{
    notation::Quoted,
    tournament::{
        sprt::{EloModel, Verdict},
        summary::{EngineSummary, SprtSummary, Strength, Summary, Tally},
    },
};

/// A rating or a difference in Elo: with its sign, and never `-0`.
pub(super) fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64)
}

/// Where the games set no bound on one side, the other is named alone.
pub(super) fn interval([low, high]: [f64; 2]) -> String {
    match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("[{}, {}]", signed(low), signed(high)),
        (true, false) => format!("at least {}", signed(low)),
        (false, true) => format!("at most {}", signed(high)),
        (false, false) => "unknown".to_owned(),
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{} ({:.1}%)", self.wins, self.draws, self.losses, self.percent())
    }
}

impl Tally {
    /// As in `7.5/10`.
    pub(super) fn fraction(&self) -> String {
        format!("{}/{}", self.points(), self.games())
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let elo = self.elo.filter(|elo| elo.is_finite()).map_or_else(String::new, |elo| signed(elo) + " ");
        write!(f, "Elo {elo}{}", interval(self.elo_interval.unwrap_or([f64::NEG_INFINITY, f64::INFINITY])))
    }
}

impl fmt::Display for SprtSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (test, [low, high]) = (self.test, self.bounds);
        let model = if test.model == EloModel::Normalized { " in normalised Elo" } else { "" };
        write!(f, "SPRT {},{}{model}: LLR {:.2} [{low:.2}, {high:.2}], ", test.elo0, test.elo1, self.llr)?;
        f.write_str(match self.state {
            Verdict::AcceptElo0 => "H0 accepted",
            Verdict::AcceptElo1 => "H1 accepted",
            Verdict::Undecided => "undecided",
        })
    }
}

impl EngineSummary {
    pub(super) fn mean_time(&self) -> String {
        self.mean_move_ms.map_or_else(|| "-".to_owned(), |milliseconds| format!("{milliseconds:.1}"))
    }
}

impl Summary {
    /// How the first engine stands, in one line.
    pub fn headline(&self) -> String {
        let tally = self.engines.first().map(|engine| engine.tally).unwrap_or_default();
        let test = self.sprt.as_ref().map_or_else(String::new, |sprt| format!(", LLR {:.2}", sprt.llr));
        format!("{tally}, {}{test}", self.first)
    }

    pub(super) fn footnote(&self) -> String {
        let apart = match self.groups {
            0 | 1 => String::new(),
            groups => {
                format!(" The engines fall into {groups} groups that never met: compare ratings only within one.")
            }
        };
        let anchor = self.anchor.as_ref().map_or_else(String::new, |anchor| {
            format!(" Ratings are relative to {} at {}.", Quoted(&anchor.name).bare(), anchor.rating)
        });
        let repeats = match self.repeated_pairs {
            0 => String::new(),
            1 => " One pair repeats earlier games, and is left out of Elo, ratings and intervals.".to_owned(),
            pairs => format!(" {pairs} pairs repeat earlier games, and are left out of Elo, ratings and intervals."),
        };
        format!(
            "{} games, {} of them duplicates.{repeats} Intervals are 95%.{anchor}{apart}",
            self.games, self.duplicates
        )
    }
}
