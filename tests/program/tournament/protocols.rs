use std::collections::HashSet;

use super::support::*;

#[test]
fn a_codingame_bot_is_started_for_each_game_in_its_folder() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("ada")).unwrap();
    copy_mock_program(&scratch, "ada/bot");
    let (out, stderr) = (scratch.path("out"), scratch.path("out/bot.log"));
    let bot = format!("cmd=./bot,arg=codingame,proto=codingame,dir={},stderr={stderr}", scratch.path("ada"));
    let finished = play(&out, &[&["--engine", &bot, "--engine", "cmd=self", "--games", "4"], &BRIEF, &PATIENT]);
    assert!(finished.stderr.contains("--max-plies 350 --at-max-plies lead --repetition none"), "{}", finished.stderr);
    finished.succeeded();
    assert_eq!(tags(&out, "Termination"), ["maxplies"; 4]);
    assert_eq!(tags(&out, "TimeControl")[0], "75 ms a move against 1 nodes a move");
    assert_eq!(read(stderr), [2, 1, 2, 1].map(|id| format!("started as {id} in ada\n")).concat());
}

#[test]
fn steinbeisser_is_told_the_plies_played_up_to_its_limit() {
    let scratch = Scratch::new();
    let late = scratch.write("book", "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 0 0 b 0 174");
    for (protocol, ending) in [("steinbeisser", "maxplies"), ("fenline", "cannot be to move after 174 plies")] {
        let (out, engine) = (scratch.path(protocol), format!("{},proto={protocol}", mock("steinbeisser")));
        let flags = ["--depth", "1", "--games", "2", "--max-plies", "350", "--at-max-plies", "lead", "--book", &late];
        play(&out, &[&["--engine", &engine, "--engine", "cmd=self"], &flags]).succeeded();
        assert!(tags(&out, "Termination")[1].contains(ending), "{:?}", tags(&out, "Termination"));
    }
}

#[test]
fn the_seed_differs_from_game_to_game_and_not_from_run_to_run() {
    let scratch = Scratch::new();
    let book = scratch.write("book", "belgian");
    let [whole, first, second, other] =
        [("1/1", "5"), ("1/2", "5"), ("2/2", "5"), ("1/1", "6")].map(|(shard, seed)| {
            let out = scratch.path(&format!("{}-{seed}", shard.replace('/', "-")));
            let engines = ["--engine", "self,name=a,option.Level=1", "--engine", "self,name=b,option.Seed=77"];
            let flags =
                ["--games", "6", "--book", &book, "--seed", seed, "--shard", shard, "--log", &format!("{out}.log")];
            play(&out, &[&engines, &flags, &BRIEF]).succeeded();
            out
        });
    let mut of_shards = [games(&first), games(&second)].concat();
    of_shards.sort();
    assert_eq!(of_shards, games(&whole));
    assert_ne!(games(&other), games(&whole));
    let seeds = |name| {
        let sent = traffic(&format!("{whole}.log"), name, '>');
        starting_with(&sent, "setoption name Seed ").iter().map(|line| field(line, "value").to_owned()).collect()
    };
    let [given, its_own]: [HashSet<_>; 2] = ["a", "b"].map(seeds);
    assert_eq!((given.len(), its_own), (6, HashSet::from(["77".to_owned()])));
}

#[test]
fn repetition_ends_a_game_unless_it_is_turned_off() {
    let scratch = Scratch::new();
    let book = scratch.write("book", "standard");
    let engines =
        ["c3d3 - d3c3 - ", "g5f5 - f5g5 - "].map(|moves| format!("{},arg={}", mock("scripted"), moves.repeat(4)));
    for (name, flags, ending) in [
        ("default", vec![], ["repetition", "8"]),
        ("none", vec!["--repetition", "none"], ["maxplies", "12"]),
        ("standoff", vec!["--repetition", "none", "--standoff", "10"], ["standoff", "10"]),
    ] {
        let (out, shared) = (scratch.path(name), ["--book", &book, "--games", "1", "--max-plies", "12"]);
        play(&out, &[&["--engine", &engines[0], "--engine", &engines[1]], &shared, &PATIENT, &flags]).succeeded();
        assert_eq!([tags(&out, "Termination"), tags(&out, "Plies")].concat(), ending);
    }
    play(&scratch.path("none"), &[&["--resume", "--repetition", "draw"]]).failed_with("differs in its rules");
}

