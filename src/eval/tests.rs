use std::sync::LazyLock;

use proptest::prelude::*;

use super::{
    weights::{POLICY_MOVES, Weights},
    *,
};
use crate::{
    platform::simd::{Path, Portable, Simd, with_simd},
    rules::{
        Move, Position,
        testing::{any_position, seeded},
    },
};

/// Weights of any size, as a file from elsewhere could have.
fn extreme_network() -> &'static Evaluator {
    static NETWORK: LazyLock<Evaluator> = LazyLock::new(|| {
        use rand::{Rng, SeedableRng};
        let mut weights = Weights::decode(BUILT_IN_NETWORK).unwrap();
        rand_chacha::ChaCha8Rng::seed_from_u64(1).fill(bytemuck::cast_slice_mut::<_, i16>(&mut weights.rows));
        Evaluator::from_weights(&weights).unwrap()
    });
    &NETWORK
}

fn verdicts(simd: impl Simd, evaluator: &Evaluator, position: &Position) -> Vec<i32> {
    simd.run(
        #[inline(always)]
        || {
            let (mut parent, mut child) = (Accumulator::default(), Accumulator::default());
            let mut values = vec![evaluator.refresh(simd, &position.board, &mut parent)];
            for next in position.legal_moves().into_iter().filter(|&next| !position.board.after(next).is_decided()) {
                values.push(evaluator.policy_logit(simd, &parent, next));
                values.push(evaluator.advance(simd, &position.board.after(next), next, &parent, &mut child));
            }
            values
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn incremental_and_fresh_evaluation_agree(start in any_position(), choices in [any::<usize>(); 30]) {
        let evaluator = Evaluator::built_in();
        let (mut board, mut state, mut fresh) = (start.board, Accumulator::default(), Accumulator::default());
        evaluator.refresh(Portable, &board, &mut state);
        for choice in choices {
            let mut moves = Position { board, ..start }.legal_moves();
            moves.push(Move::NONE);
            // Pushes come first, and this favours them.
            let played = moves[choice % moves.len() / (1 + choice / 1000 % 8)];
            board = board.after(played);
            if board.is_decided() {
                break;
            }
            let value = evaluator.advance(Portable, &board, played, &state.clone(), &mut state);
            prop_assert_eq!(value, evaluator.refresh(Portable, &board, &mut fresh));
            prop_assert_eq!(&state, &fresh);
        }
    }

    #[test]
    fn every_path_gives_the_same_numbers(position in any_position()) {
        for evaluator in [&Evaluator::built_in(), extreme_network(), &Evaluator::classic()] {
            let portable = verdicts(Portable, evaluator, &position);
            prop_assert!(portable[0].abs() <= MAX_EVAL);
            for path in Path::available() {
                prop_assert_eq!(&with_simd!(path, |simd| verdicts(simd, evaluator, &position)), &portable);
            }
        }
    }
}

#[test]
fn the_policy_covers_every_move() {
    assert_eq!(weights::policy_moves().len(), POLICY_MOVES);
}

#[test]
fn a_marble_is_worth_about_100_at_the_start() {
    let level: Position = "belgian-daisy".parse().unwrap();
    let ahead: Position = "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1s1 1 0 b".parse().unwrap();
    for evaluator in [Evaluator::built_in(), Evaluator::classic()] {
        let gain = evaluator.calibration().centi_marbles(evaluator.value(&ahead.board) - evaluator.value(&level.board));
        assert!((65..=150).contains(&gain), "{gain}");
    }
}

#[test]
fn a_network_file_is_read_back_or_refused_with_its_cause() {
    let good = BUILT_IN_NETWORK;
    assert!(Weights::decode(good).unwrap().encode() == good);
    let with_byte = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a Sumito network"),
        (with_byte(0), "not a Sumito network"),
        (with_byte(8), "format version 3"),
        (with_byte(100_000), "checksum"),
        (good[..1000].to_vec(), "has fewer"),
        ([good, b"\n"].concat(), "has more"),
    ] {
        let refusal = Weights::decode(&bytes).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
