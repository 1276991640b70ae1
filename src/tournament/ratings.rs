//! One rating for each engine, with its interval, from all of its games.

use super::{
    cholesky::Cholesky,
    statistics::{Estimate, elo, expected_score},
};

/// The Elo by which the odds of a win grow e-fold.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// The fit has converged when a step changes no pairing's lead by this many Elo.
const TOLERANCE: f64 = 1e-4;
/// Even extreme results need only a few dozen steps.
const MAX_STEPS: usize = 500;

/// All games between two engines.
pub(super) struct Pairing {
    pub engines: [usize; 2],
    pub points: [f64; 2],
    /// How much stronger the first is, by these games alone.
    pub estimate: Estimate,
}

impl Pairing {
    /// The first engine's points and the number of games, with one imagined draw. That draw keeps the rating of an engine
    /// that won or lost everything finite.
    fn points_and_games(&self) -> (f64, f64) {
        (self.points[0] + 0.5, self.points[0] + self.points[1] + 1.0)
    }

    /// By how much the first engine's rating exceeds the second's.
    fn lead(&self, ratings: &[f64]) -> f64 {
        ratings[self.engines[0]] - ratings[self.engines[1]]
    }

    /// How many more points the first engine is expected to score for each Elo added to `lead`.
    fn points_per_elo(&self, lead: f64) -> f64 {
        self.points_and_games().1 * expected_score(lead) * expected_score(-lead) / ELO_PER_LOGIT
    }

    /// Half the width of the pairing's own interval, in points.
    fn margin_in_points(&self) -> f64 {
        let (points, games) = self.points_and_games();
        let lead = elo(points / games);
        let margin = match self.estimate {
            Estimate { low, high, .. } if high.is_infinite() => lead - low,
            Estimate { low, high, .. } if low.is_infinite() => high - lead,
            Estimate { low, high, .. } => (high - low) / 2.0,
        };
        margin * self.points_per_elo(lead)
    }
}

pub(super) struct Fit {
    /// They average zero in each group that has no anchor. An engine that dropped no point has no upper bound, and one that scored none no lower.
    pub ratings: Vec<Estimate>,
    /// How many groups the engines with games fall into, which no game links.
    pub groups: usize,
}

/// The Bradley-Terry ratings. Each interval carries the pairings' own intervals through the fit, and so allows for
/// draws and for pairs.
///
/// `anchor` is an engine and the rating that it is given. The intervals of its group are then relative to that engine.
pub(super) fn fit(count: usize, pairings: &[Pairing], anchor: Option<(usize, f64)>) -> Fit {
    let group_of = groups(count, pairings);
    let ratings = most_likely_ratings(pairings, &group_of);
    let hessian = hessian(pairings, &group_of, &ratings);
    let margins: Vec<_> = pairings.iter().map(Pairing::margin_in_points).collect();
    let (mut scored, mut conceded) = (vec![0.0; count], vec![0.0; count]);
    for Pairing { engines, points, .. } in pairings {
        for side in 0..2 {
            scored[engines[side]] += points[side];
            conceded[engines[side]] += points[1 - side];
        }
    }
    let estimates = (0..count).map(|engine| {
        // The rating that is shown is a weighted sum: the engine's own, less the anchor's or the mean of its group.
        let anchor = anchor.filter(|&(anchor, _)| group_of[anchor] == group_of[engine]);
        let is_reference =
            |other: &usize| anchor.map_or(group_of[*other] == group_of[engine], |(anchor, _)| anchor == *other);
        let references: Vec<_> = (0..count).filter(is_reference).collect();
        let mut weights = vec![0.0; count];
        references.iter().for_each(|&other| weights[other] = -1.0 / references.len() as f64);
        weights[engine] += 1.0;
        let offset = anchor.map_or(0.0, |(_, rating)| rating);
        let elo = offset + weights.iter().zip(&ratings).map(|(weight, rating)| weight * rating).sum::<f64>();
        let elo_per_point = hessian.solve(weights);
        let shifts = pairings.iter().zip(&margins).map(|(pairing, margin)| pairing.lead(&elo_per_point) * margin);
        let margin = shifts.map(|shift| shift * shift).sum::<f64>().sqrt();
        let (mut has_low, mut has_high) = (scored[engine] > 0.0, conceded[engine] > 0.0);
        if let Some((anchor, _)) = anchor {
            has_low = anchor == engine || (has_low && conceded[anchor] > 0.0);
            has_high = anchor == engine || (has_high && scored[anchor] > 0.0);
        }
        let [below, above] = [has_low, has_high].map(|is_bounded| if is_bounded { margin } else { f64::INFINITY });
        Estimate { elo, low: elo - below, high: elo + above }
    });
    let groups =
        (0..count).filter(|&engine| group_of[engine] == engine && scored[engine] + conceded[engine] > 0.0).count();
    Fit { ratings: estimates.collect(), groups }
}

