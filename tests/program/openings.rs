//! The opening book, variety and limited strength.

use std::collections::HashSet;

use sumito::{Book, Engine, Game, Layout, Limits, Score};

use crate::harness::*;

const START: &str = "position layout belgian-daisy";

fn build(out: &str, flags: &[&str]) -> Finished {
    run(&[&["book", "build", "--nodes", "200", "--option", "Hash=1", "--out", out], flags].concat(), "")
}

fn size(path: &str) -> usize {
    Book::named(path).unwrap().len()
}

#[test]
fn a_book_is_the_same_on_any_number_of_threads_and_its_shards_make_it_whole() {
    let scratch = Scratch::new();
    let [one, three, whole, merged] = ["one", "three", "whole", "merged"].map(|name| scratch.path(name));
    build(&one, &["--positions", "60", "-j", "1"]).succeeded();
    build(&three, &["--positions", "60", "-j", "3"]).succeeded();
    assert_eq!((size(&one), Book::named(&one)), (60, Book::named(&three)));

    build(&whole, &["--from", &one, "--positions", "80", "--shard", "1/1"]).succeeded();
    let shards = ["1/2", "2/2"].map(|shard| {
        build(&scratch.path(&shard[..1]), &["--from", &one, "--positions", "80", "--shard", shard]).succeeded();
        scratch.path(&shard[..1])
    });
    run(&["book", "merge", &shards[0], &shards[1], "--out", &merged], "").succeeded();
    assert_eq!((size(&shards[0]), size(&merged), Book::named(&merged)), (70, 80, Book::named(&whole)));
}

#[test]
fn a_book_is_extended_only_with_scores_that_can_be_compared() {
    let scratch = Scratch::new();
    let out = scratch.path("book");
    build(&out, &["--positions", "5", "--layout", "german", "--option", "MaxPlies=200"]).succeeded();
    run(&["book", "build", "--out", &out, "--positions", "9", "--layout", "alien=3"], "").succeeded();
    let info = &json_lines(&run(&["book", "info", &out, "--json"], "").succeeded())[0];
    assert_eq!(
        (&info["positions"], &info["nodes"], &info["rules"]["MaxPlies"]),
        (&9.into(), &200.into(), &"200".into())
    );
    assert_eq!([0, 1].map(|nth| info["starts"][nth]["weight"].as_u64()), [Some(3), Some(1)]);
    for (option, cause) in [("MaxPlies=350", "with MaxPlies 200"), ("EvalFile=classic", "the network classic")] {
        build(&out, &["--option", option]).failed_with(cause);
    }
    run(&["book", "merge", "built-in", "--out", &out], "").failed_with("cannot be compared");
    run(&["convert", "-", "--to", "fen", "--out", &out], "standard").failed_with("it holds an opening book");
    run(&["match", "--engine", "self", "--engine", "self", "--book", &out, "--out", &scratch.path("match")], "")
        .failed_with("sumito book export");
    assert_eq!(size(&out), 9);
    build(&scratch.write("notes", "My notes"), &[]).failed_with("not a Sumito book file");
}

#[test]
fn a_damaged_or_foreign_book_is_refused_and_the_old_one_stays() {
    let scratch = Scratch::new();
    let own = scratch.path("own");
    build(&own, &["--positions", "1", "--layout", "alien"]).succeeded();
    let cut = scratch.write("cut", &std::fs::read(&own).unwrap()[..200]);
    let set = |path: &str| format!("setoption name BookFile value {path}\n");
    let script =
        [set(&own), set(&cut), set(PROGRAM), "book position layout alien\nbook position layout belgian".into()];
    let lines = replies(script.concat());
    assert!(lines[0].starts_with("info string error: BookFile: ") && lines[0].ends_with("its checksum is wrong"));
    assert!(
        lines[1].contains("not a Sumito book file") && lines[2].contains(" cp ") && lines[3] == "book 0",
        "{lines:?}"
    );
}

