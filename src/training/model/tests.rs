use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::{
    eval::{
        BUILT_IN_NETWORK, Evaluator, LOGIT,
        weights::{ROW_COUNT, SECTIONS, Weights},
    },
    rules::Position,
    training::optimiser::Optimiser,
};

fn examples() -> Vec<Example> {
    let mut position: Position = "belgian-daisy".parse().unwrap();
    let example = |nth: usize| {
        let moves = position.legal_moves();
        let (board, best) = (position.board, moves[nth * 7 % moves.len()]);
        position = position.after(best);
        Example { board, best: Some(best), target: [0.1, 0.8, 0.5][nth % 3] }
    };
    (0..12).map(example).collect()
}

#[test]
fn the_gradient_matches_finite_differences() {
    const POLICY_WEIGHT: f32 = 0.5;
    const NUDGE: f32 = 0.002;
    let mut model = Optimiser::new(None, &mut ChaCha8Rng::seed_from_u64(1)).unwrap().model.to_vec();
    // The policy starts at zero, where nothing would flow back through it.
    for (nth, weight) in bytemuck::cast_slice_mut::<_, f32>(&mut model[POLICY.rows]).iter_mut().enumerate() {
        *weight = (nth as f32).sin() * 0.05;
    }
    let (mut pass, examples, mut gradient) = (Pass::new(), examples(), vec![Floats::zeroed(); ROW_COUNT]);
    pass.run(&model, &examples, Some(&mut Learning { policy_weight: POLICY_WEIGHT, gradient: &mut gradient }));

    for section in SECTIONS {
        let mut weights: Vec<_> = section.rows.flat_map(|row| (0..WIDTH).map(move |lane| (row, lane))).collect();
        weights.retain(|&(row, lane)| gradient[row].0[lane].abs() > 0.02);
        assert!(weights.len() >= 10);
        for &(row, lane) in weights.iter().step_by(weights.len() / 10) {
            let original = model[row].0[lane];
            let [above, below, _] = [NUDGE, -NUDGE, 0.0].map(|nudge| {
                model[row].0[lane] = original + nudge;
                let loss = pass.run(&model, &examples, None);
                loss.value + f64::from(POLICY_WEIGHT) * loss.policy
            });
            let (measured, derived) = ((above - below) as f32 / (2.0 * NUDGE), gradient[row].0[lane]);
            assert!(
                (measured - derived).abs() < 0.002 + 0.03 * derived.abs(),
                "row {row} lane {lane}: {measured} and {derived}"
            );
        }
    }
}

#[test]
fn the_trainer_and_the_engine_run_the_same_network() {
    let weights = Weights::decode(BUILT_IN_NETWORK).unwrap();
    let optimiser = Optimiser::new(Some(&weights), &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
    assert!(optimiser.quantise(weights.calibration) == weights);
    let mut pass = Pass::new();
    for example in examples() {
        pass.sum_first_layer(&optimiser.model, &[example]);
        let in_floats = pass.head.value_logit(&optimiser.model, &pass.first_layer[0]) * LOGIT as f32;
        let in_integers = Evaluator::built_in().value(&example.board) as f32;
        assert!((in_floats - in_integers).abs() < 8.0, "{in_floats} and {in_integers}");
    }
}
