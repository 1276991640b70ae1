//! One rating for each engine, with its interval, from all of its games.

use super::statistics::{Estimate, elo, expected_score};

/// All games between two engines.
pub(super) struct Pairing {
    pub engines: [usize; 2],
    pub points: [f64; 2],
    /// How much stronger the first is, by these games alone.
    pub estimate: Estimate,
}

impl Pairing {
    /// One imagined draw keeps the rating of an engine that won or lost everything finite.
    fn tempered_points(&self, side: usize) -> f64 {
        self.points[side] + 0.5
    }

    /// How many points a unit of rating is worth, to a common factor, where the first is ahead by `lead`.
    fn stiffness(&self, lead: f64) -> f64 {
        let score = expected_score(lead);
        (self.tempered_points(0) + self.tempered_points(1)) * score * (1.0 - score)
    }

    /// PairKey the width of its own interval, in points and to the same factor.
    fn doubt(&self) -> f64 {
        let lead = elo(self.tempered_points(0) / (self.tempered_points(0) + self.tempered_points(1)));
        let margin = match self.estimate {
            Estimate { low, high, .. } if high.is_infinite() => lead - low,
            Estimate { low, high, .. } if low.is_infinite() => high - lead,
            Estimate { low, high, .. } => (high - low) / 2.0,
        };
        margin * self.stiffness(lead)
    }
}

pub(super) struct Fit {
    /// They average zero. An engine that dropped no point has no upper bound, and one that scored none no lower.
    pub ratings: Vec<Estimate>,
    /// How many groups the engines with games fall into, which no game links.
    pub groups: usize,
}

/// The Bradley-Terry ratings. Each interval carries the pairings' own intervals through the fit, and so allows for
/// draws and for pairs.
pub(super) fn fit(count: usize, pairings: &[Pairing]) -> Fit {
    let mut opponents = vec![Vec::new(); count];
    for pairing in pairings {
        (0..2).for_each(|side| opponents[pairing.engines[side]].push((pairing, side)));
    }
    let group_of = groups(&opponents);
    let ratings = centred(&strengths(&opponents), &group_of);

    // Fixing each group's mean is what lets this matrix be inverted.
    let same_group = |own: &usize| group_of.iter().map(|other| f64::from(own == other)).collect();
    let mut stiffness: Vec<Vec<f64>> = group_of.iter().map(same_group).collect();
    for pairing @ &Pairing { engines: [first, second], .. } in pairings {
        let weight = pairing.stiffness(ratings[first] - ratings[second]);
        for [engine, other] in [[first, second], [second, first]] {
            stiffness[engine][engine] += weight;
            stiffness[engine][other] -= weight;
        }
    }
    let doubts: Vec<_> = pairings.iter().map(|pairing| (pairing.engines, pairing.doubt())).collect();
    let estimates = inverse(stiffness).into_iter().zip(&opponents).zip(ratings).map(|((gain, own), elo)| {
        let shifts = doubts.iter().map(|&([first, second], doubt)| (gain[first] - gain[second]) * doubt);
        let margin = shifts.map(|shift| shift * shift).sum::<f64>().sqrt();
        let [below, above] = [0, 1].map(|whose| {
            let has_scored = own.iter().any(|(pairing, side)| pairing.points[side ^ whose] > 0.0);
            if has_scored { margin } else { f64::INFINITY }
        });
        Estimate { elo, low: elo - below, high: elo + above }
    });
    let groups = (0..count).filter(|&engine| group_of[engine] == engine && !opponents[engine].is_empty()).count();
    Fit { ratings: estimates.collect(), groups }
}

/// For each engine, its pairings and its side in them.
type Opponents<'a> = [Vec<(&'a Pairing, usize)>];

/// For each engine, the first engine that a chain of games links it to.
fn groups(opponents: &Opponents) -> Vec<usize> {
    let mut group_of = vec![None; opponents.len()];
    for first in 0..opponents.len() {
        let mut reached = vec![first];
        while let Some(engine) = reached.pop() {
            if group_of[engine].is_none() {
                group_of[engine] = Some(first);
                reached.extend(opponents[engine].iter().map(|(pairing, side)| pairing.engines[1 - side]));
            }
        }
    }
    group_of.into_iter().flatten().collect()
}

fn strengths(opponents: &Opponents) -> Vec<f64> {
    let mut strengths = vec![1.0_f64; opponents.len()];
    for _ in 0..10_000 {
        let mut largest_step: f64 = 0.0;
        for (engine, own) in opponents.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
            let (mut scored, mut exposure) = (0.0, 0.0);
            for &(pairing, side) in own {
                scored += pairing.tempered_points(side);
                exposure += (pairing.tempered_points(0) + pairing.tempered_points(1))
                    / (strengths[engine] + strengths[pairing.engines[1 - side]]);
            }
            largest_step = largest_step.max((scored / exposure / strengths[engine]).ln().abs());
            strengths[engine] = scored / exposure;
        }
        if largest_step < 1e-9 {
            break;
        }
    }
    strengths
}

fn centred(strengths: &[f64], group_of: &[usize]) -> Vec<f64> {
    let ratings: Vec<_> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let mean_of = |group: &usize| {
        let members = || ratings.iter().zip(group_of).filter(|&(_, own)| own == group).map(|(rating, _)| rating);
        members().sum::<f64>() / members().count() as f64
    };
    ratings.iter().zip(group_of).map(|(rating, group)| rating - mean_of(group)).collect()
}

/// Gauss-Jordan in place. The matrix is positive definite, so no pivot is zero.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut row = std::mem::take(&mut matrix[pivot]);
        let scale = std::mem::replace(&mut row[pivot], 1.0);
        row.iter_mut().for_each(|entry| *entry /= scale);
        for other in matrix.iter_mut().filter(|other| !other.is_empty()) {
            let factor = std::mem::take(&mut other[pivot]);
            other.iter_mut().zip(&row).for_each(|(entry, step)| *entry -= factor * step);
        }
        matrix[pivot] = row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{super::statistics::Pentanomial, *};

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