#[test]
fn the_engine_plays_the_books_best_move_at_once_only_when_it_is_asked_to() {
    let book = replies(format!("{START}\nbook")).remove(0);
    let words: Vec<_> = book.split(' ').collect();
    assert_eq!((words.len(), words[3]), (2 + 3 * words[1].parse::<usize>().unwrap(), "cp"));
    let lines = replies(format!("setoption name OwnBook value true\n{START}\ngo movetime 900000000"));
    let info = assert_plays_legally(&lines, "belgian-daisy");
    assert_eq!([field(info, "pv"), field(info, "cp"), field(info, "nodes")], [words[2], words[4], "0"]);
    for script in [
        format!("{START}\ngo nodes 500"),
        format!("setoption name OwnBook value true\nsetoption name UCI_AnalyseMode value true\n{START}\ngo nodes 500"),
        format!("setoption name OwnBook value true\n{START}\ngo nodes 500 searchmoves a1b2"),
        format!("setoption name OwnBook value true\nsetoption name MaxPlies value 10\n{START}\ngo nodes 500"),
        format!("setoption name OwnBook value true\n{START} moves c2d2 g4f4 d2c2 f4g4\ngo nodes 500"),
    ] {
        assert_eq!(field(assert_plays_legally(&replies(&script), "belgian-daisy"), "nodes"), "500", "{script}");
    }
}

#[test]
fn exported_lines_open_a_match() {
    let scratch = Scratch::new();
    let (lines, out) = (scratch.path("lines.apgn"), scratch.path("out"));
    run(&["book", "export", "--plies", "6", "--lines", "3", "--out", &lines], "").succeeded();
    let engines = ["match", "--engine", "self", "--engine", "self,name=b", "--nodes", "1", "--max-plies", "8"];
    run(&[&engines[..], &["--games", "6", "--book", &lines, "--out", &out]].concat(), "").succeeded();
    assert_eq!(read(format!("{out}/games.apgn")).matches("{book}").count(), 36);
    let tree = run(&["book", "export", "--plies", "6", "--lines", "3", "--tree"], "").succeeded();
    assert_eq!((tree.matches("[Event ").count(), tree.matches('(').count()), (1, 2));
    run(&["book", "show", "--position", "alien"], "").failed_with("not in the book");
}

fn opening(engine: &mut Engine, seed: u64) -> Game {
    let mut game = Game::new(Layout::BELGIAN_DAISY.position());
    engine.set_seed(seed);
    engine.new_game();
    for _ in 0..8 {
        game.play(engine.search(&game, &Limits::nodes(2000)).best_move().unwrap()).unwrap();
    }
    game
}

#[test]
fn variety_follows_the_seed_in_the_book_and_out_of_it() {
    let mut engine = Engine::new();
    for has_book in [false, true] {
        engine.set_own_book(has_book);
        engine.set_variety(0).unwrap();
        assert_eq!(opening(&mut engine, 1), opening(&mut engine, 2));
        engine.set_variety(10).unwrap();
        assert_eq!(opening(&mut engine, 1), opening(&mut engine, 1));
        let openings: HashSet<_> = (1..=10).map(|seed| opening(&mut engine, seed).moves().to_vec()).collect();
        assert!(openings.len() >= 6, "{has_book}: {}", openings.len());
    }
}

#[test]
fn variety_keeps_within_its_margin_and_out_of_the_score() {
    let (mut engine, game) = (Engine::new(), Game::new(Layout::STANDARD.position()));
    let cp = |score| if let Score::Cp(cp) = score { cp } else { panic!("{score}") };
    // With no nodes to spend, the search goes by the static scores that `enumerate` lists.
    let scored = engine.enumerate(&game, &Limits::default());
    engine.set_variety(10).unwrap();
    let losses = (1..=60).map(|seed| {
        engine.set_seed(seed);
        let chosen = engine.search(&game, &Limits::nodes(0)).best().clone();
        assert_eq!(scored.iter().find(|line| line.moves[0] == chosen.moves[0]).unwrap().score, chosen.score);
        cp(scored[0].score) - cp(chosen.score)
    });
    assert!((1..=10).contains(&losses.max().unwrap()));
    engine.set_variety(1000).unwrap();
    assert_eq!(engine.search(&Game::new(WIN_IN_ONE.parse().unwrap()), &Limits::depth(2)).best().score, Score::Win(1));
}

#[test]
fn a_higher_elo_beats_a_lower_one_and_takes_the_levels_place() {
    let scratch = Scratch::new();
    let engines = [
        "self,name=high,option.UCI_LimitStrength=true,option.UCI_Elo=1800,option.Level=1",
        "self,name=low,option.UCI_LimitStrength=true,option.UCI_Elo=900",
    ];
    let flags = ["--nodes", "100000", "--games", "6", "--max-plies", "200", "--at-max-plies", "lead"];
    let arguments = ["match", "--engine", engines[0], "--engine", engines[1], "--out", &scratch.path("out")];
    assert!(run(&[&arguments[..], &flags].concat(), "").succeeded().contains("high against low: +6 =0 -0"));
    assert!(replies("setoption name UCI_Elo value 399")[0].contains("UCI_Elo: expected a whole number from 400 to"));
}
