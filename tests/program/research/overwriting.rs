//! Which files an output may replace.

use std::{fs, process::Command};

use super::GAME;
use crate::harness::*;

/// Each way to write a file that is not games, with the flag for its path last.
const WRITERS: [&[&str]; 5] = [
    &["analyze", "--depth", "1", "--out"],
    &["annotate", "--depth", "1", "--svg"],
    &["convert", "--to", "fen", "--out"],
    &["diagram", "--out"],
    &["explore", "--out"],
];

#[test]
fn no_output_replaces_its_input_by_any_path() {
    let scratch = Scratch::new();
    let input = scratch.write("games.txt", GAME);
    fs::hard_link(&input, scratch.path("hard")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&input, scratch.path("soft")).unwrap();
    let names = ["games.txt", "./games.txt", "hard"].into_iter().chain(cfg!(unix).then_some("soft"));
    for writer in WRITERS {
        for name in names.clone() {
            run(&[writer, &[&scratch.path(name), &input]].concat(), "").failed_with("it is also an input");
        }
        let stdin = fs::File::open(&input).unwrap();
        let redirected = Command::new(PROGRAM).args(writer).args([&input, "-"]).stdin(stdin).output().unwrap();
        assert!(String::from_utf8_lossy(&redirected.stderr).contains("it is also an input"), "{writer:?}");
    }
    assert_eq!(read(&input), GAME);

    let second = scratch.write("a-2.svg", "alien\nstar\n");
    run(&["diagram", &second, "--out", &scratch.path("a.svg")], "").failed_with("it is also an input");
    let both = scratch.path("both");
    run(&["annotate", &input, "--svg", &both, "--out", &both], "").failed_with("name the same file");
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let scratch = Scratch::new();
    let stored = |name| fs::read(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for (bytes, kind) in [
        (stored("v1.games"), "self-play games"),
        (stored("network-v1.nnue"), "a network"),
        (GAME.replace("a1b2", "damaged").into_bytes(), "game records"),
        (b"German Daisy\n1. b1c2 h4g4".to_vec(), "game records"),
    ] {
        let victim = scratch.write("victim", &bytes);
        for writer in WRITERS {
            run(&[writer, &[&victim, "-"]].concat(), GAME).failed_with(&format!("it holds {kind}"));
        }
        assert!(fs::read(&victim).unwrap() == bytes);
    }
    let positions = scratch.write("positions", WIN_IN_ONE);
    run(&["annotate", "-", "--out", &positions], GAME).failed_with("it holds positions");
}

#[test]
fn every_command_replaces_its_own_earlier_output() {
    let formats = ["apgn", "cells", "bcit", "bcit-board", "abalone95"].map(|to| ["convert", "--to", to, "--out"]);
    for writer in WRITERS.into_iter().chain(formats.iter().map(|flags| &flags[..])) {
        let scratch = Scratch::new();
        for _ in 0..2 {
            run(&[writer, &[&scratch.path("out"), "-"]].concat(), &GAME.replace("belgian", "Abalone")).succeeded();
        }
    }
}

#[test]
fn only_whole_games_are_written_back_in_place() {
    let scratch = Scratch::new();
    for (text, cause) in [
        (format!("I also tried a2b3 here\n{GAME}"), "would lose what the warnings name"),
        (format!("name,fen\nMy puzzle,{WIN_IN_ONE}\n"), "it is also an input"),
    ] {
        let file = scratch.write("input", &text);
        run(&["convert", &file, "--to", "apgn", "--out", &file], "").failed_with(cause);
        assert_eq!(read(&file), text);
    }
    let file = scratch.write("input", GAME);
    run(&["annotate", &file, "--depth", "1", "--out", &file], "").succeeded();
    assert!(read(&file).contains("{Usual} {[%eval "));
}

#[test]
fn a_run_with_no_good_result_replaces_nothing() {
    let scratch = Scratch::new();
    let out = scratch.write("out", "from an earlier run\n");
    for writer in WRITERS {
        for junk in ["nowhere\n", "", "[Event \"Test\"]\n[Variant \"belgian\"]\n\n1. e5e6 *"] {
            run(&[writer, &[&out, "-"]].concat(), junk);
            assert_eq!(read(&out), "from an earlier run\n", "{writer:?} on {junk:?}");
        }
    }
    run(&["explore", "-", "--position", "alien", "--out", &out], GAME).failed_with("is left as it was");
    assert_eq!(read(&out), "from an earlier run\n");
}
