//! Folders that earlier releases wrote.

use serde_json::Value;

use super::support::*;

/// Later releases may add keys, and may round the last digits differently.
fn assert_has_all_of(new: &Value, old: &Value) {
    match old {
        Value::Object(keys) => keys.iter().for_each(|(key, old)| assert_has_all_of(&new[key], old)),
        Value::Array(items) => items.iter().enumerate().for_each(|(nth, old)| assert_has_all_of(&new[nth], old)),
        Value::Number(number) => {
            assert!((new.as_f64().unwrap() - number.as_f64().unwrap()).abs() < 1e-3, "{new} {old}")
        }
        _ => assert_eq!(new, old),
    }
}

#[test]
fn a_report_has_the_figures_of_the_stored_summary() {
    for fixture in ["match-v1", "match-v2"] {
        let folder = format!("{ROOT}/tests/data/{fixture}");
        assert_has_all_of(&json_report(&[&folder]), &summary(&folder));
    }
}

#[test]
fn a_folder_of_format_1_keeps_the_openings_that_it_began_with() {
    let scratch = Scratch::new();
    let engines = ["--engine", "cmd=self,name=a", "--engine", "cmd=self,name=b", "--engine", "cmd=self,name=c"];
    let as_it_began = [engines.as_slice(), &BRIEF, &["--games", "4", "--layout", "all", "--seed", "9"]].concat();
    for (name, flags) in [("bare", vec![]), ("flagged", as_it_began)] {
        let out = copy_of("match-v1-begun", &scratch, name);
        let (stored, begun) = (read(format!("{out}/games.apgn")), tags(&out, "FEN"));
        assert_eq!(begun.len(), 3);
        resume(&out, &flags).succeeded();
        assert!(read(format!("{out}/games.apgn")).starts_with(&stored));
        let starts = openings(&out);
        assert_eq!(starts, [[&*begun[0]; 6], [&*starts[6]; 6]].concat());
        resume(&out, &["--seed", "1"]).failed_with("differs in its openings or seed");
    }
}

#[test]
fn a_folder_of_format_2_resumes_with_the_book_of_games_that_it_began_with() {
    let scratch = Scratch::new();
    let out = copy_of("match-v2", &scratch, "out");
    let (stored, book) = (read(format!("{out}/games.apgn")), format!("{ROOT}/tests/data/match-v2/book.apgn"));
    let finished = resume(&out, &["--games", "4", "--book", &book]);
    assert!(finished.stderr.contains("no way to check that its engines"), "{}", finished.stderr);
    finished.succeeded();
    assert!(read(format!("{out}/games.apgn")).starts_with(&stored));
    let starts = tags(&out, "FEN");
    assert_eq!(starts, [[&*starts[0]; 6], [&*starts[6]; 6]].concat());
}
