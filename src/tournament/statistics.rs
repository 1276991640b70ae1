//! Elo from pairs of games. The two games of an opening are correlated, so the pair is the unit.
//!
//! Intervals and the SPRT rest on one function: the likelihood of the counts, maximised over all distributions with a given mean score.

use serde::Serialize;

/// Half of the 95th percentile of chi-squared with one degree of freedom.
const HALF_CHI_SQUARED_95: f64 = 1.920_729;
/// Stands in for a count of zero, so that every mean score has some likelihood.
const ZERO_COUNT: f64 = 1e-3;

/// The mean score of a game in each kind of pair.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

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
    pub(super) fn log_likelihood(&self, score: f64) -> f64 {
        self.most_likely(PAIR_SCORES.map(|own| own - score)).0
    }

    /// The log-likelihood that the true mean score is `lead` standard deviations of a pair's score above ½.
    pub(super) fn log_likelihood_of_normalized(&self, lead: f64) -> f64 {
        let (mut likelihood, mut chances) = (0.0, [0.2; 5]);
        // The deviation depends on the distribution that is sought, so each round linearises it about the last one found.
        for _ in 0..30 {
            let mean_of =
                |values: [f64; 5]| values.iter().zip(chances).map(|(value, chance)| value * chance).sum::<f64>();
            let mean = mean_of(PAIR_SCORES);
            let variance = mean_of(PAIR_SCORES.map(|score| (score - mean).powi(2)));
            let deviation = |score: f64| (variance + (score - mean).powi(2)) / (2.0 * variance.sqrt());
            (likelihood, chances) = self.most_likely(PAIR_SCORES.map(|score| score - 0.5 - lead * deviation(score)));
        }
        likelihood
    }

    /// The most likely distribution under which `gaps` average zero, and first its log-likelihood relative to that of the
    /// observed frequencies.
    fn most_likely(&self, gaps: [f64; 5]) -> (f64, [f64; 5]) {
        let counts = self.0.map(|count| (count as f64).max(ZERO_COUNT));
        let terms = || counts.iter().zip(gaps);
        // Its chances are the frequencies divided by 1 + m × gap, for the Lagrange multiplier m that makes them fit.
        let slope = |multiplier: f64| terms().map(|(count, gap)| count * gap / (1.0 + multiplier * gap)).sum::<f64>();
        let [least, greatest] = [f64::min, f64::max].map(|pick| gaps.into_iter().fold(0.0, pick));
        let multiplier = bisect(-1.0 / greatest, -1.0 / least, |multiplier| slope(multiplier) < 0.0);
        let weights: [f64; 5] = std::array::from_fn(|nth| counts[nth] / (1.0 + multiplier * gaps[nth]));
        let total: f64 = weights.iter().sum();
        (
            -terms().map(|(count, gap)| count * (1.0 + multiplier * gap).ln()).sum::<f64>(),
            weights.map(|weight| weight / total),
        )
    }
}

#[cfg(test)]
pub(super) mod tests {
    use rand::{
        SeedableRng,
        distr::{Distribution, weighted::WeightedIndex},
    };
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Pairs from openings that favour one colour, so that their games are correlated, with a known mean.
    pub fn pairs_at(true_elo: f64) -> WeightedIndex<f64> {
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
