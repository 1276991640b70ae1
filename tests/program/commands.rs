//! Each command's reply, on good input.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use crate::harness::*;

/// Whether the line fits a pattern in which `…` stands for any text.
fn fits(line: &str, pattern: &str) -> bool {
    match pattern.split_once('…') {
        None => line == pattern,
        Some((start, rest)) => {
            line.strip_prefix(start).is_some_and(|line| (0..=line.len()).any(|skipped| fits(&line[skipped..], rest)))
        }
    }
}

#[test]
fn the_manuals_sample_exchange_is_true() {
    let manual = include_str!("../../protocol.md");
    let sample = manual.split("```console").nth(1).unwrap().split("```").next().unwrap();
    let (mut engine, mut may_skip, mut checked) = (Live::engine(), false, 0);
    for expected in sample.trim().lines() {
        if let Some(command) = expected.strip_prefix("> ") {
            engine.send(command);
        } else if expected == "…" {
            may_skip = true;
        } else {
            let line = std::iter::repeat_with(|| engine.line()).find(|line| !may_skip || fits(line, expected)).unwrap();
            assert!(fits(&line, expected), "{line:?} is not {expected:?}");
            (may_skip, checked) = (false, checked + 1);
        }
    }
    assert!(checked > 20 && engine.wait().0.is_empty());
}

#[test]
fn every_listed_option_is_in_the_manual_and_takes_its_default() {
    let mut engine = Live::engine();
    let handshake = engine.ask("ugi", "ugiok");
    let options = starting_with(&handshake, "option name ");
    assert!(options.len() >= 16);
    for option in options {
        let (name, kind) = option["option name ".len()..].split_once(" type ").unwrap();
        assert!(
            cfg!(feature = "tune") || include_str!("../../protocol.md").contains(&format!("| `{name}` |")),
            "{name}"
        );
        let value = if kind == "button" { String::new() } else { format!(" value {}", field(kind, "default")) };
        assert_eq!(engine.ask(&format!("setoption name {name}{value}\nisready"), "readyok"), ["readyok"]);
    }
}

#[test]
fn moves_are_written_in_the_chosen_notation() {
    let position = "position layout belgian moves a1d4 i5f5 a2c4 i6g6";
    for (notation, push, broadsides) in [
        ("abapro", "c2c3", ["c3c5d4", "c3c5d3"]),
        ("nacre", "c2c5", ["c3d6", "c5d3"]),
        ("playstrategy", "c2c7", ["c3d6", "c5d3"]),
    ] {
        let lines = replies(format!("setoption name Notation value {notation}\nlegalmoves\n{position}\nenumerate"));
        assert!(broadsides.iter().all(|text| lines[0].split(' ').any(|listed| listed == *text)), "{}", lines[0]);
        let described = format!("move {push} marbles c2,c3,c4 direction E kind push pushed c5,c6 ejected - score cp ");
        assert_eq!(starting_with(&lines, &described).len(), 1);
    }
}

#[test]
fn enumerate_lists_every_move_best_first_however_it_ends() {
    let mut engine = Live::engine();
    for limit in ["", "depth 3", "nodes 500", "movetime 5", "depth 99\nstop"] {
        let lines = engine.ask(&format!("position layout belgian\nenumerate {limit}"), "enumerateok");
        let scores: Vec<i32> =
            starting_with(&lines, "move ").iter().map(|line| field(line, "cp").parse().unwrap()).collect();
        assert!(scores.len() == 52 && scores.iter().rev().is_sorted(), "{limit}: {scores:?}");
    }
}

#[test]
fn a_static_score_is_the_evaluation_after_the_move() {
    let mut engine = Live::engine();
    for line in starting_with(&engine.ask("enumerate", "enumerateok"), "move ") {
        let eval = engine.ask(&format!("position fen {}\neval", line.split_once(" fen ").unwrap().1), "eval");
        assert_eq!(field(&eval[0], "cp").parse::<i32>().unwrap(), -field(line, "cp").parse::<i32>().unwrap());
    }
}

#[test]
fn swapping_the_colours_keeps_cp_and_negates_white() {
    let lines = replies(
        "position fen 5/6/2sss2/8/2SSSS3/8/7/6/s4 2 1 b\neval\nposition fen 5/6/2SSS2/8/2ssss3/8/7/6/S4 1 2 w\neval",
    );
    let own: i32 = field(&lines[0], "cp").parse().unwrap();
    assert_ne!(own, 0);
    assert_eq!(lines, [format!("eval cp {own} white {}", -own), format!("eval cp {own} white {own}")]);
}

