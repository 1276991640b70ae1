//! One rating for each engine, from all of its games.

use super::statistics::elo;

/// The Bradley-Terry ratings, averaging zero, that fit `points[a][b]`: what engine `a` scored against `b`.
///
/// Each pairing gets one imagined draw, which keeps the rating of an engine that won or lost everything finite.
pub(super) fn fit(points: &[Vec<f64>]) -> Vec<f64> {
    let engines = 0..points.len();
    let mut strengths = vec![1.0; points.len()];
    for _ in 0..10_000 {
        let mut largest_step: f64 = 0.0;
        for engine in engines.clone() {
            let (mut scored, mut exposure) = (0.0, 0.0);
            for other in engines.clone().filter(|&other| points[engine][other] + points[other][engine] > 0.0) {
                scored += points[engine][other] + 0.5;
                exposure +=
                    (points[engine][other] + points[other][engine] + 1.0) / (strengths[engine] + strengths[other]);
            }
            if exposure > 0.0 {
                largest_step = largest_step.max((scored / exposure / strengths[engine]).ln().abs());
                strengths[engine] = scored / exposure;
            }
        }
        if largest_step < 1e-9 {
            break;
        }
    }
    let ratings: Vec<_> = strengths.iter().map(|strength| elo(strength / (strength + 1.0))).collect();
    let mean = ratings.iter().sum::<f64>() / ratings.len() as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_chain_of_results_adds_up() {
        // The first and the last never meet. Three points to one is 191 Elo.
        let ratings = super::fit(&[vec![0.0, 7500.0, 0.0], vec![2500.0, 0.0, 7500.0], vec![0.0, 2500.0, 0.0]]);
        assert_eq!(ratings.iter().map(|rating| rating.round() as i32).collect::<Vec<_>>(), [191, 0, -191]);
    }
}
