mod annotating;
mod exploring;
mod labelling;
mod misreading;
mod overwriting;
mod puzzling;
mod reading;
mod streams;
mod writing;

use serde_json::json;

use crate::harness::*;

const GAME: &str =
    "[Event \"Test\"]\n[Black \"<b>&\"]\n[Variant \"belgian\"]\n\n1. a1b2 {Usual} i5h5 2. a2b3 i6h6 3. c2c3 *\n";

#[test]
fn convert_reports_a_bad_game_and_passes_the_others() {
    let scratch = Scratch::new();
    let file = scratch.write("games.apgn", [GAME, &GAME.replace("i6h6", "i6i9"), GAME].concat());
    let output = run(&["convert", &file, "--to", "fen"], "").failed_with("games.apgn: line 10, game 2: ply 4, i6i9: ");
    assert_eq!(output.lines().count(), 2);
    assert_eq!(run(&["convert", "-", "--to", "fen", "--every-ply"], GAME).succeeded().lines().count(), 6);
    run(&["convert", &scratch.path("missing"), "--to", "fen"], "").failed_with("cannot read");
    run(&["convert", "-", "--to", "fen"], "\n").failed_with("no game or position");
}

#[test]
fn an_output_file_is_replaced_only_by_a_whole_one() {
    let scratch = Scratch::new();
    let damaged = format!("{GAME}{}", GAME.replace("i6h6", "oops"));
    let file = scratch.write("games.apgn", &damaged);
    run(&["convert", &file, "--to", "apgn", "--out", &file], "").failed_with("is left as it was");
    assert_eq!(read(&file), damaged);

    scratch.write("games.apgn", GAME);
    run(&["convert", &file, "--to", "apgn", "--notation", "nacre", "--out", &file], "").succeeded();
    assert!(read(&file).contains("1. a1d4 {Usual} 1... i5f5"));
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn a_saved_game_with_fifty_marbles_of_one_colour_is_searched_and_saved() {
    let saved = format!("255\n16711680\n1\n2\n{}{}{}", "1\n".repeat(50), "0\n".repeat(6), "2\n".repeat(5));
    assert_eq!(run(&["convert", "-", "--to", "abalone95"], &saved).succeeded(), saved);
    let analysis = &json_lines(&run(&["analyze", "-", "--depth", "4", "--side", "w"], &saved).succeeded())[0];
    let position: sumito::Position = analysis["fen"].as_str().unwrap().parse().unwrap();
    assert_eq!(position.side_to_move(), sumito::Color::White);
    position.parse_move(analysis["bestmove"].as_str().unwrap()).unwrap();
    run(&["convert", "-", "--to", "abalone95"], "standard\nbelgian\n").failed_with("holds one position");
}

#[test]
fn analyze_answers_each_line_in_its_place() {
    let input = format!("{WIN_IN_ONE}\n\n5/6/7\n{STUCK}\nbelgian\n");
    let lines =
        json_lines(&run(&["analyze", "-", "--depth", "3", "--multipv", "2"], &input).failed_with("stdin: line 3: "));
    assert_eq!(
        (&lines[0]["score"], &lines[0]["bestmove"], &lines[0]["pv"]),
        (&json!({"mate": 1}), &json!("e7e8"), &json!(["e7e8"]))
    );
    assert_eq!(lines[1], json!({"line": 3, "error": "\"5/6/7\" has 3 rows: expected a FEN with 9"}));
    assert_eq!(
        (&lines[2]["bestmove"], &lines[2]["result"], &lines[2]["reason"]),
        (&json!(null), &json!("p2win"), &json!("nomoves"))
    );
    assert_eq!((&lines[3]["depth"], lines[3]["lines"].as_array().unwrap().len(), lines.len()), (&json!(3), 2, 4));
}

#[test]
fn one_bad_line_does_not_cost_analyze_its_output_file() {
    let scratch = Scratch::new();
    let out = scratch.write("labels.jsonl", "from an earlier run\n");
    run(&["analyze", "-", "--depth", "1", "--out", &out], "standard\nnowhere\n")
        .failed_with("1 of 2 could not be read");
    assert_eq!(json_lines(&read(&out)).len(), 2);
}

#[test]
fn analyze_gives_the_same_on_any_number_of_jobs_and_shards_and_as_go_does() {
    let analyze =
        |flags: &[&str]| run(&[&["analyze", "-", "--nodes", "3000"], flags].concat(), &GAME.repeat(5)).succeeded();
    let (alone, together) = (analyze(&["--jobs", "1"]), analyze(&["--jobs", "3"]));
    assert_eq!((alone.lines().count(), &alone), (30, &together));
    assert!(analyze(&["--shard", "2/3"]).lines().eq(alone.lines().skip(1).step_by(3)));

    let lines = replies("setoption name UCI_AnalyseMode value true\nposition layout belgian moves a1b2\ngo nodes 3000");
    let analysis = &json_lines(&alone)[25];
    assert_eq!(field(&lines[lines.len() - 2], "cp"), analysis["score"]["cp"].to_string());
}

#[test]
fn analyze_answers_a_pipe_line_by_line() {
    let mut analyze = Live::start(&["analyze", "-", "--depth", "1"]);
    for (nth, position) in ["standard", WIN_IN_ONE, "belgian"].into_iter().enumerate() {
        assert_eq!(json_lines(&analyze.ask(position, "{")[0])[0]["line"], nth + 1);
    }
}

#[test]
fn analyze_names_each_game_and_its_result_and_can_score_every_move() {
    let file = format!("{GAME}{}[FEN \"{WIN_IN_ONE}\"]\n\ne7e8 *", GAME.replace('*', "0-1"));
    let rows = json_lines(&run(&["analyze", "-", "--last", "--depth", "1"], &file).succeeded());
    let labels: Vec<_> = rows.iter().map(|row| json!([row["game"], row["game_result"]])).collect();
    assert_eq!(labels, [json!([1, null]), json!([2, "p2win"]), json!([3, "p1win"])]);

    for limit in [["--depth", "2"], ["--nodes", "1"]] {
        let flags = [&["analyze", "-", "--every-move", "--multipv", "2"][..], &limit].concat();
        let row = &json_lines(&run(&flags, "belgian").succeeded())[0];
        let moves = row["moves"].as_array().unwrap();
        assert_eq!((moves.len(), row["lines"].as_array().unwrap().len(), row.get("game")), (52, 2, None));
        assert_eq!((&moves[0]["move"], &moves[0]["score"]), (&row["bestmove"], &row["score"]));
        let listed = json_lines(&run(&["moves", "--position", "belgian", "--json"], "").succeeded());
        assert!(
            listed
                .iter()
                .all(|one| moves.iter().any(|other| one["move"] == other["move"] && one["action"] == other["action"]))
        );
    }
}

#[test]
fn analyze_knows_at_each_ply_what_has_been_repeated_so_far() {
    // White is far behind, and takes the draw by repetition once it is there.
    let (start, moves) = ("sssss/6/7/8/9/8/2SSS2/SSSSSS/SSSSS 4 0 b 0 1", ["c3d3", "i5h5", "d3c3", "h5i5"].repeat(3));
    let file = format!("[FEN \"{start}\"]\n\n{} *", moves.join(" "));
    let rows = json_lines(&run(&["analyze", "-", "--depth", "3"], &file).succeeded());
    for ply in 0..8 {
        let position = format!("position fen {start} moves {}", moves[..ply].join(" "));
        let lines = replies(format!("setoption name UCI_AnalyseMode value true\n{position}\ngo depth 3"));
        assert_eq!(field(&lines[lines.len() - 2], "cp"), rows[ply]["score"]["cp"].to_string(), "ply {ply}");
    }
    assert!(rows[3]["score"]["cp"].as_i64() < Some(-100) && rows[7]["score"]["cp"] == 0);
}

#[test]
fn solve_moves_and_diagram_take_each_position_of_a_file() {
    let (scratch, file) = (Scratch::new(), format!("{WIN_IN_ONE}\nnowhere\nstandard\n"));
    assert_eq!(run(&["solve", "-", "--moves", "1"], &file).failed_with("line 2"), "win 1 e7e8\nerror\nnone\n");
    run(&["solve"], "").failed_with("expected a FILE or --position");

    let rows = json_lines(&run(&["moves", "-", "--json"], &file).failed_with("line 2"));
    assert_eq!(rows.iter().filter(|row| row["line"] == 3).count(), 44);

    let picture = |position: &str| run(&["diagram", "--position", position], "").succeeded();
    assert_eq!(run(&["diagram", "-"], WIN_IN_ONE).succeeded(), picture(WIN_IN_ONE));
    assert_eq!(run(&["diagram", "-"], "alien\nstar").failed_with("--out must name the files"), "");
    run(&["diagram", "-", "--out", &scratch.path("a.svg")], "alien\nstar").succeeded();
    assert_eq!([read(scratch.path("a.svg")), read(scratch.path("a-2.svg"))], ["alien", "star"].map(picture));
}

#[test]
fn a_diagram_draws_each_marble_and_the_move() {
    let picture = run(&["diagram", "--position", WIN_IN_ONE, "--move", "e7e8"], "").succeeded();
    let count = |part: &str| picture.matches(part).count();
    assert_eq!([count("fill=\"#222\""), count("fill=\"#fff\""), count("<circle"), count("<polygon")], [2, 3, 61, 3]);
    run(&["diagram", "--move", "e5e6"], "").failed_with("no marble on e5");
}

#[test]
fn solve_gives_the_fastest_win_or_none() {
    let solve = |position: &str, moves: &str| run(&["solve", "--position", position, "--moves", moves], "").succeeded();
    assert_eq!(solve(WIN_IN_ONE, "3"), "win 1 e7e8\n");
    assert_eq!(solve("4s/6/7/8/9/8/7/SS4/sS1S1 5 0 b", "1"), "none\n");
    assert!(solve("4s/6/7/8/9/8/7/SS4/sS1S1 5 0 b", "3").starts_with("win 2 a4a3"));
}
