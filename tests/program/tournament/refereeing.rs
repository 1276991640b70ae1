#[cfg(unix)]
use std::process::Command;

use serde_json::json;

use super::support::*;

/// Each mock engine holds a lock for as long as it lives.
fn assert_all_gone(ids: &str) {
    let lock = std::fs::File::open(format!("{ids}.lock")).unwrap();
    wait_for("the engines to end", || lock.try_lock().is_ok());
}

fn assert_forfeits(fault: &str, limit: &[&str], cause: &str) {
    let scratch = Scratch::new();
    let (out, ids) = (scratch.path("out"), scratch.path("ids"));
    let faulty = format!("{},arg={fault},arg={ids}", mock("faulty"));
    let good = "cmd=self,tc=600,option.Level=1";
    play(&out, &[&["--engine", &faulty, "--engine", good, "--games", "2", "--concurrency", "2"], limit]).succeeded();
    let (engines, terminations) = (&summary(&out)["engines"], tags(&out, "Termination"));
    assert_eq!(
        [&engines[0]["forfeits"], &engines[0]["losses"], &engines[1]["forfeits"], &engines[1]["wins"]],
        [2, 2, 0, 2]
    );
    assert!(terminations.iter().all(|tag| tag.starts_with("forfeit: ") && tag.contains(cause)), "{terminations:?}");
    assert_all_gone(&ids);
}

#[test]
fn each_fault_forfeits_with_its_cause() {
    let (patient, hasty) = (["--movetime", "60000"], ["--tc", "0.1", "--margin", "100"]);
    let faults: [(&str, &[&str], &str); 8] = [
        ("crash", &patient, if cfg!(unix) { "crashed (exit status: 3" } else { "crashed (exit code: 3" }),
        ("exit", &patient, ": 4) in the handshake"),
        ("flood", &patient, "flooded its output"),
        ("endless", &patient, "flooded its output"),
        ("illegal", &patient, "played an illegal move, a1i9: "),
        ("noisy", &patient, "played an illegal move, (none): "),
        ("hang", &hasty, "timed out with no move in 200 ms"),
        ("hang", &["--depth", "1", "--timeout", "1"], "timed out"),
    ];
    std::thread::scope(|scope| {
        for (fault, limit, cause) in faults {
            scope.spawn(move || assert_forfeits(fault, limit, cause));
        }
    });
}

#[test]
fn an_engine_that_ignores_quit_is_killed() {
    let scratch = Scratch::new();
    let (out, ids) = (scratch.path("out"), scratch.path("ids"));
    let stubborn = format!("{},arg={ids}", with_habit("stubborn"));
    play(&out, &[&["--engine", &stubborn, "--engine", "cmd=self", "--games", "2"], &QUICK]).succeeded();
    assert_eq!(summary(&out)["games"], 2);
    assert_all_gone(&ids);
}

#[test]
fn a_match_that_is_interrupted_or_killed_resumes_with_nothing_lost_or_repeated() {
    let scratch = Scratch::new();
    let flags: [&[&str]; 3] = [&SELF, &QUICK, &["--games", "40", "--concurrency", "2"]];
    play(&scratch.path("whole"), &flags).succeeded();
    for signal in cfg!(unix).then_some("-INT").into_iter().chain(["-KILL"]) {
        let out = scratch.path(signal);
        let mut running = Live::start(&arguments(&out, &flags));
        wait_for_games(&out, 3);
        match signal {
            #[cfg(unix)]
            "-INT" => assert!(
                Command::new("kill").args([signal, &running.child.id().to_string()]).status().unwrap().success()
            ),
            _ => running.child.kill().unwrap(),
        }
        assert!(!running.wait().1.success());

        let finished = read(format!("{out}/games.apgn"));
        scratch.write(
            &format!("{signal}/games.apgn"),
            format!("{finished}[Event \"Sumito match\"]\n[Round \"40\"]\n[Result \"1-0"),
        );
        play(&out, &flags).failed_with("is not empty");
        play(&out, &[&SELF, &["--resume", "--nodes", "301"]]).failed_with("differs in its time control");
        play(&out, &[flags.concat().as_slice(), &["--resume"]]).succeeded();
        assert!(read(format!("{out}/games.apgn")).starts_with(&finished));
        assert_eq!(games(&out), games(&scratch.path("whole")));
    }
}

