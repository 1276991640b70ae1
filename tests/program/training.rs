use sumito::self_play::{GameReader, SelfPlayGame};

use crate::harness::*;

fn datagen(file: &str, flags: &[&str]) -> Finished {
    run(&[&["datagen", "--out", file, "--nodes", "100", "--jobs", "1"], flags].concat(), "")
}

fn bytes(file: &str) -> Vec<u8> {
    std::fs::read(file).unwrap()
}

#[test]
fn datagen_continues_a_file_that_was_cut_short() {
    let scratch = Scratch::new();
    let whole = scratch.path("whole.games");
    datagen(&whole, &["--games", "6"]).succeeded();
    let cut = scratch.write("cut.games", &bytes(&whole)[..bytes(&whole).len() / 2]);
    datagen(&cut, &["--games", "6"]).succeeded();
    assert_eq!(bytes(&cut), bytes(&whole));
    datagen(&cut, &["--seed", "2"]).failed_with("begun with seed 1");
}

#[test]
fn shards_hold_the_games_of_the_whole() {
    let scratch = Scratch::new();
    let [whole, first, second] = ["1/1", "1/2", "2/2"].map(|shard| {
        let file = scratch.path(&shard.replace('/', "-"));
        datagen(&file, &["--games", "2", "--shard", shard]).succeeded();
        bytes(&file)
    });
    assert_eq!(whole, [&first, &second[20..]].concat());
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let scratch = Scratch::new();
    let notes = scratch.write("notes.txt", "these are no games of any kind");
    datagen(&notes, &[]).failed_with("not a file of Sumito's self-play games");
    assert_eq!(read(&notes), "these are no games of any kind");
}

const GAMES_V1: &[u8] = include_bytes!("../data/v1.games");

fn games_in(bytes: &[u8]) -> (Vec<SelfPlayGame>, Vec<std::ops::Range<u64>>) {
    let mut reader = GameReader::new(bytes).unwrap();
    (reader.by_ref().map(Result::unwrap).collect(), reader.damage().to_vec())
}

#[test]
fn a_damaged_game_costs_only_itself() {
    let ((whole, damage), end) = (games_in(GAMES_V1), GAMES_V1.len() as u64);
    assert!(whole.len() > 3 && damage.is_empty());
    for game in &whole {
        assert!(game.positions().zip(game.plies()).all(|(position, ply)| position.play(ply.played).is_ok()));
    }
    let first_record = 20..53 + 6 * whole[0].plies().len() as u64;
    // Its length, made greater and made impossible; its start; and a ply.
    for (at, flipped) in [(21, 2), (21, 128), (32, 1), (60, 1)] {
        let mut damaged = GAMES_V1.to_vec();
        damaged[at] ^= flipped;
        assert_eq!(games_in(&damaged), (whole[1..].to_vec(), vec![first_record.clone()]));
    }
    let zeros = end..end + 300_000;
    assert_eq!(games_in(&[GAMES_V1, &[0; 300_000]].concat()), (whole.clone(), vec![zeros.clone()]));
    assert_eq!(
        games_in(&[GAMES_V1, &[0; 300_000], &GAMES_V1[20..]].concat()),
        ([&whole[..], &whole].concat(), vec![zeros])
    );
    assert_eq!(games_in(&GAMES_V1[..GAMES_V1.len() - 1]), (whole[..whole.len() - 1].to_vec(), vec![]));
}

#[test]
fn a_tail_of_zeros_is_skipped_with_a_warning() {
    let scratch = Scratch::new();
    let whole = scratch.path("whole.games");
    datagen(&whole, &["--games", "3"]).succeeded();
    let padded = scratch.write("padded.games", [bytes(&whole), vec![0; 4096]].concat());
    let warning = format!("is damaged at byte {}: 4096 bytes are skipped", bytes(&whole).len());
    for finished in [
        run(&["train", &padded, "--out", &scratch.path("net"), "--epochs", "1"], ""),
        datagen(&padded, &["--games", "3"]),
    ] {
        assert!(finished.stderr.contains(&warning), "{}", finished.stderr);
        finished.succeeded();
    }
    assert_eq!(bytes(&padded), bytes(&whole));
}

#[test]
fn continuing_with_other_settings_is_recorded() {
    let scratch = Scratch::new();
    let file = scratch.path("mixed.games");
    for (games, options, warns) in
        [("1", "Contempt=0", false), ("2", "Contempt=0", false), ("3", "EvalFile=classic", true)]
    {
        let finished = datagen(&file, &["--games", games, "--option", options]);
        assert_eq!(finished.stderr.contains("played with other settings"), warns);
        finished.succeeded();
    }
    let history: serde_json::Value = serde_json::from_str(&read(file + ".json")).unwrap();
    let runs: Vec<_> = history["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| (&run["games_before"], run["network"] == "classic"))
        .collect();
    assert_eq!(runs, [(&0.into(), false), (&2.into(), true)]);
}

#[test]
fn training_writes_its_network_though_nobody_reads_its_lines() {
    let scratch = Scratch::new();
    let (games, net) = (scratch.write("v1.games", GAMES_V1), scratch.path("net"));
    let (unread, stdout) = std::io::pipe().unwrap();
    drop(unread);
    let mut train = std::process::Command::new(PROGRAM);
    assert!(train.args(["train", &games, "--out", &net, "--epochs", "1"]).stdout(stdout).status().unwrap().success());
    assert!(sumito::Evaluator::named(&net).is_ok());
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
        |out, seed| ["train", &games, "--out", out, "--epochs", "30", "--batch", "512", "-j", "1", "--seed", seed];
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
    assert!(sizes[0] < sizes[1] && sizes[1] < sizes[2] && sumito::Evaluator::named(&net).is_ok());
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
    let positions: usize = games_in(GAMES_V1).0.iter().map(|game| game.plies().len()).sum();
    assert!(log.starts_with(&format!("0 positions for training, {positions} for validation")), "{log}");
    let (old, new) = (include_bytes!("../../src/eval/sumito.nnue"), bytes(&net));
    let (calibration, weights) = (12..24, 24..old.len() - 4);
    assert!(old[weights.clone()] == new[weights] && old[calibration.clone()] != new[calibration]);
}
