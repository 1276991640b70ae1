use std::sync::LazyLock;

use proptest::prelude::*;

use super::{file::NetworkFile, v2::shape::Shape, *};
use crate::{
    platform::simd::{LANES, Path, Portable, Simd, with_simd},
    rules::{
        Move, MoveList, Position, Symmetry,
        testing::{any_position, seeded},
    },
};

/// A file of either version with random weights of up to this size, as one from elsewhere could have.
fn random_network(version: u32, largest: i16) -> Evaluator {
    use rand::{Rng, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let (shape, count): (&[u32], _) = match version {
        1 => (&[], 23_023 * 64),
        _ => (&[32, 16, 32], Shape::new(2).row_count() * LANES),
    };
    let weights: Vec<_> = (0..count).map(|_| rng.random_range(-largest..=largest)).collect();
    Evaluator::from_bytes(&NetworkFile::encode(version, Calibration::PLAIN, shape, &weights)).unwrap()
}

static TIED: LazyLock<[Evaluator; 3]> =
    LazyLock::new(|| [Evaluator::built_in(), random_network(2, 200), random_network(2, i16::MAX)]);
static UNTIED: LazyLock<[Evaluator; 2]> = LazyLock::new(|| [random_network(1, 50), random_network(1, i16::MAX)]);

/// The value, and for each move its logit and the value after it.
fn verdicts(simd: impl Simd, evaluator: &Evaluator, position: &Position) -> Vec<i32> {
    let (mut line, mut moves) = (vec![Accumulator::default(); 2], MoveList::new());
    position.list_moves(&mut moves);
    simd.run(
        #[inline(always)]
        || {
            let mut values = vec![evaluator.refresh(simd, &position.board, &mut line[0]); 1 + moves.len()];
            evaluator.policy_logits(simd, &line[0], &moves, &mut values[1..]);
            for next in moves.iter().filter(|&next| !position.board.after(next).is_decided()) {
                values.push(evaluator.advance(simd, &position.board.after(next), next, &mut line));
            }
            values
        },
    )
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn incremental_and_fresh_evaluation_agree(start in any_position(), choices in [any::<usize>(); 30]) {
        for evaluator in [&TIED[0], &TIED[1], &UNTIED[0]] {
            let (mut board, mut line) = (start.board, vec![Accumulator::default()]);
            evaluator.refresh(Portable, &board, &mut line[0]);
            for choice in choices {
                let mut moves = Position { board, ..start }.legal_moves();
                moves.push(Move::NONE);
                // Pushes come first, and this favours them.
                let played = moves[choice % moves.len() / (1 + choice / 1000 % 8)];
                board = board.after(played);
                if board.is_decided() {
                    break;
                }
                line.push(Accumulator::default());
                prop_assert_eq!(evaluator.advance(Portable, &board, played, &mut line), evaluator.value(&board));
            }
        }
    }

    #[test]
    fn every_path_gives_the_same_numbers(position in any_position()) {
        for evaluator in TIED.iter().chain(&*UNTIED).chain([&Evaluator::classic()]) {
            let portable = verdicts(Portable, evaluator, &position);
            prop_assert!(portable[0].abs() <= MAX_EVAL);
            for path in Path::available() {
                prop_assert_eq!(&with_simd!(path, |simd| verdicts(simd, evaluator, &position)), &portable);
            }
        }
    }

    #[test]
    fn all_images_have_one_value_and_one_policy(position in any_position()) {
        let logits = |evaluator: &Evaluator, position: &Position, back: Symmetry| {
            let moves = position.legal_moves().into_iter().map(|next| Some(back.of_move(next).slot()));
            let mut logits: Vec<_> = std::iter::once(None).chain(moves).zip(verdicts(Portable, evaluator, position)).collect();
            logits.sort_unstable();
            logits
        };
        for evaluator in &TIED[..2] {
            let original = logits(evaluator, &position, Symmetry::nth(0));
            for symmetry in Symmetry::all() {
                prop_assert_eq!(&logits(evaluator, &symmetry.of_position(&position), symmetry.inverse()), &original);
            }
        }
    }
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
fn a_bad_network_file_is_refused_with_its_cause() {
    let good = BUILT_IN_NETWORK;
    let with_byte = |at: usize| [&good[..at], &[good[at] ^ 1], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a Sumito network"),
        (with_byte(0), "not a Sumito network"),
        (with_byte(8), "format version 3"),
        (with_byte(28), "17, 32], which this Sumito cannot run"),
        (good[..30].to_vec(), "not a Sumito network"),
        (with_byte(100_000), "checksum"),
        (good[..1000].to_vec(), "has fewer"),
        ([good, b"\n"].concat(), "has more"),
    ] {
        let refusal = Evaluator::from_bytes(&bytes).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
