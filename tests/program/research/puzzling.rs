use serde_json::{Value, json};
use sumito::{
    Engine, Game, Limits, Position, Rules, Stop,
    records::{Proof, solve},
};

use crate::harness::*;

fn built_in() -> Vec<Value> {
    json_lines(&read(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/puzzles/built-in.jsonl")))
}

fn game_of(puzzle: &Value, parts: &[&str]) -> Game {
    let mut game = Game::new(puzzle["fen"].as_str().unwrap().parse().unwrap());
    for text in parts.iter().flat_map(|&part| puzzle[part].as_array().unwrap()) {
        game.play(game.position().parse_move(text.as_str().unwrap()).unwrap()).unwrap();
    }
    game
}

#[test]
fn every_built_in_puzzle_is_legal_and_ends_as_its_kind_says() {
    let puzzles = built_in();
    assert!(puzzles.len() >= 1000);
    for puzzle in &puzzles {
        let game = game_of(puzzle, &["solution", "continuation"]);
        let (player, last) = (game.start().side_to_move(), game.moves().last().unwrap());
        assert!(game_of(puzzle, &["solution"]).moves().len() % 2 == 1 && game.position().side_to_move() != player);
        match puzzle["kind"].as_str().unwrap() {
            "win" => assert_eq!(game.outcome(&Rules::default()).unwrap().winner, Some(player), "{puzzle}"),
            "marble" => assert!(last.ejected().is_some(), "{puzzle}"),
            kind => assert_eq!((kind, game.moves().len()), ("save", 1)),
        }
    }
}

#[test]
fn each_kind_is_found_once_and_its_first_move_is_the_only_good_one() {
    // These are a forced win, a won marble and a save, in that order.
    let fens = [
        "5/5s/1sSsSss/2SsSS1s/3sSSss1/3SS3/1S5/2S3/5 4 3 b 58 101",
        "5/1s1ss1/2ss3/1s1ss1s1/2ssS1S2/1SsSsSS1/1SSs1SS/1SS2S/S4 0 0 w 51 26",
        "s2S1/sssSSS/1sssSS1/4S3/3S5/1SSss3/1SsSs2/1S1sss/1S3 0 0 b 10 6",
    ];
    let input = format!("{}\nstandard\n{WIN_IN_ONE}\n{}\n", fens.join("\n"), fens[0]);
    let found = json_lines(&run(&["puzzles", "-", "--json"], &input).succeeded());
    let places: Vec<_> = found.iter().map(|puzzle| json!([puzzle["line"], puzzle["kind"]])).collect();
    assert_eq!(places, [json!([1, "win"]), json!([2, "marble"]), json!([3, "save"])]);

    let win = game_of(&found[0], &["solution"]);
    let (moves, first_moves) = (win.moves().len().div_ceil(2), vec![win.moves()[0]]);
    assert_eq!(solve(win.start(), 3, &Rules::default(), &Stop::new()), Proof::Win { moves, first_moves });
    for puzzle in &found[1..] {
        let (game, mut engine) = (game_of(puzzle, &["solution"]), Engine::new());
        let lines = engine.enumerate(&Game::new(*game.start()), &Limits::nodes(200_000));
        assert!(lines[0].moves[0] == game.moves()[0] && lines[0].expected_points() > lines[1].expected_points() + 0.05);
    }
}

#[test]
fn the_protocol_has_the_same_finder() {
    let puzzle = built_in().into_iter().find(|puzzle| puzzle["kind"] == "win").unwrap();
    let position: Position = puzzle["fen"].as_str().unwrap().parse().unwrap();
    let lines = replies(format!("puzzle\nposition fen {position}\npuzzle"));
    assert!(lines[0] == "puzzle none" && lines[1].ends_with(&format!(" continuation - fen {position}")), "{lines:?}");
    assert!(field(&lines[1], "solution").starts_with(puzzle["solution"][0].as_str().unwrap()));
}

#[test]
fn finding_none_replaces_nothing() {
    let scratch = Scratch::new();
    let out = scratch.write("puzzles.jsonl", "{}\n");
    let finished = run(&["puzzles", "-", "--out", &out], "standard");
    assert!(finished.stderr.contains("no puzzle was found"));
    finished.failed_with("is left as it was");
    assert_eq!(read(&out), "{}\n");
}
