use serde_json::Value;

use super::support::*;

/// All that a summary says of strength.
fn estimates(summary: &Value) -> Vec<Value> {
    let keys = ["/elo", "/elo_interval", "/pentanomial", "/sprt", "/engines/0/rating", "/engines/0/rating_interval"];
    keys.map(|key| summary.pointer(key).unwrap().clone()).to_vec()
}

#[test]
fn a_match_that_can_only_repeat_itself_stops_with_the_evidence_of_one_pass_through_its_book() {
    let scratch = Scratch::new();
    let (once, endless) = (scratch.path("once"), scratch.path("endless"));
    let flags = ["--book", &scratch.write("book", "belgian\ngerman\n"), "--sprt", "0,10"];
    let finished = play(&once, &[&SELF, &BRIEF, &flags, &["--games", "4"]]);
    assert_eq!((finished.stderr.as_str(), &summary(&once)["repeated_pairs"]), ("", &0.into()));

    let finished = play(&endless, &[&SELF, &BRIEF, &flags]);
    assert!(finished.stderr.contains("can only repeat itself"), "{}", finished.stderr);
    assert!(finished.succeeded().contains("pairs repeat earlier games"));
    let stopped = summary(&endless);
    let games = stopped["games"].as_u64().unwrap();
    assert!((14..1000).contains(&games), "{games}");
    assert_eq!([&stopped["duplicates"], &stopped["repeated_pairs"]], [games - 4, games / 2 - 2]);
    assert_eq!(estimates(&stopped), estimates(&summary(&once)));

    assert!(run(&["match", "--resume", &endless], "").stderr.contains("can only repeat itself"));
    assert_eq!(summary(&endless)["games"], games);
}

#[test]
fn a_late_entrant_plays_even_if_the_others_only_repeat_themselves() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "belgian"));
    assert!(play(&out, &[&SELF, &BRIEF, &["--book", &book]]).stderr.contains("can only repeat itself"));
    resume(&out, &["--join", "self,option.Level=1", "--games", "20"]).succeeded();
    assert_eq!(
        summary(&out)["pairings"][2]["pentanomial"].as_array().unwrap().iter().flat_map(Value::as_u64).sum::<u64>(),
        10
    );
}

#[test]
fn engines_that_vary_their_play_go_on_from_a_single_opening() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "belgian"));
    play(&out, &[&SELF, &BRIEF, &["--each", "option.Level=1", "--games", "20", "--book", &book]]).succeeded();
    assert_eq!([&summary(&out)["games"], &summary(&out)["repeated_pairs"]], [20, 0]);
}

#[test]
fn a_copy_adds_no_evidence() {
    let scratch = Scratch::new();
    // The second folder has a game with no partner.
    for fixture in ["match-v1", "match-v1-begun"] {
        let (folder, copy) = (format!("{ROOT}/tests/data/{fixture}"), copy_of(fixture, &scratch, fixture));
        assert_eq!(estimates(&json_report(&[&folder, &copy])), estimates(&json_report(&[&folder])));
    }
    let folder = format!("{ROOT}/tests/data/match-v1");
    let with_its_games = json_report(&[&folder, &scratch.path("match-v1/games.apgn")]);
    assert_eq!(estimates(&with_its_games), estimates(&json_report(&[&folder])));

    let results = results_file(&scratch, &[["a", "b", "1-0"]; 3]);
    assert_eq!(json_report(&[&results, &scratch.write("copy.apgn", read(&results))]), json_report(&[&results]));
}