/// For each engine, the first engine that a chain of games links it to.
fn groups(count: usize, pairings: &[Pairing]) -> Vec<usize> {
    let mut group_of: Vec<_> = (0..count).collect();
    for pairing in pairings {
        let [one, other] = pairing.engines.map(|engine| group_of[engine]);
        if one != other {
            group_of.iter_mut().filter(|group| **group == one.max(other)).for_each(|group| *group = one.min(other));
        }
    }
    group_of
}

/// Maximises the likelihood by Newton's method, with the first engine of each group at 0.
fn most_likely_ratings(pairings: &[Pairing], group_of: &[usize]) -> Vec<f64> {
    let mut ratings = vec![0.0; group_of.len()];
    for _ in 0..MAX_STEPS {
        // The gradient is each engine's points less those that its rating predicts.
        let mut gradient = vec![0.0; ratings.len()];
        for pairing in pairings {
            let (points, games) = pairing.points_and_games();
            let surplus = points - games * expected_score(pairing.lead(&ratings));
            gradient[pairing.engines[0]] += surplus;
            gradient[pairing.engines[1]] -= surplus;
        }
        let step = hessian(pairings, group_of, &ratings).solve(gradient);
        let largest = pairings.iter().map(|pairing| pairing.lead(&step).abs()).fold(0.0, f64::max);
        if largest < TOLERANCE {
            return ratings;
        }
        // A full step can overshoot. Along a step of x logits the curvature grows at most by e^x, so ln(1 + x) / x of
        // the step always raises the likelihood.
        let logits = largest / ELO_PER_LOGIT;
        ratings.iter_mut().zip(step).for_each(|(rating, change)| *rating += change * logits.ln_1p() / logits);
    }
    log::warn!("the fit of the ratings did not converge, so they are not to be trusted");
    ratings
}

