//! Elo and the SPRT from pairs of games. The two games of an opening are correlated, so the pair is the unit.
//!
//! Both rest on one function: the likelihood of the counts, maximised over all distributions with a given mean score.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// PairKey of the 95th percentile of chi-squared with one degree of freedom.
const HALF_CHI_SQUARED_95: f64 = 1.920_729;
/// Stands in for a count of zero, so that every mean score has some likelihood.
const ZERO_COUNT: f64 = 1e-3;

pub(crate) fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// The point at which `is_past` turns true between `from` and `to`.
fn bisect(mut from: f64, mut to: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..45 {
        let middle = (from + to) / 2.0;
        *if is_past(middle) { &mut to } else { &mut from } = middle;
    }
    (from + to) / 2.0
}

/// How many pairs gave 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Pentanomial(pub [u64; 5]);

/// An Elo difference with its 95% interval. Where the games set no bound, it is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

impl Pentanomial {
    pub fn estimate(&self) -> Option<Estimate> {
        let pairs: u64 = self.0.iter().sum();
        let quarters: u64 = self.0.iter().zip(0..).map(|(count, quarters)| count * quarters).sum();
        let score = Some(quarters as f64 / (4 * pairs) as f64).filter(|_| pairs > 0)?;
        let bound = |end: f64| match score == end {
            true => elo(end),
            false => elo(bisect(score, end, |other| self.log_likelihood(other) < -HALF_CHI_SQUARED_95)),
        };
        Some(Estimate { elo: elo(score), low: bound(0.0), high: bound(1.0) })
    }

    /// The log-likelihood of a true mean score, relative to that of the observed one.
    fn log_likelihood(&self, score: f64) -> f64 {
        let terms = [0, 1, 2, 3, 4].map(|nth| ((self.0[nth] as f64).max(ZERO_COUNT), nth as f64 / 4.0 - score));
        // The best distribution has frequencies divided by 1 + m (x - score), for the multiplier m that fits the mean.
        let slope =
            |multiplier: f64| terms.iter().map(|(count, gap)| count * gap / (1.0 + multiplier * gap)).sum::<f64>();
        let multiplier = bisect(-1.0 / (1.0 - score), 1.0 / score, |multiplier| slope(multiplier) < 0.0);
        -terms.iter().map(|(count, gap)| count * (1.0 + multiplier * gap).ln()).sum::<f64>()
    }
}

/// A sequential test of "the first engine is `elo0` stronger" against "it is `elo1` stronger". Written `ELO0,ELO1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    #[serde(rename = "H0")]
    AcceptElo0,
    #[serde(rename = "H1")]
    AcceptElo1,
    #[serde(rename = "undecided")]
    Undecided,
}

impl Sprt {
    /// The chance of each wrong verdict.
    pub const ERROR_RATE: f64 = 0.05;

    /// The test ends when the log-likelihood ratio is this far from zero.
    pub fn bound() -> f64 {
        ((1.0 - Sprt::ERROR_RATE) / Sprt::ERROR_RATE).ln()
    }

    pub fn log_likelihood_ratio(&self, pairs: &Pentanomial) -> f64 {
        pairs.log_likelihood(expected_score(self.elo1)) - pairs.log_likelihood(expected_score(self.elo0))
    }

    pub fn verdict(&self, pairs: &Pentanomial) -> Verdict {
        match self.log_likelihood_ratio(pairs) {
            ratio if ratio >= Sprt::bound() => Verdict::AcceptElo1,
            ratio if ratio <= -Sprt::bound() => Verdict::AcceptElo0,
            _ => Verdict::Undecided,
        }
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Sprt, Self::Err> {
        let elo = |text: &str| text.trim().parse::<f64>().ok().filter(|elo| elo.abs() <= 1000.0);
        let bounds = text.split_once(',').and_then(|(elo0, elo1)| elo(elo0).zip(elo(elo1)));
        let sprt = bounds.filter(|(elo0, elo1)| elo0 < elo1).map(|(elo0, elo1)| Sprt { elo0, elo1 });
        sprt.ok_or("expected ELO0,ELO1, the first below the second and both within 1000, such as 0,10")
    }
}

#[cfg(test)]
mod tests {
    use rand::{
        SeedableRng,
        distr::{Distribution, weighted::WeightedIndex},
    };
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Pairs from openings that favour one colour, so that their games are correlated, with a known mean.
    fn pairs_at(true_elo: f64) -> WeightedIndex<f64> {
        let shift = expected_score(true_elo) - 0.5;
        let weights = [0.15 - shift / 2.0, 0.1 - shift, 0.5, 0.1 + shift, 0.15 + shift / 2.0];
        let mean: f64 = weights.iter().zip(0..).map(|(weight, quarters)| weight * f64::from(quarters) / 4.0).sum();
        assert!((elo(mean) - true_elo).abs() < 1e-6);
        WeightedIndex::new(weights).unwrap()
    }

    #[test]
    fn the_interval_covers_the_true_elo_95_times_in_100() {
        let (mut rng, pairs) = (ChaCha8Rng::seed_from_u64(1), pairs_at(40.0));
        let covers = |_: &u32| {
            let mut counts = Pentanomial::default();
            (0..100).for_each(|_| counts.0[pairs.sample(&mut rng)] += 1);
            let estimate = counts.estimate().unwrap();
            (estimate.low..=estimate.high).contains(&40.0)
        };
        let coverage = (0..4000).filter(covers).count() as f64 / 4000.0;
        println!("coverage {coverage}");
        assert!((0.94..=0.96).contains(&coverage), "{coverage}");
    }

    #[test]
    fn the_sprt_errs_5_times_in_100_on_either_side() {
        let (sprt, mut rng) = (Sprt { elo0: 0.0, elo1: 30.0 }, ChaCha8Rng::seed_from_u64(2));
        for (true_elo, wrong) in [(sprt.elo0, Verdict::AcceptElo1), (sprt.elo1, Verdict::AcceptElo0)] {
            let pairs = pairs_at(true_elo);
            let errs = |_: &u32| {
                let mut counts = Pentanomial::default();
                while sprt.verdict(&counts) == Verdict::Undecided {
                    counts.0[pairs.sample(&mut rng)] += 1;
                }
                sprt.verdict(&counts) == wrong
            };
            let rate = (0..2000).filter(errs).count() as f64 / 2000.0;
            println!("error rate {rate} at {true_elo} Elo");
            assert!((0.035..=0.06).contains(&rate), "{rate} at {true_elo} Elo");
        }
    }

    #[test]
    fn a_known_score_gives_its_elo() {
        assert!((Pentanomial([0, 0, 10, 0, 10]).estimate().unwrap().elo - 190.85).abs() < 0.01);
        assert_eq!(Pentanomial::default().estimate(), None);
    }

    #[test]
    fn a_clean_sweep_has_a_lower_bound_and_no_upper() {
        let estimate = Pentanomial([0, 0, 0, 0, 50]).estimate().unwrap();
        assert!((400.0..800.0).contains(&estimate.low) && estimate.high == f64::INFINITY, "{estimate:?}");
    }

    #[test]
    fn pairs_that_all_split_still_leave_doubt() {
        let estimate = Pentanomial([0, 0, 10, 0, 0]).estimate().unwrap();
        assert!(estimate.low < -30.0 && estimate.high > 30.0, "{estimate:?}");
    }
}