#[test]
fn a_standoff_ends_as_the_length_limit_does_unless_it_is_told_otherwise() {
    let scratch = Scratch::new();
    let book = scratch.write("book", "S4/6/7/8/9/8/7/6/4s 1 0 b");
    for (flags, result) in [
        (vec![], "1/2-1/2"),
        (vec!["--at-max-plies", "lead"], "1-0"),
        (vec!["--at-standoff", "lead"], "1-0"),
        (vec!["--at-max-plies", "lead", "--at-standoff", "draw"], "1/2-1/2"),
    ] {
        let out = scratch.path(&format!("out{}", flags.concat()));
        play(&out, &[&SELF, &BRIEF, &["--standoff", "3", "--games", "1", "--book", &book], &flags]).succeeded();
        run(&["match", "--resume", &out, "--games", "2"], "").succeeded();
        assert_eq!(tags(&out, "Result"), [result; 2]);
    }
}

fn check(engine: &str) -> Finished {
    run(&["check", engine], "")
}

fn failures(engine: &str) -> String {
    check(engine).failed_with("would forfeit games")
}

#[test]
fn check_passes_an_engine_of_each_protocol() {
    let (bot, steinbeisser) = (mock("codingame"), mock("steinbeisser"));
    for engine in [
        "self,depth=1".to_owned(),
        "self,depth=1,proto=ugi,notation=nacre".to_owned(),
        format!("{bot},proto=codingame,movetime=60000"),
        format!("{steinbeisser},proto=steinbeisser,movetime=60000"),
    ] {
        let findings = check(&engine).stdout;
        // The one trial that is timed is allowed to fail on a busy machine.
        let failed: Vec<_> =
            findings.lines().filter(|line| line.starts_with("FAILED") && !line.contains("clock")).collect();
        assert!(failed.is_empty() && findings.contains("ok       plays whole games"), "{findings}");
    }
}

#[test]
fn check_names_what_is_wrong_and_what_was_sent() {
    let scratch = Scratch::new();
    let findings = failures(&format!("{},arg=illegal,arg={},movetime=60000", mock("faulty"), scratch.path("ids")));
    for line in ["FAILED   plays a first move", "It played an illegal move, a1i9: ", "> go movetime 60000", "1 failed"]
    {
        assert!(findings.contains(line), "{findings}");
    }
    for (habit, duty) in [("colourblind", "keeps to its own clock"), ("forgetful", "follows the moves")] {
        let findings = failures(&format!("{},depth=1", with_habit(habit)));
        assert!(
            findings.contains(&format!("FAILED   {duty}")) && findings.contains("ok       plays from any"),
            "{findings}"
        );
    }
    check("./no-such-engine").failed_with("cannot start");
}

#[test]
fn the_logs_keep_a_mebibyte_of_stderr_for_each_game() {
    let scratch = Scratch::new();
    let (out, log, stderr) = (scratch.path("out"), scratch.path("log"), scratch.path("stderr"));
    let noisy = format!("{},name=noisy,stderr={stderr}", with_habit("noisy"));
    play(&out, &[&["--engine", &noisy, "--engine", "self", "--games", "2", "--log", &log], &BRIEF]).succeeded();
    for text in [read(&log), read(&stderr)] {
        assert!((2_000_000..2_200_000).contains(&text.len()), "{}", text.len());
        assert_eq!(text.matches("[over 1 MiB in one game: the rest is left out]").count(), 2);
    }
    assert!(!read(&log).contains('\x1b') && traffic(&log, "noisy", '<').last().unwrap().starts_with("bestmove"));
}

#[test]
fn a_bound_is_neither_recorded_nor_adjudicated() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "standard"));
    let engines = ["c3d3 - d3c3 -", "g5f5 - f5g5 -"].map(|moves| format!("{},arg={moves}", mock("scripted")));
    let flags = ["--nodes", "1", "--games", "1", "--book", &book, "--draw", "12,2", "--draw-after", "0"];
    play(&out, &[&["--engine", &engines[0], "--engine", &engines[1]], &flags]).succeeded();
    assert_eq!(tags(&out, "Termination"), ["adjudication"]);
    assert_eq!(read(format!("{out}/games.apgn")).matches("{+0.12/3").count(), 4);
}

#[test]
fn a_mate_is_recorded_in_moves_under_both_dialects() {
    let scratch = Scratch::new();
    // Black needs two ejections and threatens three, so the win takes two moves, which are three plies.
    let (out, book) = (scratch.path("out"), scratch.write("book", "2SSs/6/7/8/6SSs/8/7/6/2SSs 4 0 b 0 1"));
    let flags = ["--engine", "self,name=uci", "--engine", "self,name=ugi,proto=ugi", "--depth", "6", "--games", "2"];
    play(&out, &[&flags, &["--book", &book]]).succeeded();
    let text = read(format!("{out}/games.apgn"));
    let scores: Vec<_> = text.split('{').skip(1).map(|comment| comment.split('/').next().unwrap()).collect();
    assert_eq!(scores, ["+M2", "-M1", "+M1"].repeat(2));
}