/// How each engine's expected points change with each engine's rating.
fn hessian(pairings: &[Pairing], group_of: &[usize], ratings: &[f64]) -> Cholesky {
    let mut rows: Vec<_> = (0..ratings.len()).map(|engine| vec![0.0; engine + 1]).collect();
    // Only differences of ratings matter, so the matrix is singular until one engine of each group is held in place.
    group_of.iter().for_each(|&first| rows[first][first] = 1.0);
    for pairing @ &Pairing { engines: [first, second], .. } in pairings {
        let weight = pairing.points_per_elo(pairing.lead(ratings));
        rows[first][first] += weight;
        rows[second][second] += weight;
        rows[first.max(second)][first.min(second)] -= weight;
    }
    Cholesky::new(rows)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{super::statistics::Pentanomial, *};

    fn fit(count: usize, pairings: &[Pairing]) -> Fit {
        super::fit(count, pairings, None)
    }

    fn pairing(engines: [usize; 2], pairs: [u64; 5]) -> Pairing {
        let points = |worth: [f64; 5]| pairs.iter().zip(worth).map(|(&count, worth)| count as f64 * worth).sum();
        let points = [points([0.0, 0.5, 1.0, 1.5, 2.0]), points([2.0, 1.5, 1.0, 0.5, 0.0])];
        Pairing { engines, points, estimate: Pentanomial(pairs).estimate().unwrap() }
    }

    #[test]
    fn a_chain_of_results_adds_up_and_each_group_has_its_own_mean() {
        // The first and the third never meet. Three points to one is 191 Elo.
        let fit = fit(6, &[[0, 1], [1, 2], [3, 4]].map(|engines| pairing(engines, [1250, 0, 0, 0, 3750])));
        let ratings: Vec<_> = fit.ratings.iter().map(|rating| rating.elo.round() as i32).collect();
        assert_eq!((ratings, fit.groups), (vec![191, 0, -191, 95, -95, 0], 2));
    }

    #[test]
    fn a_few_games_between_two_well_measured_groups_set_the_gap() {
        let drawn = [0, 0, 10_000, 0, 0];
        let fit = fit(4, &[pairing([0, 1], drawn), pairing([1, 2], [0, 0, 0, 0, 5]), pairing([2, 3], drawn)]);
        for (rating, side) in fit.ratings.iter().zip([1.0, 1.0, -1.0, -1.0]) {
            assert!((rating.elo - side * elo(10.5 / 11.0) / 2.0).abs() < 0.01, "{rating:?}");
        }
    }

    #[test]
    fn each_rung_of_a_long_ladder_has_its_own_result() {
        let ladder: Vec<_> =
            (0..199).map(|rung| pairing([rung, rung + 1], [0, 0, 0, 0, 1 + rung as u64 % 3 * 50_000])).collect();
        let ratings: Vec<_> = fit(200, &ladder).ratings.iter().map(|rating| rating.elo).collect();
        for rung in &ladder {
            let (points, games) = rung.points_and_games();
            assert!((rung.lead(&ratings) - elo(points / games)).abs() < 0.01, "{:?}", rung.engines);
        }
    }

    #[test]
    fn with_any_results_each_engine_scores_what_its_rating_predicts() {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        for _ in 0..200 {
            let mut pairings = Vec::new();
            for engines in (0..8).flat_map(|first| (first + 1..8).map(move |second| [first, second])) {
                let mut pairs = [0; 5];
                pairs[rng.random_range(0..5)] = 10_u64.pow(rng.random_range(0..6));
                pairings.extend(rng.random_bool(0.35).then(|| pairing(engines, pairs)));
            }
            let ratings: Vec<_> = fit(8, &pairings).ratings.iter().map(|rating| rating.elo).collect();
            let mut surplus = [0.0; 8];
            for pairing in &pairings {
                let (points, games) = pairing.points_and_games();
                for (engine, sign) in pairing.engines.into_iter().zip([1.0, -1.0]) {
                    surplus[engine] += sign * (points - games * expected_score(pairing.lead(&ratings)));
                }
            }
            assert!(surplus.iter().all(|points| points.abs() < 0.1), "{surplus:?}");
        }
    }

    #[test]
    fn a_clean_sweep_bounds_each_rating_on_one_side() {
        let sweep = pairing([0, 1], [0, 0, 0, 0, 10]);
        let (least_lead, ratings) = (sweep.estimate.low, fit(2, &[sweep]).ratings);
        assert_eq!((ratings[0].high, ratings[1].low), (f64::INFINITY, f64::NEG_INFINITY));
        assert!((ratings[0].low - ratings[1].high - least_lead).abs() < 0.01, "{ratings:?}");
    }

    #[test]
    fn an_interval_covers_the_true_rating_about_95_times_in_100() {
        let (mut rng, truth) = (ChaCha8Rng::seed_from_u64(1), [120.0, 20.0, -40.0, -100.0]);
        let mut covered = 0;
        for _ in 0..500 {
            let pairings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(|[first, second]| {
                // Three games in ten are drawn.
                let (win, mut pairs) = (expected_score(truth[first] - truth[second]) - 0.15, [0; 5]);
                let half_points = |luck: f64| usize::from(luck < win) + usize::from(luck < win + 0.3);
                (0..40).for_each(|_| pairs[half_points(rng.random()) + half_points(rng.random())] += 1);
                pairing([first, second], pairs)
            });
            let ratings = fit(4, &pairings).ratings;
            covered += ratings.iter().zip(truth).filter(|(it, truth)| (it.low..=it.high).contains(truth)).count();
        }
        assert!((1860..=1940).contains(&covered), "{covered} of 2000");
    }
}
