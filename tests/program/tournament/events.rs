use std::{collections::HashSet, process::Command};

use super::support::*;

#[test]
fn a_round_robin_of_every_kind_of_bot_runs_from_a_file_is_killed_and_resumes_from_anywhere() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("bots")).unwrap();
    let bot = copy_mock_program(&scratch, "bots/bot");
    scratch.write("book.txt", "belgian\ngerman\n");
    let event = format!(
        r#"
        event = "Spring <cup>"
        out = "results"
        book = "book.txt"
        games = 4
        movetime = 5
        margin = 600000
        max-plies = 6
        at-max-plies = "lead"
        resign = [900, 3]
        shuffle = true

        [each]
        option.Hash = 1

        [[engine]]
        cmd = "self"
        option = {{ Level = 5, "Move Overhead" = 0 }}
        name = "Sumito, a=b"

        [[engine]]
        cmd = '{bot}'
        arg = ["codingame"]
        proto = "codingame"

        [[engine]]
        cmd = "bots/bot"
        arg = "steinbeisser"
        proto = "steinbeisser"

        [[engine]]
        cmd = "self"
        proto = "ugi"
        "#
    );
    let (file, out) =
        (scratch.write("event.toml", format!("\u{feff}{}", event.replace('\n', "\r\n"))), scratch.path("results"));
    let running = Live::start(&["match", "--config", &file, "--concurrency", "2"]);
    wait_for_games(&out, 3);
    drop(running);
    finish(Command::new(PROGRAM).args(["match", "--resume", &out]).current_dir("/"), "").succeeded();

    assert_eq!(tags(&out, "Termination"), ["maxplies"; 24]);
    assert_eq!(tags(&out, "Round").into_iter().collect::<HashSet<_>>().len(), 24);
    assert_eq!(tags(&out, "Event"), ["Spring <cup>"; 24]);
    assert!(tags(&out, "Date").iter().all(|date| date.len() == 10 && date.starts_with("20")));
    assert_eq!(summary(&out)["engines"][0]["name"], "Sumito, a=b");
    run(&["match", "--config", &file], "").failed_with("is not empty");
    run(&["match", "--config", &file, "--resume"], "").succeeded();
    assert_eq!(summary(&out)["games"], 24);
}

#[test]
fn a_mistake_in_an_event_file_is_named() {
    let scratch = Scratch::new();
    for (text, cause) in [
        ("games = ", "line 1"),
        ("rounds = 3", "unknown key \"rounds\": expected one of "),
        ("tc = \"fast\"", "tc: invalid value \"fast\": expected seconds"),
        ("no-moves = 'win'", "no-moves: invalid value \"win\": expected loss or draw"),
        ("games = 0", "games: invalid value \"0\": 0 is not in 1..="),
        ("nodes = 1\ndepth = 1", "nodes cannot be used with depth"),
        ("gauntlet = \"yes\"", "gauntlet: expected true or false"),
        ("[[engine]]\ncmd = 'a'\n[[engine]]\nproto = 'xboard'", "engine 2: proto: expected uci or ugi or"),
        ("[[engine]]\ncmd = 'a'\ngames = 2", "keys go above the first table"),
        ("[[engine]]\ncmd = ['python3', 'bot.py']", "only arg takes a list"),
        ("[[engine]]\nname = 'a'", "engine 1: expected cmd=PATH"),
    ] {
        play(&scratch.path("out"), &[&["--config", &scratch.write("event.toml", text)]]).failed_with(cause);
    }
}

#[test]
fn resuming_keeps_what_is_not_given_and_refuses_what_differs() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    resume(&out, &[]).failed_with("there is no match to resume");
    play(&out, &[&SELF, &BRIEF, &["--games", "2", "--sprt", "0,10", "--seed", "3"]]).succeeded();
    for (flags, setting) in [
        (["--sprt", "0,20"], "SPRT bounds"),
        (["--sprt", "0,10,beta=0.1"], "SPRT bounds or error rates"),
        (["--seed", "4"], "openings or seed"),
        (["--imbalance", "70,130"], "openings or seed"),
        (["--standoff", "50"], "adjudication"),
        (["--shard", "1/2"], "shard"),
    ] {
        resume(&out, &flags).failed_with(&format!("differs in its {setting}"));
    }
    resume(&out, &["--sprt", "0,10"]).succeeded();
    assert_eq!(summary(&out)["games"], 2);
    resume(&out, &["--games", "4"]).succeeded();
    assert_eq!((&summary(&out)["games"], &summary(&out)["sprt"]["elo1"]), (&4.into(), &10.0.into()));
}

#[test]
fn the_last_shard_of_a_vast_match_makes_only_its_own_opening() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    play(&out, &[&SELF, &BRIEF, &["--games", "2000000", "--shard", "1000000/1000000"]]).succeeded();
    assert_eq!(tags(&out, "Round"), ["1999999", "2000000"]);
}

#[test]
fn a_shuffled_book_has_each_position_once() {
    let scratch = Scratch::new();
    let lines: Vec<_> = (1..=6).map(|number| format!("S4/6/7/8/9/8/7/6/4s 0 0 b 0 {number}")).collect();
    let (out, book) = (scratch.path("out"), scratch.write("book", lines.join("\n")));
    play(&out, &[&SELF, &BRIEF, &["--games", "12", "--book", &book, "--shuffle"]]).succeeded();
    let mut starts = tags(&out, "FEN");
    starts.dedup();
    assert_ne!(starts, lines);
    starts.sort();
    assert_eq!(starts, lines);
}

