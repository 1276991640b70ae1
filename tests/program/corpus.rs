//! Real games and positions, from the folder that `SUMITO_CORPUS` names. They are not the project's to distribute.

use std::path::PathBuf;

use crate::harness::*;

fn corpus(name: &str) -> String {
    let folder = PathBuf::from(std::env::var_os("SUMITO_CORPUS").expect("SUMITO_CORPUS names the corpus folder"));
    folder.join(name).to_str().unwrap().to_owned()
}

fn table(name: &str) -> Vec<Vec<String>> {
    read(corpus(name)).lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

/// Each file of games, with the last positions.
fn game_files() -> [(String, String); 2] {
    ["migs", "championship-2026"]
        .map(|name| (corpus(&format!("games/{name}.apgn")), read(corpus(&format!("games/{name}.final.txt")))))
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn layouts_match() {
    for row in table("layouts.tsv") {
        let lines = replies(format!("position layout {}\nfen\nperft 1\nperft 2\nperft 3", row[0]));
        assert_eq!(
            [&lines[0][4..], field(&lines[1], "nodes"), field(&lines[2], "nodes"), field(&lines[3], "nodes")],
            row[1..]
        );
    }
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn the_further_layouts_match() {
    let (names, fens): (String, String) =
        table("more-layouts.tsv").iter().map(|row| (format!("{}\n", row[0]), format!("{}\n", row[1]))).unzip();
    assert_eq!((run(&["convert", "-", "--to", "fen"], &names).succeeded(), names.lines().count()), (fens, 39));
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn typed_files_give_the_positions_that_are_expected() {
    let rows: Vec<_> = table("typed/expected.tsv").into_iter().filter(|row| row[1].contains('/')).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let written = run(&["convert", &corpus(&format!("typed/{}", row[0])), "--to", "fen"], "").succeeded();
        assert!(written.lines().eq(row[1].split(" | ")), "{}: {written}", row[0]);
    }
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn files_that_invite_a_misreading_are_read_right_or_the_doubt_is_named() {
    let rows = table("misread/expected.tsv");
    let positions_of = |file: &str| rows.iter().find(|row| row[0] == file).unwrap()[2].replace(" | ", "\n") + "\n";
    for row in &rows {
        let (file, scratch) = (corpus(&format!("misread/{}", row[0])), Scratch::new());
        let (mut arguments, out): (Vec<_>, _) = (row[1].split(' ').collect(), scratch.path("match"));
        arguments.push(&file);
        if arguments[0] == "match" {
            arguments.extend([
                "--engine",
                "cmd=self,name=a",
                "--engine",
                "cmd=self,name=b",
                "--games",
                "4",
                "--depth",
                "1",
                "--out",
                &out,
            ]);
        }
        let finished = run(&arguments, "");
        let (said, shown) = (finished.stderr.clone(), finished.stdout.clone());
        let holds = match row[0].as_str() {
            "french-heading.txt" => said.contains("hollandaise") && said.contains("belgian-daisy is guessed"),
            "unknown-daisy.txt" => finished.failed_with("unknown layout").is_empty(),
            "index-table.txt" => said.contains("game 1: two starts are named"),
            "missing-line.txt" => said.contains("where move 3 is due"),
            "two-columns.txt" => finished.failed_with("the move numbers run 1, 3, 2, 4").is_empty(),
            "games-table.csv" => {
                let games = run(&["convert", &file, "--to", "apgn", "--position", "belgian"], "").succeeded();
                finished.succeeded() == positions_of("layout-and-moves.csv")
                    && ["[Black \"Ada\"]", "[White \"Ada\"]", "i9h8 a5b5 1-0", "i5h5 0-1"]
                        .iter()
                        .all(|it| games.contains(it))
            }
            "score-columns.csv" => finished.succeeded().trim() == row[2],
            "colour-column.csv" => said.contains("no side to move") && said.contains("\"color\""),
            "drawn-board.txt" => {
                let drawn = "3SS/sssSSS/1sssSS1/3s4/9/3S4/1SSSss1/SSSsss/3ss";
                said.is_empty()
                    && shown == run(&["convert", "-", "--to", "fen", "--position", drawn], "i9h8 a5b5").succeeded()
            }
            "opening-lines.txt" => {
                finished.succeeded();
                let played =
                    run(&["convert", &format!("{out}/games.apgn"), "--to", "fen", "--every-ply"], "").succeeded();
                positions_of("layout-and-moves.csv").lines().all(|fen| played.contains(fen))
            }
            "score-as-result.apgn" => shown.contains("[Result \"1-0\"]") && shown.contains("6-3"),
            "results-only.pgn" | "two-spellings.apgn" => {
                let table = run(&["report", &file, "--csv"], "").succeeded();
                let names: Vec<_> =
                    ["Ada", "Bo", "Zo"].map(|name| table.lines().skip(1).filter(|it| it.contains(name)).count()).into();
                table.lines().count() == 3 && names == if row[0] == "results-only.pgn" { [1, 1, 0] } else { [0, 1, 1] }
            }
            _ => finished.succeeded() == positions_of(&row[0]),
        };
        assert!(holds, "{}: expected {}\n{shown}{said}", row[0], row[2]);
    }
    assert_eq!(rows.len(), 17);
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn real_games_get_no_warning() {
    for (file, _) in game_files() {
        assert_eq!(run(&["convert", &file, "--to", "apgn"], "").stderr, "");
    }
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn real_games_go_through_the_protocol() {
    let (mut script, mut expected) = (String::new(), Vec::new());
    for (file, last_positions) in game_files() {
        for game in read(file).split("[Event ").skip(1) {
            let layout = game.split("[Variant \"").nth(1).unwrap().split('"').next().unwrap();
            let words = game.rsplit(']').next().unwrap().split_whitespace();
            let moves: Vec<_> = words.filter(|word| word.starts_with(char::is_alphabetic)).collect();
            script += &format!("position layout {layout} moves {}\nfen\n", moves.join(" "));
        }
        expected.extend(last_positions.lines().map(|fen| format!("fen {fen}")));
    }
    for row in table("games/playstrategy.tsv").iter().filter(|row| row[1] == "playstrategy") {
        script += &format!("position layout belgian moves {}\nfen\n", row[2]);
        expected.push(format!("fen {}", row[3]));
    }
    assert_eq!(expected.len(), 614);
    assert_eq!(replies(script), expected);
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn real_games_convert_and_survive_each_notation() {
    let mut sources: Vec<_> =
        game_files().into_iter().map(|(file, last)| (read(file), "apgn".to_owned(), last)).collect();
    sources.extend(table("games/playstrategy.tsv").into_iter().map(|row| {
        (row[2].clone(), if row[1] == "playstrategy" { "moves" } else { &row[1] }.to_owned(), format!("{}\n", row[3]))
    }));
    for (text, format, last_positions) in sources {
        let convert = |flags: &[&str]| run(&[&["convert", "-", "--from", &format], flags].concat(), &text).succeeded();
        assert_eq!(convert(&["--to", "fen"]), last_positions);
        for notation in ["abapro", "nacre", "playstrategy"] {
            let written = convert(&["--to", "apgn", "--notation", notation]);
            assert_eq!(run(&["convert", "-", "--to", "apgn"], &written).succeeded(), convert(&["--to", "apgn"]));
            assert_eq!(run(&["convert", "-", "--to", "fen"], &written).succeeded(), last_positions);
        }
    }
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn bcit_inputs_give_their_boards() {
    let sorted = |text: String| {
        let mut lines: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    let folders = std::fs::read_dir(corpus("bcit")).unwrap().flatten();
    let files = folders.flat_map(|folder| std::fs::read_dir(folder.path()).unwrap().flatten()).map(|file| file.path());
    let inputs: Vec<_> = files.filter(|file| file.extension().is_some_and(|extension| extension == "input")).collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let boards = run(&["convert", input.to_str().unwrap(), "--to", "bcit-board"], "").succeeded();
        assert_eq!(sorted(boards), sorted(read(input.with_extension("board"))), "{}", input.display());
    }
}

#[test]
#[ignore = "needs SUMITO_CORPUS"]
fn forced_wins_are_proved_and_found() {
    let (rows, mut engine, mut found) = (table("forced-wins.tsv"), Live::engine(), 0);
    for row in &rows {
        let mut firsts: Vec<_> = row[2].split(' ').collect();
        firsts.sort_unstable();
        assert_eq!(
            run(&["solve", "--position", &row[0], "--moves", "4"], "").succeeded(),
            format!("win {} {}\n", row[1], firsts.join(" "))
        );

        let lines = engine.ask(&format!("ucinewgame\nposition fen {}\ngo nodes 400000", row[0]), "bestmove");
        let info = assert_plays_legally(&lines, &row[0]);
        found += usize::from(info.contains(&format!(" mate {} ", row[1])) && firsts.contains(&field(info, "pv")));
    }
    assert!(rows.len() == 60 && found >= 58, "{found}");
}
