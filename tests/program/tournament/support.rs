use std::{env::consts::EXE_SUFFIX, path::Path};

use serde_json::Value;

pub use crate::harness::*;

pub const SELF: [&str; 4] =
    ["--engine", "cmd=self,name=net", "--engine", "cmd=self,name=classic,option.EvalFile=classic"];
pub const QUICK: [&str; 4] = ["--nodes", "300", "--max-plies", "60"];
/// For tests in which the moves do not matter.
pub const BRIEF: [&str; 4] = ["--nodes", "1", "--max-plies", "14"];
/// No move is late on however busy a machine.
pub const PATIENT: [&str; 2] = ["--margin", "600000"];
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The program of `tests/engines`.
pub fn mock_program() -> String {
    let path = Path::new(PROGRAM).with_file_name(format!("examples/mock-engine{EXE_SUFFIX}"));
    assert!(path.is_file(), "build {} with `cargo build --examples`", path.display());
    path.to_str().unwrap().to_owned()
}

/// Copies that program into the scratch folder, and returns the copy's path.
pub fn copy_mock_program(scratch: &Scratch, name: &str) -> String {
    let path = scratch.path(&format!("{name}{EXE_SUFFIX}"));
    std::fs::copy(mock_program(), &path).unwrap();
    path
}

/// The keys that run one of its engines.
pub fn mock(name: &str) -> String {
    format!("cmd={},arg={name}", mock_program())
}

/// This program, with one of the mock wrapper's habits.
pub fn with_habit(habit: &str) -> String {
    format!("{},arg={PROGRAM},arg={habit}", mock("wrapper"))
}

pub fn arguments<'a>(out: &'a str, flags: &[&[&'a str]]) -> Vec<&'a str> {
    [&["match", "--out", out], flags.concat().as_slice()].concat()
}

pub fn play(out: &str, flags: &[&[&str]]) -> Finished {
    run(&arguments(out, flags), "")
}

pub fn report(arguments: &[&str]) -> Finished {
    run(&[&["report"], arguments].concat(), "")
}

pub fn json_report(sources: &[&str]) -> Value {
    serde_json::from_str(&report(&[sources, &["--json"]].concat()).succeeded()).unwrap()
}

pub fn summary(out: &str) -> Value {
    serde_json::from_str(&read(format!("{out}/summary.json"))).unwrap()
}

pub fn tags(out: &str, name: &str) -> Vec<String> {
    let (text, start) = (read(format!("{out}/games.apgn")), format!("[{name} \""));
    text.lines().filter_map(|line| Some(line.strip_prefix(&start)?.strip_suffix("\"]")?.to_owned())).collect()
}

/// The games in a fixed order, without their dates, and without their comments, which have times in them.
pub fn games(out: &str) -> Vec<String> {
    let text = read(format!("{out}/games.apgn"));
    let undated = text.lines().filter(|line| !line.starts_with("[Date ")).collect::<Vec<_>>().join("\n");
    let bare: String = undated.split('{').map(|part| part.rsplit('}').next().unwrap()).collect();
    let mut games: Vec<_> =
        bare.split("[Event ").skip(1).map(|game| game.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    games.sort();
    games
}

/// Waits until a running match has written `count` games.
pub fn wait_for_games(out: &str, count: usize) {
    wait_for("some games", || {
        std::fs::read_to_string(format!("{out}/games.apgn")).is_ok_and(|text| text.matches("[Event ").count() >= count)
    });
}

/// The lines in a log that one engine was sent, with `>`, or sent itself, with `<`.
pub fn traffic(log: &str, engine: &str, direction: char) -> Vec<String> {
    let (text, name, arrow) = (read(log), format!("Z {engine} ["), format!("] {direction} "));
    text.lines()
        .filter(|line| line.contains(&name))
        .filter_map(|line| Some(line.split_once(&arrow)?.1.into()))
        .collect()
}

/// A copy of a folder of `tests/data`.
pub fn copy_of(fixture: &str, scratch: &Scratch, name: &str) -> String {
    std::fs::create_dir(scratch.path(name)).unwrap();
    for file in ["match.json", "games.apgn"] {
        scratch.write(&format!("{name}/{file}"), read(format!("{ROOT}/tests/data/{fixture}/{file}")));
    }
    scratch.path(name)
}

/// Games with no moves, from Black, White and the result.
pub fn results_file(scratch: &Scratch, results: &[[&str; 3]]) -> String {
    let game = |[black, white, result]: &[&str; 3]| {
        format!(
            "[Black \"{black}\"]\n[White \"{white}\"]\n[Variant \"belgian\"]\n[Result \"{result}\"]\n\n{result}\n\n"
        )
    };
    scratch.write("games.apgn", results.iter().map(game).collect::<String>())
}

pub fn resume(out: &str, flags: &[&str]) -> Finished {
    run(&[&["match", "--resume", out], flags].concat(), "")
}

/// For each game, the FEN from which the engines took over.
pub fn openings(out: &str) -> Vec<String> {
    let rows = report(&[out, "--csv=games"]).succeeded();
    rows.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().to_owned()).collect()
}
