use std::sync::LazyLock;

use proptest::prelude::*;

use super::{
    file::NetworkFile,
    network::{
        shape::{HEADS, Shape, weight_count},
        weights::Weights,
    },
    *,
};
use crate::{
    platform::simd::{LANES, Path, Portable, with_simd},
    rules::{
        Move, MoveList, Position, Symmetry,
        testing::{any_position, seeded},
    },
};

/// A file with random weights of up to this size, as one from elsewhere could have. Without a width, it has version 1.
fn random_file(width: Option<usize>, largest: i16) -> Vec<u8> {
    use rand::{Rng, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let (version, shape, count) = match width {
        None => (1, vec![], 23_023 * 64),
        Some(width) => (3, vec![width as u32, 16, 16], weight_count(&Shape::new(width).sections())),
    };
    let weights: Vec<_> = (0..count).map(|_| rng.random_range(-largest..=largest)).collect();
    NetworkFile::encode(version, Calibration::PLAIN, &shape, &weights)
}

fn random_network(width: Option<usize>, largest: i16) -> Evaluator {
    Evaluator::from_bytes(&random_file(width, largest)).unwrap()
}

/// No sum wraps in the first three.
static TIED: LazyLock<[Evaluator; 5]> = LazyLock::new(|| {
    let random = [(32, 200), (8, 200), (32, i16::MAX), (8, i16::MAX)];
    let [a, b, c, d] = random.map(|(width, largest)| random_network(Some(width), largest));
    [Evaluator::built_in(), a, b, c, d]
});
static UNTIED: LazyLock<[Evaluator; 2]> = LazyLock::new(|| [random_network(None, 50), random_network(None, i16::MAX)]);
static TRAINED_VERSION_1: LazyLock<Evaluator> =
    LazyLock::new(|| Evaluator::named(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-v1.nnue")).unwrap());

/// The narrow one of [`TIED`] at width 16, where the channels that it lacks have no effect.
static WIDENED: LazyLock<Evaluator> = LazyLock::new(|| {
    let narrow = Weights::decode(&NetworkFile::new(&random_file(Some(8), 200)).unwrap()).unwrap();
    let mut rows = narrow.rows;
    for end in (1..=HEADS).rev().map(|heads| narrow.shape.dense_deltas.rows.start + 8 * heads) {
        rows.splice(end..end, [[0; LANES]; 8]);
    }
    rows.splice(narrow.shape.dense.rows.end..narrow.shape.dense.rows.end, [[0; LANES]; 8]);
    Evaluator::from_bytes(&Weights { shape: Shape::new(16), rows, ..narrow }.encode()).unwrap()
});

/// A horizon that depends on the board, so that the properties meet them all.
fn some_horizon(position: &Position) -> Horizon {
    Horizon::all().nth((position.board.own | position.board.foe).count_ones() as usize % Horizon::COUNT).unwrap()
}

/// The value, and for each move its logit and the value after it.
fn outputs(simd: impl Kernels, evaluator: &Evaluator, position: &Position) -> Vec<i32> {
    let (mut stack, mut moves, mut logits) = (AccumulatorStack::new().unwrap(), MoveList::new(), [0; _]);
    position.list_moves(&mut moves);
    simd.run(
        #[inline(always)]
        || {
            let mut values = vec![stack.begin(simd, evaluator, &position.board, some_horizon(position))];
            stack.policy_logits(simd, evaluator, (&position.board, 0), &moves, &mut logits);
            values.extend(logits[..moves.len()].iter().map(|&logit| i32::from(logit)));
            for next in moves.iter().filter(|&next| !position.board.after(next).is_decided()) {
                let child = position.board.after(next);
                values.push(stack.advance(simd, evaluator, (&child, child.key()), next, 1));
            }
            values
        },
    )
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn incremental_and_fresh_evaluation_agree(start in any_position(), choices in [any::<usize>(); 30]) {
        // One stack meets each network, and each line at two lengths, so that it remembers some of the boards.
        // Another line comes between, so that the sums left from the first visit are wrong for the second.
        let mut other = choices;
        other.reverse();
        let mut stack = AccumulatorStack::new().unwrap();
        for evaluator in [&TIED[0], &TIED[1], &TIED[2], &WIDENED, &UNTIED[0]] {
            for (choices, length) in [(choices, choices[0] % choices.len()), (other, other.len()), (choices, choices.len())] {
                let (mut board, horizon) = (start.board, Horizon::all().nth(length % 2 * 19).unwrap());
                stack.begin(Portable, evaluator, &board, horizon);
                for (ply, choice) in (1..=length).zip(choices) {
                    let mut moves = Position { board, ..start }.legal_moves();
                    moves.push(Move::NONE);
                    // Pushes come first, and this favours them.
                    let played = moves[choice % moves.len() / (1 + choice / 1000 % 8)];
                    board = board.after(played);
                    if board.is_decided() {
                        break;
                    }
                    let value = stack.advance(Portable, evaluator, (&board, board.key()), played, ply);
                    prop_assert_eq!(value, evaluator.value(&board, horizon));
                    // Only now and then, so that some policies follow several remembered boards.
                    if choice % 4 == 0 {
                        let (mut moves, mut logits) = (MoveList::new(), [0; _]);
                        board.list_moves(Portable, &mut moves);
                        stack.policy_logits(Portable, evaluator, (&board, ply), &moves, &mut logits);
                        let fresh = outputs(Portable, evaluator, &Position { board, ..start });
                        prop_assert_eq!(&logits.map(i32::from)[..moves.len()], &fresh[1..=moves.len()]);
                    }
                }
            }
        }
    }

    #[test]
    fn a_remembered_list_is_that_of_its_own_board_and_evaluator(one in any_position(), other in any_position()) {
        let (mut stack, classic) = (AccumulatorStack::new().unwrap(), Evaluator::classic());
        // This has more moves than are remembered.
        let open: Position = "5/1SS1S1/2S1S2/1SS1SS2/2S1S4/2SS1S2/7/6/s4 0 0 b".parse().unwrap();
        prop_assert!(open.legal_moves().len() > 96);
        // And this needs both parts of a slot.
        let loose: Position = "5/1SS1S1/2S1S2/1SS1SS2/9/8/7/6/s4 0 0 b".parse().unwrap();
        prop_assert!((65..=96).contains(&loose.legal_moves().len()));
        for evaluator in [&TIED[0], &classic, &TIED[1], &UNTIED[0]] {
            for Position { board, .. } in [one, one, loose, open, open, loose, loose, other, other, one] {
                stack.begin(Portable, evaluator, &board, Horizon::OPEN);
                let (mut moves, mut fresh_moves) = (MoveList::new(), MoveList::new());
                let (mut logits, mut fresh_logits) = ([0; _], [0; _]);
                // All boards have one key here.
                stack.list_with_policy(Portable, evaluator, (&board, 0), 0, (&mut moves, &mut logits));
                board.list_moves(Portable, &mut fresh_moves);
                stack.policy_logits(Portable, evaluator, (&board, 0), &fresh_moves, &mut fresh_logits);
                prop_assert!(moves.iter().zip(logits).eq(fresh_moves.iter().zip(fresh_logits)));
            }
        }
    }

    #[test]
    fn a_few_moves_get_the_logits_that_they_have_among_all(position in any_position()) {
        let (mut pushes, mut logits, mut stack) = (MoveList::new(), [0; _], AccumulatorStack::new().unwrap());
        prop_assume!(!position.board.is_decided());
        position.board.list_pushes(Portable, &mut pushes);
        stack.begin(Portable, &TIED[1], &position.board, Horizon::OPEN);
        stack.policy_logits(Portable, &TIED[1], (&position.board, 0), &pushes, &mut logits);
        let among_all = outputs(Portable, &TIED[1], &position);
        prop_assert!(logits.iter().zip(&among_all[1..=pushes.len()]).all(|(&few, &all)| i32::from(few) == all));
    }

    #[test]
    fn every_path_gives_the_same_numbers(position in any_position()) {
        for evaluator in TIED.iter().chain(&*UNTIED).chain([&Evaluator::classic()]) {
            let portable = outputs(Portable, evaluator, &position);
            prop_assert!(portable[0].abs() <= MAX_EVAL);
            for path in Path::available() {
                prop_assert_eq!(&with_simd!(path, |simd| outputs(simd, evaluator, &position)), &portable);
            }
        }
    }

    #[test]
    fn a_narrow_network_runs_as_if_it_were_widened(position in any_position()) {
        prop_assert_eq!(outputs(Portable, &TIED[2], &position), outputs(Portable, &WIDENED, &position));
    }

    #[test]
    fn all_images_have_one_value_and_one_policy(position in any_position()) {
        let logits = |evaluator: &Evaluator, position: &Position, back: Symmetry| {
            let moves = position.legal_moves().into_iter().map(|next| Some(back.of_move(next).slot()));
            let mut logits: Vec<_> = std::iter::once(None).chain(moves).zip(outputs(Portable, evaluator, position)).collect();
            logits.sort_unstable();
            logits
        };
        for evaluator in &TIED[..3] {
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
        let gain = evaluator.evaluate(&ahead) - evaluator.evaluate(&level);
        assert!((65..=150).contains(&gain), "{gain}");
    }
}

#[test]
fn a_file_of_each_width_is_written_as_it_was_read() {
    for width in [8, 16, 32] {
        let file = random_file(Some(width), i16::MAX);
        assert!(Weights::decode(&NetworkFile::new(&file).unwrap()).unwrap().encode() == file, "{width}");
    }
}

#[test]
fn a_file_of_version_2_has_one_value_for_every_horizon() {
    let old = Evaluator::named(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-v2-narrow.nnue")).unwrap();
    let board = "2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 b".parse::<Position>().unwrap().board;
    let varies = |evaluator: &Evaluator| {
        Horizon::all().any(|horizon| evaluator.value(&board, horizon) != evaluator.value(&board, Horizon::OPEN))
    };
    assert!(!varies(&old) && varies(&TIED[1]));
}

#[test]
fn the_greatest_weights_give_the_greatest_logits_and_not_wrapped_ones() {
    let mut weights = Weights::decode(&NetworkFile::new(&random_file(Some(16), 0)).unwrap()).unwrap();
    let (shape, position) = (weights.shape.clone(), "standard".parse::<Position>().unwrap());
    weights.rows[shape.policy_runs.rows].fill([1000; LANES]);
    // Every feature is now 1, so a logit is the sum of the move's 64 weights, up to its limit.
    for (weight, logit) in [(8, 16), (16, 32), (31, 62), (96, 64), (i16::MAX, 64), (-16, -32), (i16::MIN, -64)] {
        weights.rows[shape.moves.rows.clone()].fill([weight; LANES]);
        let evaluator = Evaluator::from_bytes(&weights.encode()).unwrap();
        for path in Path::available() {
            let first = with_simd!(path, |simd| outputs(simd, &evaluator, &position))[1];
            assert!((first - logit * LOGIT).abs() <= 1, "{weight} gives {first} on {path:?}");
        }
    }
}

#[test]
fn a_bad_network_file_is_refused_with_its_cause() {
    let good = BUILT_IN_NETWORK;
    let with_byte = |at: usize| [&good[..at], &[good[at] ^ 1], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a Sumito network"),
        (with_byte(0), "not a Sumito network"),
        (with_byte(9), "and this Sumito reads versions 1 to 3"),
        (with_byte(28), "17, 16], which this Sumito cannot run"),
        (good[..30].to_vec(), "not a Sumito network"),
        (with_byte(100_000), "checksum"),
        (good[..1000].to_vec(), "has fewer"),
        ([good, b"\n"].concat(), "has more"),
    ] {
        let refusal = Evaluator::from_bytes(&bytes).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_version_1_network_keeps_its_policy() {
    let position: Position = "2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 b 10 35".parse().unwrap();
    let per_mille: Vec<_> =
        TRAINED_VERSION_1.policy(&position)[..8].iter().map(|(_, chance)| (1000.0 * chance).round() as u32).collect();
    assert_eq!(per_mille, [75, 43, 36, 9, 101, 22, 90, 4]);
}