#[test]
fn mate_counts_moves_in_uci_and_in_ugi() {
    // White's marble on a1 cannot move, and its others are too far away to help.
    let position = "position fen 4s/6/7/8/9/8/7/SS4/sS1S1 5 0 b";
    for handshake in ["uci", "ugi"] {
        for limit in ["mate 2", "depth 6"] {
            let lines = replies(format!("{handshake}\n{position}\ngo {limit}"));
            assert_eq!(field(&lines[lines.len() - 2], "mate"), "2");
        }
        let lines = replies(format!("{handshake}\n{position}\nenumerate depth 4"));
        assert_eq!(field(starting_with(&lines, "move ")[0], "mate"), "2");
    }
    assert_plays_legally(&replies("go mate 1"), "standard");
}

#[test]
fn searchmoves_limits_the_choice() {
    let lines = replies(format!("position fen {WIN_IN_ONE}\ngo searchmoves E7F7 e7f7 depth 3"));
    assert_eq!(lines.last().unwrap(), "bestmove e7f7");
}

#[test]
fn play_goes_on_past_a_repetition_and_the_length_limit() {
    let shuffle = "c3d3 g5f5 d3c3 f5g5 ".repeat(2);
    let lines = replies(format!(
        "moves {shuffle}\nquery reason\nquery result\nmoves a1b2\nquery gameover\nundo\nsetoption name MaxPlies value 4\nundo 4\nquery reason\ngo depth 4"
    ));
    assert_eq!(lines[..4], ["response repetition", "response draw", "response false", "response maxplies"]);
    assert!(assert_plays_legally(&lines, "standard").split(" pv ").nth(1).unwrap().split(' ').count() >= 4);
}

#[test]
fn the_layout_option_says_what_startpos_means() {
    let lines = replies(
        "setoption name Layout value German Daisy\nposition startpos\nperft 1\nposition layout standard\nucinewgame\nperft 1",
    );
    assert_eq!([field(&lines[0], "nodes"), field(&lines[1], "nodes")], ["80", "80"]);
}

fn processor_has(path: &str) -> bool {
    match path {
        #[cfg(target_arch = "x86_64")]
        "avx2" => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"),
        "neon" => cfg!(target_arch = "aarch64"),
        // AVX-512 comes in many parts, so the engine's own word is taken for it.
        _ => path == "portable",
    }
}

#[test]
fn a_search_repeats_after_a_new_game_and_on_every_simd_path() {
    let script = "ucinewgame\nposition layout belgian\ngo nodes 30000\n".repeat(2);
    let paths: &[&str] =
        if cfg!(target_arch = "aarch64") { &["portable", "neon"] } else { &["portable", "avx2", "avx512"] };
    let searches = paths.iter().filter_map(|&path| {
        // The engine ignores a path that the processor lacks, and the first line of `bench` says which it uses.
        let mut probe = Live::spawn(Command::new(PROGRAM).env("SUMITO_SIMD", path).stderr(Stdio::null()));
        if field(&probe.ask("bench\nstop", "info string bench on")[0], "the") != path {
            assert!(!processor_has(path), "{path} was asked for and not used");
            // Unlike `println`, this shows even if the test passes.
            writeln!(std::io::stderr(), "NOT RUN: the {path} path, which this processor lacks").unwrap();
            return None;
        }
        let output = finish(Command::new(PROGRAM).env("SUMITO_SIMD", path), &script).succeeded();
        let timeless = |line: &str| {
            let words: Vec<_> = line.split(' ').collect();
            words
                .windows(2)
                .filter(|pair| !["nps", "time"].contains(&pair[0]))
                .map(|pair| pair[1])
                .collect::<Vec<_>>()
                .join(" ")
        };
        Some(output.lines().filter(|line| !is_heartbeat(line)).map(timeless).collect::<Vec<_>>())
    });
    let searches: Vec<_> = searches.collect();
    let (first, second) = searches[0].split_at(searches[0].len() / 2);
    assert!(first.len() > 5 && first == second);
    assert!(searches.iter().all(|search| *search == searches[0]));
}

