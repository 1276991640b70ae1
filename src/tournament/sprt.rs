//! The sequential probability ratio test, which ends a match as soon as its pairs of games decide between two hypotheses.

use std::{
    f64::consts::{LN_10, SQRT_2},
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::statistics::{Pentanomial, expected_score};
use crate::{engine::options::choose, notation::Quoted};

/// The normalised Elo of a mean score that is one standard deviation of a pair's score above ½.
const NORMALIZED_ELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum EloModel {
    /// Elo stands for a mean score.
    #[default]
    Logistic,
    /// Elo stands for a mean score divided by its deviation, so a test's length does not depend on the share of draws.
    Normalized,
}

/// A test of "the first engine is `elo0` stronger" (H0) against "it is `elo1` stronger" (H1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    #[serde(default = "default_error_rate")]
    alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    #[serde(default = "default_error_rate")]
    beta: f64,
    #[serde(default)]
    pub model: EloModel,
}

fn default_error_rate() -> f64 {
    0.05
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
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> [f64; 2] {
        [-((1.0 - self.alpha) / self.beta).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub fn log_likelihood_ratio(&self, pairs: &Pentanomial) -> f64 {
        let likelihood = |elo| match self.model {
            EloModel::Logistic => pairs.log_likelihood(expected_score(elo)),
            EloModel::Normalized => pairs.log_likelihood_of_normalized(elo / NORMALIZED_ELO_PER_DEVIATION),
        };
        likelihood(self.elo1) - likelihood(self.elo0)
    }

    pub fn verdict(&self, pairs: &Pentanomial) -> Verdict {
        let [lower, upper] = self.bounds();
        match self.log_likelihood_ratio(pairs) {
            ratio if ratio >= upper => Verdict::AcceptElo1,
            ratio if ratio <= lower => Verdict::AcceptElo0,
            _ => Verdict::Undecided,
        }
    }
}

/// `ELO0,ELO1`, and then any of `alpha=A`, `beta=B` and `model=M`.
impl FromStr for Sprt {
    type Err = String;

    fn from_str(text: &str) -> Result<Sprt, String> {
        let mut parts = text.split(',').map(str::trim);
        let [elo0, elo1] =
            [parts.next(), parts.next()].map(|elo| elo.and_then(|elo| elo.parse().ok()).unwrap_or(f64::NAN));
        let mut sprt =
            Sprt { elo0, elo1, alpha: default_error_rate(), beta: default_error_rate(), model: EloModel::Logistic };
        for part in parts {
            let rate = |text: &str| {
                let rate = text.parse().ok().filter(|rate| (1e-9..0.5).contains(rate));
                rate.ok_or_else(|| format!("expected an error rate above 0 and below 0.5, not {}", Quoted(text)))
            };
            match part.split_once('=') {
                Some(("alpha", value)) => sprt.alpha = rate(value)?,
                Some(("beta", value)) => sprt.beta = rate(value)?,
                Some(("model", value)) => sprt.model = choose(EloModel::VARIANTS, value)?,
                _ => return Err(format!("expected alpha=A, beta=B or model=M after the bounds, not {}", Quoted(part))),
            }
        }
        let limit = if sprt.model == EloModel::Logistic { 1000.0 } else { 100.0 };
        let is_valid = -limit <= elo0 && elo0 < elo1 && elo1 <= limit;
        is_valid
            .then_some(sprt)
            .ok_or(format!("expected ELO0,ELO1, the first below the second and both within {limit}, such as 0,10"))
    }
}

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, distr::Distribution};
    use rand_chacha::ChaCha8Rng;

    use super::{super::statistics::tests::pairs_at, *};

    #[test]
    fn each_kind_of_error_has_its_own_rate() {
        let (sprt, mut rng) = ("0,40,beta=0.15".parse::<Sprt>().unwrap(), ChaCha8Rng::seed_from_u64(2));
        // Each range is the rate that was asked for, give or take three standard errors of 2,000 tests.
        for (true_elo, wrong, expected) in
            [(0.0, Verdict::AcceptElo1, 0.035..=0.065), (40.0, Verdict::AcceptElo0, 0.126..=0.174)]
        {
            let pairs = pairs_at(true_elo);
            let errs = |_: &u32| {
                let mut counts = Pentanomial::default();
                while sprt.verdict(&counts) == Verdict::Undecided {
                    counts.0[pairs.sample(&mut rng)] += 1;
                }
                sprt.verdict(&counts) == wrong
            };
            let rate = (0..2000).filter(errs).count() as f64 / 2000.0;
            assert!(expected.contains(&rate), "{rate} at {true_elo} Elo");
        }
    }

    fn normalized_ratio(bounds: &str, pairs: [u64; 5]) -> f64 {
        format!("{bounds},model=normalized").parse::<Sprt>().unwrap().log_likelihood_ratio(&Pentanomial(pairs))
    }

    #[test]
    fn the_normalized_ratio_is_the_one_that_fastchess_prints() {
        let ratio = normalized_ratio("0,20", [0, 0, 2, 0, 37]);
        assert!((ratio - 2.96).abs() < 0.005, "{ratio}");
    }

    #[test]
    fn between_equal_engines_the_normalized_ratio_does_not_depend_on_the_draws() {
        // In the normal approximation it is -pairs × lead² / 2.
        let expected = -10_000.0 * (5.0 / NORMALIZED_ELO_PER_DEVIATION).powi(2) / 2.0;
        for pairs in [[2000; 5], [10, 490, 9000, 490, 10]] {
            assert!((normalized_ratio("0,5", pairs) / expected - 1.0).abs() < 0.01, "{pairs:?}");
        }
    }

    #[test]
    fn pairs_of_one_kind_move_the_normalized_ratio_the_right_way() {
        for (bounds, count) in
            ["0,1", "0,5", "0,100"].into_iter().flat_map(|bounds| [1, 50, 100_000].map(|count| (bounds, count)))
        {
            let signs = [0, 1, 2, 3, 4].map(|kind| {
                let ratio = normalized_ratio(bounds, std::array::from_fn(|nth| if nth == kind { count } else { 0 }));
                assert!(ratio.abs() < count as f64, "{ratio} for {count} of kind {kind} at {bounds}");
                ratio > 0.0
            });
            assert_eq!(signs, [false, false, false, true, true], "{count} at {bounds}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, cause) in [
            ("5,0", "the first below the second"),
            ("0", "expected ELO0,ELO1"),
            ("0,200,model=normalized", "both within 100,"),
            ("0,5,alpha=5", "below 0.5, not \"5\""),
            ("0,5,0.05", "expected alpha=A"),
            ("0,5,model=bayesian", "logistic or normalized"),
        ] {
            assert!(text.parse::<Sprt>().unwrap_err().contains(cause), "{text}");
        }
    }
}
