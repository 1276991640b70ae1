//! What real clients do, and what has gone wrong in other engines when they did.

use std::{
    io::Write,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::*;

#[test]
fn a_stop_that_outruns_its_search_still_stops_it() {
    let mut engine = Live::engine();
    for _ in 0..50 {
        assert_plays_legally(&engine.ask("go infinite\nstop", "bestmove"), "standard");
    }
}

#[test]
fn a_stale_stop_never_cuts_the_next_search() {
    let lines = replies("stop\nponderhit\ngo infinite\nstop\nstop\ngo depth 7");
    assert_eq!(field(assert_plays_legally(&lines, "standard"), "depth"), "7");
}

#[test]
fn a_race_of_stop_and_ponderhit_gives_one_bestmove_for_each_go() {
    let mut engine = Live::engine();
    for nth in 0..200 {
        engine.send("go ponder btime 50 wtime 50");
        thread::sleep(Duration::from_micros(nth * 10));
        engine.send(["stop\nponderhit", "ponderhit\nstop", "ponderhit", "stop"][nth as usize % 4]);
    }
    assert_eq!(starting_with(&engine.finish().0, "bestmove").len(), 200);
}

#[test]
fn piped_searches_each_finish_in_order() {
    let lines = replies(
        "position layout belgian\ngo depth 6\nposition startpos moves a1b2\ngo depth 5\nposition layout alien\ngo depth 4",
    );
    let searches: Vec<_> = lines.split_inclusive(|line| line.starts_with("bestmove")).collect();
    let positions = ["belgian", "sssss/ssssss/2sss2/8/9/3S4/2SSS2/SSSSSS/1SSSS 0 0 w", "alien"];
    let depths =
        searches.iter().zip(positions).map(|(lines, position)| field(assert_plays_legally(lines, position), "depth"));
    assert_eq!(depths.collect::<Vec<_>>(), ["6", "5", "4"]);
}

#[test]
fn at_the_end_of_input_bounded_searches_finish_and_others_stop() {
    let lines = replies("go infinite\ngo ponder depth 30\ngo\nfen\ngo depth 8");
    assert_eq!((starting_with(&lines, "bestmove").len(), starting_with(&lines, "fen").len()), (4, 1));
    assert_eq!(field(assert_plays_legally(&lines, "standard"), "depth"), "8");
}

#[test]
fn quit_ends_a_search_with_its_bestmove() {
    let mut engine = Live::engine();
    engine.ask("go depth 99", "info depth 3");
    engine.send("perft 12\nquery p1turn\nquit\nfen");
    let (lines, status) = engine.wait();
    assert!(status.success());
    assert_eq!((starting_with(&lines, "bestmove").len(), starting_with(&lines, "perft 12 nodes 0").len()), (1, 1));
    assert_eq!(lines.last().unwrap(), "response true");
}

#[test]
fn a_forced_win_is_held_until_asked_for() {
    for (go, release) in [("go infinite", "stop"), ("go ponder depth 5", "ponderhit")] {
        let mut engine = Live::engine();
        engine.ask(&format!("position fen {WIN_IN_ONE}\n{go}"), "info depth 1");
        #[cfg(target_os = "linux")]
        wait_for("the search to sleep", || read(format!("/proc/{}/stat", engine.child.id())).contains(") S "));
        thread::sleep(Duration::from_millis(100));
        assert!(starting_with(&engine.ask("isready", "readyok"), "bestmove").is_empty());
        assert_eq!(engine.ask(release, "bestmove").last().unwrap(), "bestmove e7e8");
    }
}

#[test]
fn limits_that_leave_no_time_still_give_a_scored_move() {
    let mut engine = Live::engine();
    for limits in
        ["btime 0 wtime 0", "btime -500 wtime -1", "depth 0", "nodes 1", "nodes 0", "movetime 0", "wtime 900000000"]
    {
        assert_plays_legally(&engine.ask(&format!("go {limits}"), "bestmove"), "standard");
    }
}

#[test]
fn with_no_move_there_is_a_score_and_none() {
    for fen in [STUCK, "5/6/7/8/1ss3SSs/8/7/6/5 6 0 w"] {
        let lines = replies(format!("position fen {fen}\ngo movetime 900000000\nlegalmoves"));
        assert!(lines[0].starts_with("info depth 0 ") && lines[0].contains(" score mate 0 "), "{lines:?}");
        assert_eq!(lines[1..], ["bestmove (none)", "legalmoves 0"]);
    }
}

#[test]
fn too_large_a_hash_or_thread_count_is_refused() {
    let lines = replies("setoption name Hash value 999999999\nsetoption name Threads value 257\ngo depth 3");
    assert!(lines[0].starts_with("info string error: Hash: ") && lines[1].starts_with("info string error: Threads: "));
    assert_plays_legally(&lines, "standard");
}

#[test]
#[cfg(target_os = "linux")]
fn what_the_machine_cannot_supply_is_refused() {
    let mut engine = Live::spawn(Command::new("sh").args(["-c", "ulimit -v 400000; exec \"$0\"", PROGRAM]));
    let lines = engine.ask("setoption name Hash value 2000\ngo depth 3", "bestmove");
    assert!(lines[0].starts_with("info string error: Hash: "));
    assert_plays_legally(&lines, "standard");
}

#[test]
fn unknown_options_are_reported_and_lower_case_ones_work() {
    let lines = replies(
        "setoption name debug value true\nsetoption name multipv value 2\nSETOPTION NAME move overhead VALUE 5\ngo depth 1",
    );
    assert!(lines[0].starts_with("info string error: unknown option \"debug\": expected one of Hash, "));
    assert_eq!(lines[1..3].iter().map(|line| field(line, "multipv")).collect::<Vec<_>>(), ["1", "2"]);
}

#[test]
fn bestmove_is_two_plain_words_unless_ponder_is_on() {
    let lines = replies("go depth 5\nsetoption name Ponder value true\ngo depth 5");
    let words: Vec<Vec<_>> = starting_with(&lines, "bestmove").iter().map(|line| line.split(' ').collect()).collect();
    assert_eq!((words[0].len(), words[1].len(), words[1][2]), (2, 4, "ponder"));
    assert!(words.concat().iter().all(|word| word.chars().all(|symbol| symbol.is_ascii_alphanumeric())));
}

#[test]
fn resending_the_game_keeps_what_was_learnt() {
    let position = format!("position startpos moves {}a1b2\n", "c3d3 g5f5 d3c3 f5g5 ".repeat(50));
    let nodes = |between: &str| -> Vec<String> {
        let lines = replies(format!("{position}go depth 9\n{between}go depth 9"));
        starting_with(&lines, "info depth 9").iter().map(|line| field(line, "nodes").to_owned()).collect()
    };
    let undisturbed = nodes("");
    assert_eq!(nodes(&position.repeat(2000)), undisturbed);
    assert_ne!(nodes(&format!("ucinewgame\n{position}")), undisturbed);
}

#[test]
fn untidy_lines_read_as_clean_ones() {
    let lines = replies(b"\xef\xbb\xbfisready\r\n\r\n \t\n\tPOSITION\tLayout  Belgian Daisy \tMOVES A1-B2\r\nquery\tP1TURN \r\n\xff\xfe\nisready");
    assert_eq!([&lines[0], &lines[1], &lines[3]], ["readyok", "response false", "readyok"]);
    assert!(lines[2].starts_with("info string error: unknown command"));
}

#[test]
fn a_closed_stdout_is_a_quiet_exit() {
    let mut child =
        Command::new(PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    // Another test's child may hold a copy of the pipe for a moment, so one write is not enough.
    wait_for("the engine to exit", || {
        let _ = child.stdin.as_ref().unwrap().write_all(b"go infinite\nisready\n");
        child.try_wait().unwrap().is_some()
    });
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn isready_overtakes_a_search_and_nothing_else() {
    let mut engine = Live::engine();
    let lines = engine.ask("uci\nperft 4\ngo infinite\nfen\nisready", "readyok");
    assert_eq!(
        [
            starting_with(&lines, "uciok").len(),
            starting_with(&lines, "perft 4").len(),
            starting_with(&lines, "fen").len()
        ],
        [1, 1, 0]
    );
    let lines = engine.ask("stop", "fen");
    assert!(lines[lines.len() - 2].starts_with("bestmove"));
}

#[test]
fn a_stop_gets_through_behind_any_number_of_commands() {
    let mut engine = Live::engine();
    engine.ask(&format!("go infinite\n{}stop", "position startpos\n".repeat(100_000)), "bestmove");
    assert_eq!(engine.ask("isready", "readyok"), ["readyok"]);
}

const QUERIES: [&str; 8] = ["legalmoves", "actions", "fen", "d", "eval", "query p1turn", "query reason", "enumerate"];

#[test]
fn a_query_with_its_own_position_is_answered_during_any_job_and_changes_nothing() {
    let options =
        "setoption name Notation value nacre\nsetoption name EvalFile value classic\nsetoption name MaxPlies value 1";
    let position = "position layout belgian moves a1b2";
    let expected = replies(format!("{options}\n{position}\n{}", QUERIES.join("\n")));
    let queries = QUERIES.map(|query| format!("{query} {position}")).join("\n");
    assert_eq!(replies(format!("{options}\n{queries}")), expected);
    for job in ["go infinite", "go ponder depth 1", "enumerate depth 99", "perft 20"] {
        let mut engine = Live::engine();
        // Past the length limit the search ignores it, so `enumerate` does not end by itself.
        engine.send("position startpos moves a1b2 i5h5");
        let mut lines = engine.ask(&format!("{options}\n{job}\nquery p1turn\n{queries}"), "enumerateok");
        lines.retain(|line| !line.starts_with("info depth") && !is_heartbeat(line));
        assert_eq!(lines, expected, "{job}");
        for rejected in ["fen position startpos moves e5e6", "fen position nowhere", "fen x position startpos"] {
            let lines = engine.ask(rejected, "fen (none)");
            assert!(lines[lines.len() - 2].starts_with("info string error: "), "{lines:?}");
        }
        assert_eq!(engine.ask("stop", "response").last().unwrap(), "response true");
    }
}

#[test]
fn queries_among_searches_are_never_lost_reordered_or_split() {
    let positions = ["position startpos", "position layout belgian moves a1b2", "position layout alien"];
    let queries: Vec<_> =
        QUERIES.iter().flat_map(|query| positions.map(|position| format!("{query} {position}"))).collect();
    let answers: Vec<_> = queries.iter().map(replies).collect();
    let (mut rng, mut engine) = (ChaCha8Rng::seed_from_u64(1), Live::engine());
    let (mut expected, mut searches) = (Vec::new(), 0);
    for _ in 0..2000 {
        let commands = ["go infinite", "go ponder depth 4", "go nodes 2000", "stop", "stop", "ponderhit"];
        if let Some(command) = commands.get(rng.random_range(0..12)) {
            searches += usize::from(command.starts_with("go"));
            engine.send(command);
        } else {
            let nth = rng.random_range(0..queries.len());
            expected.push(&answers[nth]);
            engine.send(&queries[nth]);
        }
        thread::sleep(Duration::from_micros(rng.random_range(0..200)));
    }
    let lines = engine.finish().0;
    let is_of_search =
        |line: &String| line.starts_with("info depth") || line.starts_with("bestmove") || is_heartbeat(line);
    let mut rest = lines.as_slice();
    for answer in expected {
        let start = rest.iter().position(|line| !is_of_search(line));
        rest = rest[start.unwrap()..].strip_prefix(answer.as_slice()).expect("the whole answer");
    }
    assert_eq!(starting_with(&lines, "bestmove").len(), searches);
}

fn last_info(script: &str) -> String {
    assert_plays_legally(&replies(script), "standard").to_owned()
}

#[test]
fn a_clock_that_is_not_sent_sets_no_limit() {
    for clocks in ["wtime 60000", "binc 100", "p2time 0 p1inc 0 movestogo 3"] {
        assert_eq!(field(&last_info(&format!("go depth 4 {clocks}")), "depth"), "4");
    }
    assert!(field(&last_info("go movetime 300 binc 100"), "time").parse::<u32>().unwrap() >= 300);
    assert_eq!(field(&last_info("go depth 20 btime 0"), "depth"), "1");

    let mut engine = Live::engine();
    let lines = engine.ask("go wtime 60000", "bestmove");
    assert!(field(assert_plays_legally(&lines, "standard"), "time").parse::<u32>().unwrap() >= 100);
}

#[test]
fn unknown_words_are_skipped_unless_that_leaves_no_limit() {
    let notice = |keyword| format!("info string {keyword}: skipped \"byoyomi 1000\", which is not known");
    for go in ["go depth 2 byoyomi 1000", "go byoyomi 1000 depth 2", "go searchmoves a1b2 byoyomi 1000 depth 2"] {
        let lines = replies(go);
        assert_eq!((&lines[0], field(assert_plays_legally(&lines, "standard"), "depth")), (&notice("go"), "2"));
    }
    let lines = replies("enumerate depth 1 byoyomi 1000");
    assert_eq!((&lines[0], lines.len()), (&notice("enumerate"), 46));
    assert_eq!(replies("isready byoyomi 1000"), [notice("isready"), "readyok".to_owned()]);
    assert_plays_legally(&Live::engine().ask("go infinite\nstop now", "bestmove"), "standard");

    let lines = replies("go byoyomi 1000");
    assert!(lines[0].starts_with("info string error: go: ") && lines[0].ends_with("not \"byoyomi\""));
    assert_eq!(lines[1..], ["bestmove (none)"]);
}

#[test]
fn unknown_words_are_skipped_before_a_command_of_uci() {
    let notice = "info string isready: skipped \"joho 2\", which is not known";
    assert_eq!(replies("joho 2 isready"), [notice, "readyok"]);
    let mut engine = Live::engine();
    engine.ask("go infinite\njoho isready", "readyok");
    assert_plays_legally(&engine.ask("joho stop", "bestmove"), "standard");

    let lines = replies("joho quit\npostion startpos moves a1b2\nhelp isready\nquery p1turn");
    assert_eq!(starting_with(&lines, "info string error: unknown command").len(), 2);
    assert!(starting_with(&lines, "readyok").is_empty() && lines.last().unwrap() == "response true");
}

#[test]
fn under_ugi_bestmove_has_a_ponder_move_only_once_the_client_has_pondered() {
    let lines = replies("ugi\nsetoption name Ponder value true\ngo depth 5\ngo ponder depth 5\nponderhit\ngo depth 5");
    let has_ponder: Vec<_> = starting_with(&lines, "bestmove").iter().map(|line| line.contains(" ponder ")).collect();
    assert_eq!(has_ponder, [false, true, true]);
}

#[test]
fn debug_and_register_are_accepted_in_silence() {
    assert_eq!(replies("debug on\ndebug off\nregister later\nregister name A code 1\nisready"), ["readyok"]);
}

#[test]
fn an_endless_search_shows_its_lines_at_every_level() {
    for (level, depth) in [(1, 0), (3, 1), (9, 8)] {
        let mut engine = Live::engine();
        let lines =
            engine.ask(&format!("setoption name Level value {level}\ngo infinite"), &format!("info depth {depth}"));
        assert!(lines.len() >= depth && lines.iter().all(|line| field(line, "multipv") == "1"), "{lines:?}");
        assert_plays_legally(&engine.ask("stop", "bestmove"), "standard");
    }
}

#[test]
fn a_stop_reaches_a_job_with_a_limit_behind_a_long_queue() {
    for (job, closing) in [("go depth 99", "bestmove"), ("enumerate depth 99", "enumerateok"), ("perft 20", "perft")] {
        let mut engine = Live::engine();
        engine.send(format!("{job}\n{}stop", "fen\n".repeat(30_000)));
        engine.until(closing);
        assert_eq!(engine.finish().0.len(), 30_000);
    }
}

#[test]
#[cfg(unix)]
fn a_silent_job_ends_when_both_pipes_close() {
    use std::{io::Write, process::Stdio};
    for job in ["enumerate depth 60", "perft 12"] {
        let mut child = Command::new(PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{job}").unwrap();
        child.stdout = None;
        wait_for("the engine to exit", || child.try_wait().unwrap().is_some());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_engine_that_got_only_a_small_table_says_so() {
    // The limit at which the usual table just fails depends on the build, so this comes down from one that is ample.
    let handshakes = (40_000..=400_000).rev().step_by(30_000).map(|kibibytes| {
        finish(Command::new("sh").args(["-c", &format!("ulimit -v {kibibytes}; exec \"$0\""), PROGRAM]), "uci\n")
    });
    let mut without_usual_table = handshakes.filter(|handshake| handshake.stderr.contains("Hash is 1 MiB"));
    assert!(without_usual_table.next().unwrap().succeeded().contains("option name Hash type spin default 1 "));
}

#[test]
fn the_tables_of_all_jobs_must_fit_together() {
    // A gibibyte fits on its own, but no machine that runs this has 256 to spare.
    let refusal = run(&["analyze", "-", "-j", "256", "--option", "Hash=1024", "--depth", "1"], "standard");
    assert!(refusal.stderr.contains("each of 256 jobs"), "{}", refusal.stderr);
    assert_eq!(refusal.failed_with("a hash table of 1024 MiB does not fit in the"), "");
}