/// A match in which the engine to move waits for a child that never ends.
fn hanging_match(out: &str, ids: &str) -> Live {
    let each = format!("{},arg=hang,arg={ids}", mock("faulty"));
    let engines = ["--each", &each, "--engine", "name=a", "--engine", "name=b", "--games", "1"];
    let running = Live::start(&arguments(out, &[&engines, &BRIEF]));
    // Each engine is started once as a check and once to play, and the one to move then starts a child.
    wait_for("the first move", || std::fs::read_to_string(ids).is_ok_and(|ids| ids.lines().count() == 5));
    running
}

#[cfg(unix)]
#[test]
fn a_game_that_a_stop_cuts_off_is_no_forfeit_even_if_the_engine_is_stopped_first() {
    let scratch = Scratch::new();
    let (out, ids) = (scratch.path("out"), scratch.path("ids"));
    let mut running = hanging_match(&out, &ids);
    let signals = ["-c", "kill $@; sleep 0.05; kill $0", &running.child.id().to_string()];
    assert!(Command::new("sh").args(signals).args(read(&ids).lines().skip(2)).status().unwrap().success());
    assert!(!running.wait().1.success());
    assert_eq!((&summary(&out)["games"], tags(&out, "Round").len()), (&json!(0), 0));
}

#[test]
fn a_bot_behind_a_wrapper_script_dies_with_a_referee_that_is_killed() {
    let scratch = Scratch::new();
    let (out, ids) = (scratch.path("out"), scratch.path("ids"));
    drop(hanging_match(&out, &ids));
    assert_all_gone(&ids);
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_gives_a_clear_error_and_whole_games() {
    let scratch = Scratch::new();
    let (out, flags): (_, [&[&str]; 3]) = (scratch.path("out"), [&SELF, &QUICK, &["--games", "20"]]);
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" \"$@\"", PROGRAM]).args(arguments(&out, &flags));
    finish(&mut limited, "").failed_with("games.apgn: cannot write: ");
    let kept = run(&["convert", &format!("{out}/games.apgn"), "--to", "fen"], "").succeeded().lines().count();
    assert!(kept > 0 && summary(&out)["games"] == kept);
}

#[test]
fn a_summary_that_cannot_be_written_for_a_while_does_not_end_the_match() {
    let scratch = Scratch::new();
    let (out, slow) = (scratch.path("out"), with_habit("slow,arg=0.02"));
    let flags = ["--engine", &slow, "--engine", "self", "--games", "1000"];
    let mut running = Live::start(&arguments(&out, &[&flags, &BRIEF]));
    wait_for_games(&out, 1);
    // A folder in the file's place cannot be replaced, on any system.
    let (path, started) = (format!("{out}/summary.json"), std::time::Instant::now());
    wait_for("the folder", || std::fs::create_dir(&path).inspect_err(|_| drop(std::fs::remove_file(&path))).is_ok());
    wait_for("a summary to be due", || started.elapsed().as_secs() >= 2);
    wait_for_games(&out, tags(&out, "Round").len() + 2);
    std::fs::remove_dir(&path).unwrap();
    wait_for("the next summary", || std::path::Path::new(&path).is_file());
    assert!(running.child.try_wait().unwrap().is_none());
}

