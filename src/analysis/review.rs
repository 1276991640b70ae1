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

/// How well one player played: a weighted mean of the accuracies of their moves. It is collected from the expected
/// points of each best move and played move.
///
/// ```text
/// accuracy = 0.5 ^ ((logit(best) - logit(played)) / HALVING_LOGITS)
/// weight   = 4 p (1 - p), where p is the value from played to best that is nearest to 0.5
/// ```
///
/// Expected points hardly change once a game is decided, so a loss in points would call every move there perfect. A
/// loss in logits does not, and the weight lets the moves count that were played while the result was open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Accuracy {
    weighted_sum: f64,
    weights: f64,
    marks: [u32; 3],
}

impl Accuracy {
    /// The loss that halves a move's accuracy. In an even position it is 0.12 points, the least that is a mistake.
    const HALVING_LOGITS: f64 = 0.5;
    /// Expected points are kept this far from 0 and 1, where a logit would be infinite and a weight zero.
    const MARGIN: f64 = 0.001;

    /// From 0 to 100. `None` if there were no moves.
    pub fn percent(&self) -> Option<f64> {
        (self.weights > 0.0).then(|| 100.0 * (self.weighted_sum / self.weights))
    }

    pub fn count(&self, mark: Mark) -> u32 {
        self.marks[mark as usize]
    }
}

impl FromIterator<(f32, f32)> for Accuracy {
    fn from_iter<I: IntoIterator<Item = (f32, f32)>>(moves: I) -> Accuracy {
        let mut accuracy = Accuracy::default();
        for (best, played) in moves {
            Mark::of(best, played).into_iter().for_each(|mark| accuracy.marks[mark as usize] += 1);
            let [best, played] =
                [best, played.min(best)].map(|points| f64::from(points).clamp(Self::MARGIN, 1.0 - Self::MARGIN));
            let logit = |points: f64| (points / (1.0 - points)).ln();
            let most_open = best.min(played.max(0.5));
            let weight = 4.0 * most_open * (1.0 - most_open);
            accuracy.weighted_sum += weight * 0.5_f64.powf((logit(best) - logit(played)) / Self::HALVING_LOGITS);
            accuracy.weights += weight;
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

    fn percent(moves: impl IntoIterator<Item = (f32, f32)>) -> f64 {
        Accuracy::from_iter(moves).percent().unwrap()
    }

    #[test]
    fn moves_in_a_decided_game_do_not_make_up_for_those_that_decided_it() {
        let collapse = [(0.5, 0.3), (0.3, 0.15), (0.15, 0.05), (0.05, 0.01)];
        let played_on = collapse.into_iter().chain([(0.002, 0.002); 20]).chain([(0.0, 0.0); 10]);
        assert!(percent(collapse) < 30.0 && percent(played_on) < 35.0);
        // Nor do they spoil a win.
        assert!(percent([(0.5, 0.5), (0.7, 0.7), (0.9, 0.9), (1.0, 0.995), (0.998, 0.99)]) > 95.0);
    }

    #[test]
    fn throwing_away_a_won_game_counts_in_full() {
        assert!((percent([(0.5, 0.5), (1.0, 0.0)]) - 50.0).abs() < 0.01);
    }

    #[test]
    fn in_an_even_game_accuracy_is_the_mean_over_the_moves() {
        // A move that turns out better than the best one is only perfect, and a mistake halves a move's accuracy.
        let accuracy: Accuracy = [(0.5, 0.6), (0.5, 0.5), (0.6225, 0.5), (0.731, 0.5)].into_iter().collect();
        assert_eq!(accuracy.to_string(), "accuracy 69%, 0 inaccuracies, 1 mistake, 1 blunder");
        assert_eq!(Accuracy::default().to_string(), "no moves");
        assert_eq!([0.45, 0.43].map(|played| Mark::of(0.5, played)), [None, Some(Mark::Inaccuracy)]);
    }
}