#[test]
fn all_is_every_layout_and_core_those_of_the_first_release() {
    let scratch = Scratch::new();
    for (word, count) in [("all", sumito::Layout::ALL.len()), ("core", 18)] {
        let out = scratch.path(word);
        play(&out, &[&SELF, &BRIEF, &["--games", "1", "--layout", word]]).succeeded();
        let plan: serde_json::Value = serde_json::from_str(&read(format!("{out}/match.json"))).unwrap();
        assert_eq!(plan["openings"]["random"]["starts"].as_array().unwrap().len(), count);
    }
}

/// Adds a byte to a file, which leaves a program as good as it was. Returns the old content.
fn change(file: &str) -> Vec<u8> {
    let original = std::fs::read(file).unwrap();
    std::fs::write(file, [&original, b"#".as_slice()].concat()).unwrap();
    original
}

#[test]
fn resuming_is_refused_once_a_program_a_script_or_a_network_is_overwritten() {
    let scratch = Scratch::new();
    let (program, log) = (copy_mock_program(&scratch, "program"), scratch.write("log", ""));
    let (script, network) = (
        scratch.write("script", "The engine's arguments name this file."),
        scratch.write("network", std::fs::read(format!("{ROOT}/tests/data/network-v2-narrow.nnue")).unwrap()),
    );
    let engines = [
        format!("{program},name=a,arg=wrapper,arg={PROGRAM},arg=none,arg={log}"),
        format!("{},name=b,arg={log},arg={script},option.EvalFile={network}", with_habit("none")),
    ];
    let start = |out| play(out, &[&["--engine", &engines[0], "--engine", &engines[1], "--games", "1"], &BRIEF]);
    let (out, later) = (scratch.path("out"), scratch.path("later"));
    start(&out).succeeded();
    for file in [&program, &script, &network] {
        let original = change(file);
        let refused = resume(&out, &["--games", "2"]);
        assert!(refused.stderr.contains("--accept-changes"), "{}", refused.stderr);
        refused.failed_with(&format!("{file}\" has changed since the match began"));
        std::fs::write(file, original).unwrap();
    }
    // The log that the engines write to has changed too, and does not count.
    resume(&out, &["--games", "2"]).succeeded();

    change(&program);
    start(&later).succeeded();
    report(&[&out, &later]).failed_with("\"a\" had another program or network");
    resume(&out, &["--games", "3", "--accept-changes"]).succeeded();
    resume(&out, &["--games", "4"]).succeeded();
    assert_eq!(summary(&out)["games"], 4);
}

#[test]
fn shards_that_different_builds_played_are_merged() {
    let scratch = Scratch::new();
    let bot = copy_mock_program(&scratch, "bot");
    let [first, second] = ["1/2", "2/2"].map(|shard| {
        let (out, engine) = (scratch.path(&shard[..1]), format!("{bot},arg=wrapper,arg={PROGRAM},arg=none"));
        change(&bot);
        play(&out, &[&["--engine", &engine, "--engine", "self", "--games", "4", "--shard", shard], &BRIEF]).succeeded();
        out
    });
    assert_eq!(json_report(&[&first, &second, "--out", &scratch.path("whole")])["games"], 4);
}

#[test]
fn a_match_stops_if_a_program_is_replaced_between_its_games() {
    let scratch = Scratch::new();
    let bot = format!("{},arg=self-replacing,proto=fenline", copy_mock_program(&scratch, "bot"));
    let flags = ["--engine", &bot, "--engine", "self", "--depth", "1", "--games", "4"];
    play(&scratch.path("out"), &[&flags]).failed_with("has changed since the match began");
}

#[test]
fn late_entrants_play_the_openings_that_the_others_played() {
    let scratch = Scratch::new();
    let (out, whole) = (scratch.path("out"), scratch.path("whole"));
    let (third, fourth) = ("self,name=c,nodes=30", "self,name=d,nodes=60");
    let all = [SELF.as_slice(), &["--engine", third, "--engine", fourth]].concat();
    play(&whole, &[&all, &BRIEF, &["--games", "4"]]).succeeded();

    play(&out, &[&SELF, &BRIEF, &["--games", "3"]]).succeeded();
    let before = read(format!("{out}/games.apgn"));
    resume(&out, &["--engine", third, "--engine", fourth]).failed_with("A late entrant is added with --join");
    for flags in [["--join", third].as_slice(), &["--join", third], &SELF] {
        resume(&out, flags).succeeded();
        assert_eq!(summary(&out)["games"], 9);
    }
    resume(&out, &[all.as_slice(), &["--games", "4"]].concat()).succeeded();
    assert!(read(format!("{out}/games.apgn")).starts_with(&before));
    let unnumbered = |out| {
        let without_round = |game: &String| {
            game.split('[').filter(|tag| !tag.starts_with("Round ")).collect::<String>()
                + game.rsplit(']').next().unwrap()
        };
        let mut games: Vec<_> = games(out).iter().map(without_round).collect();
        games.sort();
        games
    };
    assert_eq!((unnumbered(&out).len(), unnumbered(&out)), (24, unnumbered(&whole)));
    assert_eq!(json_report(&[&out])["pairings"], summary(&whole)["pairings"]);
}