#[test]
fn the_static_evaluation_follows_the_rules() {
    let eval = "eval position fen 5/2ss2/1ssss2/2sssss1/4ss3/3SSSS1/1SSSSS1/SSSSS1/5 1 0 b 0 170";
    let lines =
        replies(format!("setoption name MaxPlies value 350\n{eval}\nsetoption name AtMaxPlies value lead\n{eval}"));
    let [by_draw, by_lead] = [0, 1].map(|nth| field(&lines[nth], "cp").parse::<i32>().unwrap());
    assert!(by_draw < 50 && by_lead > 200, "{lines:?}");
}

#[test]
fn several_threads_search_together() {
    let lines = replies("setoption name Threads value 3\nposition layout belgian\ngo nodes 60000\ngo depth 8\nperft 3");
    let searches: Vec<_> = lines.split_inclusive(|line| line.starts_with("bestmove")).collect();
    assert!((60_000..61_000).contains(&field(assert_plays_legally(searches[0], "belgian"), "nodes").parse().unwrap()));
    assert_plays_legally(searches[1], "belgian");
    assert_eq!(field(&searches[2][0], "nodes"), "149322");
}

#[test]
fn wdl_adds_up_and_follows_the_score() {
    let lines = replies(
        "setoption name UCI_ShowWDL value true\nposition fen sssss/ssssss/7/8/9/2SSS3/2SSS2/SSSSSS/2SS1 3 0 b\ngo depth 3",
    );
    let chances: Vec<u32> = lines[0]
        .split(' ')
        .skip_while(|&word| word != "wdl")
        .skip(1)
        .take(3)
        .map(|word| word.parse().unwrap())
        .collect();
    assert!(chances.iter().sum::<u32>() == 1000 && chances[0] > 5 * chances[2], "{}", lines[0]);
}

#[test]
fn points_are_given_under_their_option() {
    let set = |on: bool| format!("setoption name ShowPoints value {on}");
    let lines = replies(format!(
        "{}\nposition fen {WIN_IN_ONE}\ngo depth 1\nucinewgame\ngo nodes 1\n{}\ngo nodes 1",
        set(true),
        set(false)
    ));
    let infos = starting_with(&lines, "info depth");
    assert_eq!(field(infos[0], "points"), "1");
    assert!((0.4..0.6).contains(&field(infos[1], "points").parse::<f32>().unwrap()), "{}", infos[1]);
    assert!(!infos[2].contains("points"));
}

#[test]
fn analysis_is_at_full_strength_and_can_count_mirror_images_once() {
    let first_moves = |options: &str| {
        let set: String =
            options.split(',').map(|it| format!("setoption name {}\n", it.replace('=', " value "))).collect();
        let lines =
            replies(format!("{set}setoption name UCI_AnalyseMode value true\nposition layout belgian\ngo depth 6"));
        starting_with(&lines, "info depth 6 ").iter().map(|line| field(line, "pv").to_owned()).collect::<Vec<_>>()
    };
    let boards = |moves: Vec<String>| {
        let start = sumito::Layout::BELGIAN_DAISY.position();
        let after = moves.iter().map(|text| start.play(start.parse_move(text).unwrap()).unwrap());
        let least = after.map(|after| sumito::Symmetry::all().map(|it| it.of_position(&after).key()).min());
        (moves.len(), least.collect::<std::collections::HashSet<_>>().len())
    };
    assert_eq!(boards(first_moves("MultiPV=6,Level=3")), (6, 3));
    assert_eq!(boards(first_moves("MultiPV=6,UCI_LimitStrength=true,MergeMirrors=true")), (6, 6));
}

#[test]
fn a_threat_is_the_foes_best_move_and_leaves_the_position_as_it_is() {
    let position = WIN_IN_ONE.replace(" b ", " w ");
    let lines = replies(format!("setoption name Level value 1\nposition fen {position}\ngo threat depth 4\nfen"));
    let info = assert_plays_legally(&lines[..lines.len() - 1], WIN_IN_ONE);
    assert_eq!([field(info, "mate"), field(info, "pv"), field(info, "depth")], ["1", "e7e8", "4"]);
    assert_eq!(lines.last().unwrap(), &format!("fen {position}"));
}

