use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::{
    eval::{
        BUILT_IN_NETWORK, Evaluator, Horizon, LOGIT,
        file::NetworkFile,
        lines::PATTERNS,
        network::{
            shape::{FULL_WIDTH, Shape},
            weights::Weights,
        },
    },
    platform::simd::LANES,
    rules::{MoveList, Position},
    training::optimiser::Optimiser,
};

/// Positions of a game, with the move that was played in each.
fn game() -> impl Iterator<Item = (Position, Example)> {
    let mut position: Position = "belgian-daisy".parse().unwrap();
    (0..12).map(move |nth| {
        let (before, moves) = (position, position.legal_moves());
        let best = moves[nth * 7 % moves.len()];
        position = position.after(best);
        let horizon = Horizon::all().nth(nth % 2 * 17).unwrap();
        (before, Example { board: before.board, horizon, best: Some(best), target: [0.1, 0.8, 0.5][nth % 3] })
    })
}

#[test]
fn the_gradient_matches_finite_differences() {
    check_gradient(Shape::new(FULL_WIDTH), 1);
    check_gradient(Shape::new(8), 2);
}

/// The seed must leave no unit on the edge of being clipped, where the loss has no one slope.
fn check_gradient(shape: Shape, seed: u64) {
    const POLICY_WEIGHT: f32 = 0.5;
    const NUDGE: f32 = 0.001;
    let mut model = Optimiser::random(shape.clone(), &mut ChaCha8Rng::seed_from_u64(seed)).model;
    // The moves' weights start at zero, where nothing would flow back through them.
    for (nth, weight) in bytemuck::cast_slice_mut::<_, f32>(&mut model[shape.moves.rows.clone()]).iter_mut().enumerate()
    {
        *weight = (nth as f32).sin() * 0.2;
    }
    let examples: Vec<_> = game().map(|(_, example)| example).collect();
    let (mut pass, mut gradient) = (Pass::new(&shape), vec![Floats::ZERO; shape.row_count()]);
    pass.run(&model, &examples, Some(Backprop { policy_weight: POLICY_WEIGHT, gradient: &mut gradient }));

    for section in shape.sections() {
        let mut weights: Vec<_> =
            section.rows.clone().flat_map(|row| (0..LANES).map(move |lane| (row, lane))).collect();
        weights.retain(|&(row, lane)| gradient[row].0[lane].abs() > 0.02);
        assert!(weights.len() >= 5, "{section:?}");
        for &(row, lane) in weights.iter().step_by(weights.len().div_ceil(10)) {
            let original = model[row].0[lane];
            let [above, below, _] = [NUDGE, -NUDGE, 0.0].map(|nudge| {
                model[row].0[lane] = original + nudge;
                let loss = pass.run(&model, &examples, None);
                loss.value + f64::from(POLICY_WEIGHT) * loss.policy
            });
            let (measured, derived) = ((above - below) as f32 / (2.0 * NUDGE), gradient[row].0[lane]);
            assert!(
                (measured - derived).abs() < 0.004 + 0.03 * derived.abs(),
                "row {row} lane {lane}: {measured} and {derived}"
            );
        }
    }
}

#[test]
fn the_trainer_and_the_engine_run_the_same_network() {
    compare_with_engine(BUILT_IN_NETWORK);
    compare_with_engine(
        &std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-v2-narrow.nnue")).unwrap(),
    );
}

fn compare_with_engine(file: &[u8]) {
    let (weights, engine) =
        (Weights::decode(&NetworkFile::new(file).unwrap()).unwrap(), Evaluator::from_bytes(file).unwrap());
    let optimiser = Optimiser::continuing(&weights);
    assert!(optimiser.quantise(weights.calibration).encode() == weights.encode());
    let (mut pass, mut moves) = (Pass::new(&weights.shape), MoveList::new());
    for (position, Example { horizon, .. }) in game() {
        let patterns = PATTERNS.of(&position.board)[0];
        let in_floats = pass.value.forward(&optimiser.model, &patterns, horizon) * LOGIT as f32;
        let in_integers = engine.value(&position.board, horizon) as f32;
        assert!((in_floats - in_integers).abs() < 24.0, "{in_floats} and {in_integers}");

        position.list_moves(&mut moves);
        pass.policy.forward(&optimiser.model, &patterns, &moves);
        for (in_floats, in_integers) in pass.policy.chances.iter().zip(engine.policy(&position)) {
            assert!(
                in_floats.0 == in_integers.0 && (in_floats.1 / in_integers.1).ln().abs() < 0.4,
                "{in_floats:?} and {in_integers:?}"
            );
        }
    }
}
