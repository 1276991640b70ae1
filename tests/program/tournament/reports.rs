use serde_json::{Value, json};

use super::support::*;

#[test]
fn matches_with_the_engines_in_opposite_order_add_up() {
    let scratch = Scratch::new();
    let ids = scratch.path("ids");
    let [first, second] = ["crash", "illegal"].map(|fault| format!("{},arg={fault},arg={ids}", mock("faulty")));
    let sides = [["cmd=self", "cmd=self,option.Level=1"], [&first, &second]];
    for (nth, [one, other]) in sides.into_iter().enumerate() {
        let folders = [[one, other], [other, one]].map(|[first, second]| {
            let out = scratch.path(&format!("{nth}-{}", first.len()));
            play(&out, &[&["--engine", first, "--engine", second, "--games", "2"], &BRIEF]).succeeded();
            out
        });
        let names = |out| [0, 1].map(|engine| summary(out)["engines"][engine]["name"].clone());
        let ([one, other], swapped) = (names(&folders[0]), names(&folders[1]));
        assert_eq!([other, one], swapped);
        assert_eq!(json_report(&[&folders[0], &folders[1]])["engines"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn one_name_for_two_set_ups_is_refused() {
    let scratch = Scratch::new();
    let [plain, longer, weaker, at_odds] =
        [("", "1"), ("", "2"), (",option.Level=1", "1"), (",nodes=2", "1")].map(|(keys, nodes)| {
            let (out, engine) = (scratch.path(&format!("out{keys}{nodes}")), format!("cmd=self,name=a{keys}"));
            let flags = ["--engine", &engine, "--engine", "self,name=b", "--games", "1", "--max-plies", "12"];
            play(&out, &[&flags, &["--nodes", nodes]]).succeeded();
            out
        });
    assert_eq!(json_report(&[&plain, &longer])["games"], 2);
    for other in [&weaker, &at_odds] {
        report(&[&plain, other]).failed_with("\"a\" is set up otherwise in ");
        assert_eq!(json_report(&[&plain, other, "--by-name"])["games"], 2);
    }
}

#[test]
fn forfeits_between_different_engines_are_no_duplicates() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "belgian"));
    let each = format!("{},arg=crash,arg={}", mock("faulty"), scratch.path("ids"));
    let engines = ["--each", &each, "--engine", "name=a", "--engine", "name=b", "--engine", "name=c"];
    let printed = play(&out, &[&engines, &BRIEF, &["--games", "3", "--book", &book]]).succeeded();
    // Only each pairing's third game repeats its first.
    assert_eq!([&summary(&out)["games"], &summary(&out)["duplicates"]], [9, 3]);
    assert_eq!(summary(&out)["engines"][0]["forfeit_causes"], json!({"crashed": 4}));
    assert!(printed.contains("Forfeits of a: crashed (4)"), "{printed}");
}

#[test]
fn a_clean_sweep_shows_its_one_bound() {
    let scratch = Scratch::new();
    let file = results_file(&scratch, &[["a", "b", "1-0"], ["b", "a", "0-1"]].repeat(4));
    let printed = report(&[&file, "--html", &scratch.path("page.html")]).succeeded();
    assert!(printed.contains("a against b: +8 =0 -0 (100.0%), Elo at least +83, pairs [0, 0, 0, 0, 4]"), "{printed}");
    for shown in [
        printed,
        read(scratch.path("page.html")).rsplit("</style>").next().unwrap().split("<script").collect::<Vec<_>>()[0]
            .into(),
    ] {
        assert!(shown.contains("at least +42") && shown.contains("at most -42") && !shown.contains("inf"), "{shown}");
    }
    assert_eq!(json_report(&[&file])["engines"][0]["rating_interval"][1], Value::Null);
}

#[test]
fn a_file_of_games_gives_a_crosstable_and_a_spreadsheet_in_which_names_stay_text() {
    let scratch = Scratch::new();
    let (formula, markup) = ("=1+1", "</script><img src=x>, Jr");
    let results = [
        ["Ada", formula, "1-0"],
        ["Ada", formula, "1/2-1/2"],
        [markup, "Ada", "0-1"],
        [formula, markup, "1-0"],
        ["Ada", markup, "*"],
    ];
    let (file, page) = (results_file(&scratch, &results), scratch.path("page.html"));
    let finished = report(&[&file, "--html", &page]);
    assert!(finished.stderr.contains("1 of its games are left out"), "{}", finished.stderr);
    let lines: Vec<_> =
        finished.succeeded().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(lines[5..8], ["Crosstable 1 2 3", "1 Ada - 1.5/2 1/1", "2 =1+1 0.5/2 - 1/1"]);
    // Games that are not in pairs still give a difference.
    assert!(lines[10].starts_with("Ada against =1+1: +1 =1 -0 (75.0%), Elo +191 ["), "{lines:?}");
    assert!(!read(page).contains("<img"));

    let standings = report(&[&file, "--csv"]).succeeded();
    let rows: Vec<_> = standings.lines().collect();
    assert!(rows[0].ends_with(&format!(",against Ada,against '=1+1,\"against {markup}\"")), "{standings}");
    assert!(rows[2].starts_with("2,'=1+1,") && rows[2].ends_with(",1.5,50,3,1,1,1,0,0,,0.5,,1"), "{standings}");
    let games = report(&["--csv=games", &file]).succeeded();
    assert!(games.lines().nth(4).unwrap().starts_with(&format!("4,'=1+1,\"'{markup}\",1,0,,0,,ss1SS/")), "{games}");

    report(&[&scratch.write("list", "belgian\nstandard")]).failed_with("expected games with a Result");
}

#[test]
fn a_folders_games_give_the_same_figures_as_a_bare_file_and_one_can_be_taken_out() {
    let scratch = Scratch::new();
    let (folder, copy) = (format!("{ROOT}/tests/data/match-v1"), copy_of("match-v1", &scratch, "copy"));
    let (whole, bare) = (json_report(&[&folder]), json_report(&[&format!("{folder}/games.apgn")]));
    assert_eq!([&bare["engines"], &bare["pairings"]], [&whole["engines"], &whole["pairings"]]);

    let game = report(&[&folder, "--game", "3"]).succeeded();
    assert!(game.contains("[Round \"3\"]") && game.matches("[Event ").count() == 1, "{game}");
    assert_eq!(run(&["convert", "-", "--to", "fen"], &game).succeeded().lines().count(), 1);
    report(&[&folder, "--game", "5"]).failed_with("there is no game 5");
    report(&[&folder, &copy, "--game", "3"]).failed_with("has a game 3 too");
    report(&[&folder, &copy, "--out", &scratch.path("merged")]).failed_with("do not overlap");
    assert!(!std::fs::exists(scratch.path("merged")).unwrap());
}

#[test]
#[cfg(target_os = "linux")]
fn merging_holds_no_games_in_memory() {
    let scratch = Scratch::new();
    let (folder, merged) = (copy_of("match-v1", &scratch, "folder"), scratch.path("merged"));
    let moves = "c3d3 {+0.10/5 0.001s} g5f5 {-0.10/5 0.001s} d3c3 f5g5\n".repeat(100);
    let game = |round| format!("[Event \"e\"]\n[Round \"{round}\"]\n[Variant \"standard\"]\n\n{moves}1-0\n\n");
    scratch.write("folder/games.apgn", (1..=1000).rev().map(game).collect::<String>());
    // The games would take over 30 MiB.
    let limited = ["-c", "ulimit -d 12000; exec \"$0\" \"$@\"", PROGRAM, "report", &folder, "--out", &merged];
    finish(std::process::Command::new("sh").args(limited), "").succeeded();
    assert_eq!(tags(&merged, "Round"), (1..=1000).map(|round| round.to_string()).collect::<Vec<_>>());
}

#[test]
fn one_name_in_two_encodings_is_one_player_and_in_two_cases_is_two() {
    let scratch = Scratch::new();
    let file = results_file(&scratch, &[["Zo\u{eb}", "Ada", "1-0"], ["ada", "Zoe\u{308}", "0-1"]]);
    let warnings = report(&[&file]).stderr;
    assert!(warnings.contains("\"Ada\" and \"ada\" differ only in case"), "{warnings}");
    let out = scratch.path("out");
    play(&out, &[&["--engine", "self,name=Zoe\u{308}", "--engine", "self,name=Ada", "--games", "1"], &BRIEF])
        .succeeded();
    let engines = &json_report(&[&out, &file])["engines"];
    assert_eq!(
        (engines.as_array().unwrap().len(), &engines[0]["name"], &engines[0]["wins"]),
        (3, &json!("Zo\u{eb}"), &json!(2))
    );
}

#[test]
fn names_stay_text_under_any_separator() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    let engines = ["--engine", "self,name=Bot;=1+1", "--engine", "self,name=a\x1b[2J\t=2| @b (Level=3) - c"];
    play(&out, &[&engines, &BRIEF, &["--games", "1"]]).succeeded();
    for rows in ["--csv", "--csv=games"] {
        let table = report(&[&out, rows]).succeeded();
        assert!(
            table.contains(",\"Bot;'=1+1\",") && table.contains(",a\\u{1b}[2J\\t=2| '@b (Level=3) - c,"),
            "{table}"
        );
        assert!(!table.contains(";=") && !table.contains(['\x1b', '\t']), "{table}");
    }
}