#[test]
fn a_long_search_gives_signs_of_life_with_the_move_that_it_is_on() {
    let mut engine = Live::engine();
    // In analysis the search works on an image of this position, and must name the caller's move.
    engine.send("setoption name UCI_AnalyseMode value true\nposition layout belgian moves a1b2");
    let legal = engine.ask("legalmoves\ngo infinite", "legalmoves").remove(0);
    let beats = [(); 2].map(|()| engine.until("info nodes").pop().unwrap());
    for beat in &beats {
        assert!(legal.split(' ').any(|text| text == field(beat, "currmove")), "{beat}");
        assert!(
            field(beat, "nps").parse::<u64>().unwrap() > 0 && field(beat, "hashfull").parse::<u32>().unwrap() <= 1000
        );
    }
    assert!(field(&beats[0], "nodes").parse::<u64>().unwrap() < field(&beats[1], "nodes").parse().unwrap());
}

#[test]
fn completions_and_man_pages_cover_the_subcommands() {
    assert!(run(&["completions", "bash"], "").succeeded().contains("--book-plies"));
    assert!(run(&["man"], "").succeeded().contains("sumito\\-puzzles(1)"));
    let scratch = Scratch::new();
    run(&["man", "--out", &scratch.path("man1")], "").succeeded();
    assert!(read(scratch.path("man1/sumito-book-build.1")).contains("\\-\\-positions"));
}

#[test]
fn a_low_level_follows_its_seed_answers_at_once_and_takes_a_win() {
    let play = |seed: u32| {
        let lines =
            replies(format!("setoption name Level value 1\nsetoption name Seed value {seed}\ngo movetime 900000000"));
        assert_plays_legally(&lines, "standard");
        lines.last().unwrap().clone()
    };
    let moves: Vec<_> = (1..=8).map(play).collect();
    assert!(moves[0] == play(1) && moves.iter().any(|other| *other != moves[0]));
    let lines = replies(format!("setoption name Level value 1\nposition fen {WIN_IN_ONE}\ngo depth 9"));
    assert_eq!(lines.last().unwrap(), "bestmove e7e8");
}

#[test]
fn help_covers_the_rules_and_every_command_that_it_lists() {
    let rules = replies("help rules").join("\n");
    assert!(rules.contains("SUMITO") && rules.contains("PAC"));
    for line in replies("help") {
        let command = line.split([' ', ',']).nth(1).unwrap();
        assert!(replies(format!("help {command}")).iter().all(|line| line.starts_with('|')), "{command}");
    }
}

#[test]
fn every_subcommand_has_an_example() {
    let help = run(&["--help"], "").succeeded();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> =
        listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name)).collect();
    assert!(names.len() >= 12);
    for name in names {
        assert!(run(&[name, "--help"], "").succeeded().contains(&format!("Example:\n  sumito {name}")), "{name}");
    }
}

#[test]
fn perft_and_moves_work_from_a_shell() {
    let divided = run(&["perft", "2", "--position", "-", "--divide"], "belgian\n").succeeded();
    assert_eq!((divided.lines().count(), field(divided.lines().last().unwrap(), "nodes")), (53, "2692"));
    run(&["perft", "2", "--position", "5/6"], "").failed_with("has 2 rows");

    let moves = json_lines(&run(&["moves", "--position", WIN_IN_ONE, "--json", "--depth", "2"], "").succeeded());
    let expected = serde_json::json!({
        "move": "e7e8", "marbles": ["e7", "e8"], "direction": "E", "kind": "eject", "pushed": ["e9"], "ejected": "e9",
        "score": {"mate": 1}, "fen": "5/6/7/8/1ss4SS/8/7/6/5 6 0 w 0 1", "action": 1063,
    });
    assert_eq!(moves[0], expected);
}

/// The count signs the search and the network. Change it only with a match that supports the change.
#[test]
fn bench_has_its_count() {
    let lines = run(&["bench"], "").succeeded();
    assert_eq!(lines.lines().last().and_then(|total| total.split(' ').next()), Some("920191"));
}

#[test]
fn a_third_occurrence_is_no_draw_without_the_rule() {
    let twice =
        "position fen sssss/ssssss/2sss2/8/9/8/2SSS2/6/SSSSS 0 5 b moves c3d3 g5f5 d3c3 f5g5 c3d3 g5f5 d3c3 f5g5";
    let under = |rule| replies(format!("setoption name Repetition value {rule}\n{twice}\nquery reason\ngo depth 4"));
    let (draw, none) = (under("draw"), under("none"));
    let score = |lines: &[String]| field(&lines[lines.len() - 2], "cp").parse::<i32>().unwrap();
    assert_eq!((draw[0].as_str(), score(&draw)), ("response repetition", 0));
    assert!(none[0] == "response none" && score(&none) < -100, "{none:?}");
}
