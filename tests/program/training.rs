//! `sumito train`.

use std::collections::HashSet;

use sumito::{Evaluator, self_play::SelfPlayGame};

use crate::harness::*;

mod self_play;

use self_play::{GAMES_V1, bytes, games_in};

#[test]
fn training_writes_its_network_though_nobody_reads_its_lines() {
    let scratch = Scratch::new();
    let (games, net) = (scratch.write("v1.games", GAMES_V1), scratch.path("net"));
    let (unread, stdout) = std::io::pipe().unwrap();
    drop(unread);
    let mut train = std::process::Command::new(PROGRAM);
    assert!(train.args(["train", &games, "--out", &net, "--epochs", "1"]).stdout(stdout).status().unwrap().success());
    assert!(Evaluator::named(&net).is_ok());
}

#[test]
fn training_lowers_the_loss_repeatably_and_gives_a_network_that_plays() {
    let scratch = Scratch::new();
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v1.games");
    let nets = ["first.nnue", "second.nnue"].map(|name| {
        let net = scratch.path(name);
        let log = run(
            &["train", games, "--out", &net, "--epochs", "4", "--batch", "128", "--rate", "0.004", "--jobs", "2"],
            "",
        )
        .succeeded();
        let losses: Vec<f64> = log
            .lines()
            .filter(|line| line.starts_with("epoch"))
            .map(|line| field(line, "loss").parse().unwrap())
            .collect();
        assert!(log.contains("validation loss 0.") && losses[3] < 0.8 * losses[0], "{log}");
        net
    });
    assert!(bytes(&nets[0]) == bytes(&nets[1]));
    let lines = replies(format!("eval\nsetoption name EvalFile value {}\neval\ngo depth 3", nets[0]));
    assert!(lines[1].starts_with("eval cp") && lines[0] != lines[1]);
    assert_plays_legally(&lines, "standard");
}

#[test]
fn training_that_is_killed_goes_on_to_the_same_network() {
    let scratch = Scratch::new();
    let (games, [whole, resumed]) =
        (scratch.write("v1.games", GAMES_V1), ["whole", "resumed"].map(|name| scratch.path(name)));
    let flags =
        |out, seed| ["train", &games, "--out", out, "--epochs", "12", "--batch", "512", "-j", "1", "--seed", seed];
    run(&flags(&whole, "1"), "").succeeded();
    Live::start(&flags(&resumed, "1")).until("epoch 1:");

    run(&flags(&resumed, "2"), "").failed_with("resumed.checkpoint: it is of a run with other data or flags");
    run(&[&flags(&resumed, "1")[..], &["--anchor", "built-in"]].concat(), "").failed_with("other data or flags");
    assert!(!run(&flags(&resumed, "1"), "").succeeded().contains("epoch 1:"));
    assert!(bytes(&whole) == bytes(&resumed) && !std::fs::exists(resumed + ".checkpoint").unwrap());
}

#[test]
fn training_starts_from_a_network_of_any_version_or_width() {
    let scratch = Scratch::new();
    let (games, net) = (scratch.write("v1.games", GAMES_V1), scratch.path("net"));
    let first_loss = |flags: &[&str]| {
        let log = run(&[&["train", &games, "--out", &net, "--epochs", "1", "--batch", "128"], flags].concat(), "")
            .succeeded();
        let (_, validation) = log.lines().nth(1).unwrap().split_once("; ").unwrap();
        field(validation, "loss").parse::<f64>().unwrap()
    };
    let from_nothing = first_loss(&[]);
    assert!(first_loss(&["--from", "built-in"]) < from_nothing / 2.0);
    let version_1 = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-v1.nnue");
    assert_ne!(first_loss(&["--from", version_1]), from_nothing);
    let sizes =
        ["8", "16", "32"].map(|width| (first_loss(&["--from", "built-in", "--width", width]), bytes(&net).len()).1);
    assert!(sizes[0] < sizes[1] && sizes[1] < sizes[2] && Evaluator::named(&net).is_ok());
}