#[test]
fn results_with_no_moves_and_no_start_are_rated_and_are_no_repeats() {
    let scratch = Scratch::new();
    let game = "[Black \"a\"]\n[White \"b\"]\n[Result \"1-0\"]\n\n";
    let file =
        scratch.write("results.pgn", format!("{game}1-0\n\n{game}{game}1. a1b2 1-0\n\n{}", game.replace("1-0", "0-1")));
    let finished = report(&[&file]);
    assert_eq!(finished.stderr, "");
    let printed = finished.succeeded();
    assert!(printed.contains("+3 =0 -1 (75.0%), Elo +191 [") && printed.contains("0 of them duplicates"), "{printed}");
    // What does need a start leaves it out, or says that it is a guess.
    assert!(report(&[&file, "--csv=games"]).succeeded().contains("\n1,a,b,1,0,,0,,\n"));
    assert!(report(&[&file, "--html", &scratch.path("page.html")]).stderr.contains("name no start (4)"));
}

#[test]
fn an_anchor_fixes_one_rating_and_the_intervals_are_relative_to_it() {
    let scratch = Scratch::new();
    let results =
        [[["a", "b (x=1)", "1-0"]; 30].as_slice(), &[["a", "b (x=1)", "0-1"]; 10], &[["c", "d", "1/2-1/2"]]].concat();
    let file = results_file(&scratch, &results);
    let (plain, anchored) = (json_report(&[&file]), json_report(&[&file, "--anchor", "b (x=1)=1500"]));
    assert_eq!(anchored["engines"][1]["rating_interval"], json!([1500.0, 1500.0]));
    for figure in ["/engines/0/rating", "/engines/0/rating_interval/0", "/engines/0/rating_interval/1"] {
        // With a mean of 0, each of two engines has half of the lead.
        let [half, whole] = [&plain, &anchored].map(|summary| summary.pointer(figure).unwrap().as_f64().unwrap());
        assert!((1500.0 + 2.0 * half - whole).abs() < 0.01, "{figure}: {half} {whole}");
    }
    assert_eq!(anchored["engines"][2], plain["engines"][2]);
    report(&[&file, "--anchor", "e=0"]).failed_with("there is no engine \"e\", but there are \"a\", ");
}
