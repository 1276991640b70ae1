//! Labels for research: tables, resumed runs, reports of games, and self-play games as an input.

use std::{collections::HashMap, fs, path::Path};

use serde_json::json;
use sumito::{Evaluator, Position, self_play::GameReader};

use super::{GAME, reading::DAISY};
use crate::harness::*;

fn table(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn analyze(flags: &[&str], input: &str) -> Finished {
    run(&[&["analyze", "-", "--depth", "2"], flags].concat(), input)
}

#[test]
fn a_table_has_the_figures_of_the_json_form() {
    let flags = ["--option", "UCI_ShowWDL=true"];
    let lines = json_lines(&analyze(&flags, GAME).succeeded());
    let rows = table(&analyze(&[&flags[..], &["--to", "csv"]].concat(), GAME).succeeded());
    assert_eq!((rows.len(), lines.len()), (6, 6));
    for (row, line) in rows.iter().zip(&lines) {
        for key in ["line", "game", "ply", "fen", "bestmove", "points", "depth", "nodes", "engine"] {
            assert_eq!(row[key], line[key].to_string().trim_matches('"'), "{key}");
        }
        assert_eq!([&row["cp"], &row["draw"]], [&line["score"]["cp"].to_string(), &line["wdl"][1].to_string()]);
        let position: Position = row["fen"].parse().unwrap();
        assert_eq!(row["eval"], Evaluator::built_in().evaluate(&position).to_string());
        assert_eq!(row["legal_moves"].split(' ').count(), position.legal_moves().len());
    }
    assert!(
        rows[0]["engine"].starts_with(concat!("Sumito ", env!("CARGO_PKG_VERSION"))) && rows[0]["played"] == "a1b2"
    );
    let classic = table(&analyze(&["--to", "csv", "--option", "EvalFile=classic"], WIN_IN_ONE).succeeded());
    assert_eq!(["mate", "cp", "points"].map(|key| &classic[0][key]), ["1", "", "1"]);
    assert!(classic[0]["engine"].ends_with(" classic"));
}

#[test]
fn a_table_keeps_the_inputs_own_columns_as_text() {
    let input = format!(
        "id;depth;fen;note\n007;-3;{DAISY};\"a, \"\"b\"\"\"\n8;;nowhere;=1+1\nnote;fen;id;depth\nx;{STUCK};9;1\n"
    );
    let rows = table(&analyze(&["--to", "csv"], &input).failed_with("1 of 3 could not be read"));
    let own: Vec<_> = rows.iter().map(|row| ["id", "input_depth", "note"].map(|key| row[key].as_str())).collect();
    assert_eq!(own, [["007", "-3", "a, \"b\""], ["8", "", "'=1+1"], ["9", "1", "x"]]);
    assert!(rows[0]["depth"] == "2" && rows[1]["error"].contains("unknown layout") && rows[2]["reason"] == "nomoves");
    assert!(
        analyze(&["--to", "csv"], &format!("name,fen\nAda, Jr,{DAISY}")).stderr.contains("not all its cells are kept")
    );
}

#[test]
fn a_table_of_moves_has_a_row_for_each() {
    let input = format!("{DAISY}\n{STUCK}\n");
    let moves = json_lines(&analyze(&["--every-move"], &input).succeeded())[0]["moves"].clone();
    let rows = table(&analyze(&["--every-move", "--to", "csv"], &input).succeeded());
    assert_eq!((rows.len(), rows[52]["move"].as_str(), rows[52]["points"].as_str()), (53, "", "0"));
    for (row, listed) in rows.iter().zip(moves.as_array().unwrap()) {
        let expected =
            [&listed["move"], &listed["action"], &listed["score"]["cp"]].map(|it| it.to_string().replace('"', ""));
        assert_eq!(["move", "action", "cp"].map(|key| row[key].clone()), expected);
    }
    assert_eq!(table(&analyze(&["--multipv", "3", "--to", "csv"], DAISY).succeeded()).len(), 3);

    // The table is an input too, and a second run may replace it.
    let scratch = Scratch::new();
    for _ in 0..2 {
        analyze(&["--to", "csv", "--out", &scratch.path("labels.csv")], GAME).succeeded();
    }
    let read_again = run(&["convert", &scratch.path("labels.csv"), "--to", "fen"], "");
    assert_eq!((read_again.stderr.clone(), read_again.succeeded().lines().count()), (String::new(), 6));
}

#[test]
fn a_run_that_is_killed_and_resumed_equals_one_that_was_not() {
    let (begun, rest) = ("standard\nnowhere\nbelgian\nalien", "star\nduel\n");
    let input = format!("{begun}\n{rest}");
    for format in [&["--to", "json"][..], &["--to", "csv", "--every-move"]] {
        let scratch = Scratch::new();
        let (out, partial) = (scratch.path("labels"), scratch.path("labels.partial"));
        let flags = [format, &["--out", &out]].concat();
        let resuming = [&flags[..], &["--resume"]].concat();
        let mut killed = Live::start(&[&["analyze", "-", "--depth", "2"], &flags[..]].concat());
        killed.send(begun);
        wait_for("three results", || fs::read_to_string(&partial).is_ok_and(|text| text.matches('\n').count() == 4));
        analyze(&resuming, &input).failed_with("another run is writing");
        drop(killed);
        // The mark shows that these rows are taken over and not searched again, and the last is cut short.
        let stored = read(&partial).replace("sssss/ssssss", "sssss/MARKED");
        let stored = &stored[..stored.len() - 20];
        fs::write(&partial, stored).unwrap();

        analyze(&flags, &input).failed_with("continue it with --resume");
        analyze(&[&resuming[..], &["--nodes", "99"]].concat(), &input).failed_with("--nodes was null and is now 99");
        analyze(&resuming, &input.replace("belgian", "german"))
            .failed_with("the input has changed, at or before line 3");
        assert!(!Path::new(&out).exists());
        analyze(&resuming, &input).failed_with("1 of 6 could not be read");
        assert!(read(&out).contains("MARKED") && !Path::new(&partial).exists());
        assert_eq!(read(&out).replace("MARKED", "ssssss"), analyze(format, &input).stdout);
    }
}

#[test]
fn annotate_reports_each_game_as_json() {
    let game = "[Black \"Ada\"]\n[FEN \"5/6/7/8/Sss3SSs/8/7/6/5 5 5 b 0 9\"]\n\n9. e7f7 e3e2 *\n";
    let reports = json_lines(&run(&["annotate", "-", "--depth", "2", "--json"], &game.repeat(2)).succeeded());
    let (report, missed) = (&reports[1], &reports[1]["moves"][0]);
    assert_eq!((&report["game"], &report["game_result"]), (&json!(2), &json!("p2win")));
    assert_eq!(
        report["black"],
        json!({"name": "Ada", "accuracy": 0.0, "inaccuracies": 0, "mistakes": 0, "blunders": 1})
    );
    assert_eq!(
        json!([missed["move"], missed["score"], missed["loss"], missed["mark"], missed["better"]["pv"]]),
        json!(["e7f7", {"mate": -1}, 1.0, "blunder", ["e7e8"]])
    );
    assert_eq!(
        report["moves"][1],
        json!({"ply": 1, "side": "white", "move": "e3e2", "score": {"mate": 1}, "points": 1.0, "loss": 0.0, "mark": null, "better": null})
    );
}

#[test]
fn every_command_that_writes_moves_takes_a_notation() {
    let game = format!("[FEN \"{WIN_IN_ONE}\"]\n\n1. e7e8 *");
    for (command, input) in [
        (&["analyze", "--depth", "1"][..], WIN_IN_ONE),
        (&["annotate", "--depth", "1"], &game),
        (&["moves"], WIN_IN_ONE),
        (&["solve"], WIN_IN_ONE),
    ] {
        let written = run(&[command, &["-", "--notation", "nacre"]].concat(), input).succeeded();
        assert!(written.contains("e7e9") && !written.contains("e7e8"), "{written}");
    }
}

#[test]
fn self_play_games_convert_to_records() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v1.games");
    let games: Vec<_> = GameReader::new(fs::File::open(path).unwrap()).unwrap().map(Result::unwrap).collect();
    let written = run(&["convert", path, "--to", "apgn"], "").succeeded();
    let records: Vec<_> = sumito::records::Reader::new(written.as_bytes(), Default::default()).unwrap().collect();
    assert!(!games.is_empty() && records.len() == games.len());
    for (game, record) in games.iter().zip(records.into_iter().map(Result::unwrap)) {
        assert!(game.positions().zip(record.game().positions()).all(|(stored, read)| stored == *read));
        assert!(game.plies().iter().map(|ply| &ply.played).eq(record.game().moves()));
        assert_eq!(record.result, sumito::records::GameResult::of_winner(game.winner()));
    }
}