#[test]
fn mistakes_in_the_flags_show_before_anything_is_written() {
    let missing = std::path::absolute("/no/such/folder").unwrap().display().to_string();
    let in_missing_folder = format!("cmd=self,dir={missing}");
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "# two\nstandard\n\nnowhere\n"));
    for (flags, cause) in [
        (vec!["--engine", "cmd=/no/such/engine"], "cannot start \"/no/such/engine\""),
        (vec!["--engine", "cmd=python3 bot.py"], ". Give each argument its own key: cmd=python3,arg=bot.py\n"),
        (vec!["--engine", &in_missing_folder], &format!("there is no folder {missing}")),
        (vec!["--engine", "cmd=self,proto=codingame,option.Hash=1"], "speaks codingame, which has no options"),
        (vec!["--engine", "cmd=self,proto=steinbeisser"], "give --max-plies 350 --at-max-plies lead"),
        (vec!["--engine", "cmd=self,proto=steinbeisser", "--max-plies", "9", "--layout", WIN_IN_ONE], "14 less"),
        (vec!["--engine", "cmd=self", "--ponder", "--nodes", "5"], "ponders only with --tc or --movetime"),
        (vec!["--engine", "cmd=self", "--shuffle"], "--shuffle needs a --book"),
        (vec!["--engine", "cmd=self", "--layout", STUCK, "--imbalance", "70,130"], "no opening was found"),
        (vec!["--engine", "cmd=self,option.Hsah=4"], "unknown option \"Hsah\""),
        (vec!["--engine", "cmd=self,option.Hash=4\nquit"], "line break"),
        (vec!["--engine", "cmd=self,colour=red"], "unknown key \"colour\""),
        (vec!["--engine", "cmd=self,proto=fenline", "--nodes", "5"], "no limit by nodes"),
        (vec!["--engine", "cmd=self", "--book", &book], "book: line 4: unknown layout"),
        (vec!["--engine", "cmd=self", "--book", &scratch.write("line", "1. a1b2")], "name the start in the book"),
        (vec![], "at least two engines"),
    ] {
        play(&out, &[&["--engine", "cmd=self"], &flags]).failed_with(cause);
        assert!(!std::fs::exists(&out).unwrap());
    }
}

#[test]
fn merged_shards_are_the_whole_match() {
    let scratch = Scratch::new();
    let [whole, first, second] = ["1/1", "1/2", "2/2"].map(|shard| {
        let out = scratch.path(&shard.replace('/', "-"));
        play(&out, &[&SELF, &QUICK, &["--games", "11", "--seed", "5", "--at-max-plies", "lead", "--shard", shard]])
            .succeeded();
        out
    });
    let merged = scratch.path("merged");
    let report = run(&["report", &second, &first, &first, "--json", "--out", &merged], "").succeeded();
    assert_eq!((games(&merged).len(), games(&merged)), (11, games(&whole)));
    let untimed = |text: &str| text.lines().filter(|line| !line.contains("mean_move_ms")).collect::<String>();
    assert_eq!(untimed(&report), untimed(&read(format!("{whole}/summary.json"))));
}

#[test]
fn every_protocol_plays_in_a_round_robin_and_names_stay_text() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "german daisy\n"));
    let (fenline, odd_name) = (format!("{},proto=fenline", mock("fenline")), "a \"b\", c\n[Result \"1-0\"]");
    let ugi = format!("cmd=self,proto=ugi,notation=playstrategy,tc=60+0d0.001,option.Level=3,name={odd_name}");
    let flags = [
        "--engine",
        "cmd=self",
        "--engine",
        &ugi,
        "--engine",
        &fenline,
        "--depth",
        "1",
        "--max-plies",
        "8",
        "--book",
        &book,
    ];
    play(&out, &[&flags, &["--games", "2"]]).succeeded();
    assert_eq!((tags(&out, "Termination"), tags(&out, "Result").len()), (vec!["maxplies".to_owned(); 6], 6));
    assert_eq!(
        (&summary(&out)["engines"][1]["name"], &summary(&out)["engines"][2]["draws"]),
        (&json!(odd_name), &json!(4))
    );
    assert!(read(format!("{out}/games.apgn")).contains("{+0.12/1 "));
    assert_eq!(run(&["report", &out], "").succeeded().lines().count(), 14);

    play(&scratch.path("gauntlet"), &[&flags, &["--games", "2", "--gauntlet"]]).succeeded();
    assert_eq!(summary(&scratch.path("gauntlet"))["games"], 4);
}

#[test]
fn an_sprt_stops_the_match_and_adjudication_its_games() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    let engines = ["--engine", "cmd=self", "--engine", "cmd=self,option.Level=1"];
    play(&out, &[&engines, &["--nodes", "500", "--sprt", "0,100,alpha=0.1,model=normalized", "--resign", "150,2"]])
        .succeeded();
    assert!(summary(&out)["sprt"]["state"] == "H1" && summary(&out)["games"].as_u64() < Some(60));
    assert!(report(&[&out]).succeeded().contains("[-2.89, 2.25], H1 accepted"));
    assert!(tags(&out, "Termination").contains(&"adjudication".to_owned()));
}
