use serde_json::json;
use sumito::{Game, Position, Symmetry, records::Record};

use crate::harness::*;

fn game(moves: &str) -> String {
    format!("[Event \"Test\"]\n[Variant \"belgian\"]\n\n{moves}\n\n")
}

/// The rows of `--json`, with only their counts.
fn counts(text: &str) -> Vec<serde_json::Value> {
    let mut rows = json_lines(text);
    rows.iter_mut().for_each(|row| row.as_object_mut().unwrap().retain(|key, _| key != "book" && key != "after"));
    rows
}

#[test]
fn a_tree_follows_each_game_through_its_images_and_shows_the_books_scores() {
    let file = game("a1b2 i5h5 a2b3 1-0") + &game("i9h8 a5b5 h9g8 0-1") + &game("a1b2 a5b5 1-0") + &game("c2d2 *");
    let rows = |flags: &[&str]| {
        json_lines(&run(&[&["explore", "-", "--json", "--depth", "3"], flags].concat(), &file).succeeded())
    };
    let paths: Vec<_> =
        rows(&[]).iter().map(|row| format!("{} {} {}", row["after"], row["move"], row["games"])).collect();
    assert_eq!(
        paths.join("|").replace('"', ""),
        "[] a1b2 3|[a1b2] i5h5 2|[a1b2,i5h5] a2b3 1|[a1b2,i5h5] b1c2 1|[a1b2] a5b5 1|[] c2d2 1"
    );
    let usual = rows(&["--min-games", "2"]);
    let shown = json_lines(&run(&["book", "show", "--json"], "").succeeded());
    assert_eq!(
        (usual.len(), &usual[0]["book"]),
        (2, &shown.iter().find(|row| row["move"] == "a1b2").unwrap()["score"])
    );
}

#[test]
fn transpositions_count_as_one_and_so_do_several_files() {
    let scratch = Scratch::new();
    let first = game("a1b2 i5h5 i8h7 a5b5 a2b3 1-0") + &game("a1b2 i5h5 i8h7 a5b5 c2d2 *");
    let files = [scratch.write("a", first), scratch.write("b", game("i8h7 a5b5 a1b2 i5h5 a2b3 (c2d2) 1/2-1/2"))];
    let explore = |flags: &[&str]| {
        run(&[&["explore", &files[0], &files[1], "--moves", "a1b2 i5h5 i8h7 a5b5"], flags].concat(), "").succeeded()
    };
    assert_eq!(
        counts(&explore(&["--json"])),
        [
            json!({"move": "a2b3", "games": 2, "black_wins": 1, "draws": 1, "white_wins": 0}),
            json!({"move": "c2d2", "games": 1, "black_wins": 0, "draws": 0, "white_wins": 0}),
        ]
    );
    let table = explore(&["--notation", "nacre"]);
    assert!(
        table.lines().nth(1).unwrap().split_whitespace().take(7).eq(["a2c4", "2", "67%", "50%", "50%", "0%", "0"]),
        "{table}"
    );
}

#[test]
fn the_twelve_images_of_a_game_count_as_one() {
    // With no result of their own, they have that of the sixth ejection.
    let start: Position = "5/6/7/1s6/1ss3SSs/8/7/6/5 5 0 b".parse().unwrap();
    let image = |symmetry: Symmetry| {
        let mut game = Game::new(symmetry.of_position(&start));
        game.play(symmetry.of_move(start.parse_move("e7e8").unwrap())).unwrap();
        Record::new(game).to_string()
    };
    let file: String = Symmetry::all().map(image).collect();
    let rows = counts(&run(&["explore", "-", "--json", "--position", &start.to_string()], &file).succeeded());
    assert_eq!(rows, [json!({"move": "e7e8", "games": 12, "black_wins": 12, "draws": 0, "white_wins": 0})]);
}

#[test]
fn a_game_that_comes_back_counts_once_and_a_bad_one_is_named() {
    let file = game("c2d2 g4f4 d2c2 f4g4 c2d2 0-1") + &game("e5e6 *");
    let rows = counts(&run(&["explore", "-", "--json"], &file).failed_with("game 2: ply 1, e5e6"));
    assert_eq!(rows, [json!({"move": "c2d2", "games": 1, "black_wins": 0, "draws": 0, "white_wins": 1})]);
    run(&["explore", "-"], "1. a1b2").failed_with("name the start with --start");
    let elsewhere = run(&["explore", "-", "--position", "alien"], &game("a1b2 *"));
    assert!(elsewhere.stderr.contains("no move was played from that position") && elsewhere.succeeded().is_empty());
}