#[test]
fn a_network_is_already_trained_if_it_is_its_own_whole_anchor() {
    let scratch = Scratch::new();
    let (games, net) = (scratch.write("v1.games", GAMES_V1), scratch.path("net"));
    let train = |flags: &[&str]| {
        run(&[&["train", &games, "--from", "built-in", "--out", &net, "--epochs", "1"], flags].concat(), "")
    };
    let loss = |flags| field(train(flags).succeeded().lines().nth(1).unwrap(), "loss").parse::<f64>().unwrap();
    assert!(loss(&["--anchor", "built-in", "--anchor-share", "1"]) < loss(&[]) / 10.0);
    train(&["--anchor", &games]).failed_with(&format!("cannot anchor to {games}"));
}

#[test]
fn no_epochs_leave_the_weights_and_fit_the_scale_to_every_game() {
    let scratch = Scratch::new();
    let (games, net) = (scratch.write("v1.games", GAMES_V1), scratch.path("net"));
    let log = run(&["train", &games, "--from", "built-in", "--epochs", "0", "--out", &net], "").succeeded();
    let distinct = |game: &SelfPlayGame| game.positions().map(|position| position.key()).collect::<HashSet<_>>().len();
    let positions: usize = games_in(GAMES_V1).0.iter().map(distinct).sum();
    assert!(log.starts_with(&format!("0 positions for training, {positions} for validation")), "{log}");
    let (old, new) = (include_bytes!("../../src/eval/sumito.nnue"), bytes(&net));
    let (calibration, weights) = (12..24, 24..old.len() - 4);
    assert!(old[weights.clone()] == new[weights] && old[calibration.clone()] != new[calibration]);
}

#[test]
fn the_network_never_replaces_games() {
    let scratch = Scratch::new();
    let [first, second] = ["1.games", "2.games"].map(|name| scratch.write(name, GAMES_V1));
    for data in [&first, &second] {
        run(&["train", "--out", &first, data], "").failed_with("1.games");
        assert!(bytes(&first) == GAMES_V1);
    }
}

#[test]
fn match_folders_and_files_of_games_are_searched_and_learnt() {
    let scratch = Scratch::new();
    let (folder, net) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/match-v1"), scratch.path("net"));
    let train = |data: &str| {
        run(
            &["train", data, "--from", "built-in", "--nodes", "100", "--rate", "0.1", "--batch", "4", "--out", &net],
            "",
        )
    };
    // The folder's four games end at its length limit, 20 plies, so their last positions are not searched.
    let short_run = train(folder);
    assert!(short_run.stderr.contains("warms up over 100 steps and this run has 13"), "{}", short_run.stderr);
    assert!(short_run.succeeded().starts_with("50 positions for training"));
    let from_folder = bytes(&net);
    assert!(train(&format!("{folder}/games.apgn")).succeeded().starts_with("54 positions for training"));
    assert!(bytes(&net) != from_folder && Evaluator::named(&net).is_ok());
    train(&scratch.write("bad.txt", "[Variant \"standard\"]\n1. a1b2 e5e6")).failed_with("bad.txt: line 2");
}

#[test]
fn a_checkpoint_of_version_1_gives_the_weights_that_it_gave() {
    let scratch = Scratch::new();
    // The run's checksum, the count of numbers and the weights' checksum are those of release 0.1.0 for this command.
    let mut checkpoint =
        [*b"SUMI", *b"TOCP", 1_u32.to_le_bytes(), 0x1012_2623_u32.to_le_bytes(), 300_u32.to_le_bytes()].concat();
    checkpoint.extend((0..62_273 * 48).flat_map(|nth| ((nth % 101 - 50) as f32 / 1024.0).to_le_bytes()));
    checkpoint.extend(crc32fast::hash(&checkpoint).to_le_bytes());
    scratch.write("net.checkpoint", checkpoint);
    let (games, net) = (scratch.write("v1.games", GAMES_V1), scratch.path("net"));
    let flags = ["--from", "built-in", "--epochs", "300", "--rate", "0.0004", "--lambda", "0.985"];
    run(&[&["train", &games, "--out", &net], &flags[..]].concat(), "").succeeded();
    assert_eq!(crc32fast::hash(&bytes(&net)[36..1_647_332]), 0xde4d_5e51);
}
