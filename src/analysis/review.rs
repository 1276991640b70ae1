//! Marks and accuracy, as pure functions of the points that a player could expect before a move and after it.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Mark; 3] = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];

    /// The mark of a move, from the mover's expected points, out of 1, with the best move and with this one.
    ///
    /// Points and not marbles are counted, since a marble matters less in a game that is decided.
    pub fn of(best: f32, played: f32) -> Option<Mark> {
        Mark::ALL.into_iter().rfind(|&mark| best - played >= [0.06, 0.12, 0.22][mark as usize])
    }

    pub fn glyph(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

/// How well one player played. It is collected from the expected points of each best move and played move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Accuracy {
    moves: u32,
    sum: f64,
    marks: [u32; 3],
}

impl Accuracy {
    /// A move's accuracy halves with each loss of so many points, which is that of a mistake.
    const HALVING: f64 = 0.12;

    /// The mean over the moves, from 0 to 100. `None` if there were none.
    pub fn percent(&self) -> Option<f64> {
        (self.moves > 0).then(|| 100.0 * self.sum / f64::from(self.moves))
    }

    pub fn count(&self, mark: Mark) -> u32 {
        self.marks[mark as usize]
    }
}

impl FromIterator<(f32, f32)> for Accuracy {
    fn from_iter<I: IntoIterator<Item = (f32, f32)>>(moves: I) -> Accuracy {
        let mut accuracy = Accuracy::default();
        for (best, played) in moves {
            accuracy.moves += 1;
            accuracy.sum += 0.5_f64.powf(f64::from(best - played).max(0.0) / Accuracy::HALVING);
            Mark::of(best, played).into_iter().for_each(|mark| accuracy.marks[mark as usize] += 1);
        }
        accuracy
    }
}

/// As in `accuracy 87%, 2 inaccuracies, 1 mistake, 0 blunders`.
impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(percent) = self.percent() else { return f.write_str("no moves") };
        write!(f, "accuracy {percent:.0}%")?;
        for (mark, plural) in Mark::ALL.into_iter().zip(["inaccuracies", "mistakes", "blunders"]) {
            match self.count(mark) {
                1 => write!(f, ", 1 {}", mark.name().to_lowercase())?,
                count => write!(f, ", {count} {plural}")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accuracy_is_the_mean_over_the_moves() {
        // A move that turns out better than the best one is only perfect, and a mistake's worth halves a move's share.
        let accuracy: Accuracy = [(0.5, 0.6), (0.5, 0.5), (0.625, 0.5), (0.75, 0.5)].into_iter().collect();
        assert_eq!(accuracy.to_string(), "accuracy 68%, 0 inaccuracies, 1 mistake, 1 blunder");
        assert_eq!(Accuracy::default().to_string(), "no moves");
        assert_eq!([0.45, 0.43].map(|played| Mark::of(0.5, played)), [None, Some(Mark::Inaccuracy)]);
    }
}
