//! A [`Summary`] as text for a person.

use std::fmt;

use super::{
    standings::{SprtSummary, Strength, Summary, Tally},
    statistics::Verdict,
};
use crate::notation::Quoted;

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{} ({:.1}%)", self.wins, self.draws, self.losses, percent(self))
    }
}

fn percent(tally: &Tally) -> f64 {
    100.0 * tally.points() / tally.games().max(1) as f64
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.elo, self.elo_interval) {
            (Some(elo), Some([low, high])) => write!(f, "Elo {elo:+.0} [{low:+.0}, {high:+.0}]"),
            _ => f.write_str("Elo unknown"),
        }
    }
}

impl fmt::Display for SprtSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (test, [low, high]) = (self.test, self.bounds);
        write!(f, "SPRT {},{}: LLR {:.2} [{low:.2}, {high:.2}], ", test.elo0, test.elo1, self.llr)?;
        f.write_str(match self.state {
            Verdict::AcceptElo0 => "H0 accepted",
            Verdict::AcceptElo1 => "H1 accepted",
            Verdict::Undecided => "undecided",
        })
    }
}

impl Summary {
    /// How the first engine stands, in one line.
    pub fn headline(&self) -> String {
        let tally = self.engines.first().map(|engine| engine.tally.clone()).unwrap_or_default();
        let test = self.sprt.as_ref().map_or_else(String::new, |sprt| format!(", LLR {:.2}", sprt.llr));
        format!("{tally}, {}{test}", self.first)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ranked: Vec<_> = self.engines.iter().map(|engine| (Quoted(&engine.name).bare(), engine)).collect();
        ranked.sort_by(|left, right| right.1.rating.total_cmp(&left.1.rating));
        let width = ranked.iter().map(|(name, _)| name.chars().count()).fold("Engine".len(), usize::max);
        writeln!(f, "{:width$}  Rating   Games    Wins   Draws  Losses  Forfeits   Score", "Engine")?;
        for (name, engine) in ranked {
            let (tally, Tally { wins, draws, losses }) = (&engine.tally, &engine.tally);
            let (rating, games, forfeits, score) = (engine.rating, tally.games(), engine.forfeits, percent(tally));
            writeln!(
                f,
                "{name:width$} {rating:+7.0} {games:7} {wins:7} {draws:7} {losses:7} {forfeits:9} {score:6.1}%"
            )?;
        }
        writeln!(f)?;
        for pairing in &self.pairings {
            let [first, second] = pairing.engines.each_ref().map(|name| Quoted(name).bare());
            let (tally, strength) = (&pairing.tally, &pairing.strength);
            writeln!(f, "{first} against {second}: {tally}, {strength}, pairs {:?}", strength.pentanomial.0)?;
        }
        if let Some(sprt) = &self.sprt {
            writeln!(f, "{sprt}")?;
        }
        write!(f, "{} games, {} of them duplicates. Intervals are 95%.", self.games, self.duplicates)
    }
}
