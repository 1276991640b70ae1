use super::support::*;

const FOE: [&str; 4] = ["--engine", "cmd=self,name=foe,nodes=1", "--games", "1"];

#[test]
fn the_margin_is_one_allowance_a_game() {
    let scratch = Scratch::new();
    for (limit, habit) in [(["--tc", "0.1+0.01"], "slow,arg=0.5"), (["--movetime", "100"], "slow,arg=0.9")] {
        let out = scratch.path(limit[0]);
        play(&out, &[&["--engine", &with_habit(habit), "--max-plies", "30"], &limit, &FOE]).succeeded();
        assert!(
            tags(&out, "Termination")[0].starts_with("forfeit: Black timed out"),
            "{:?}",
            tags(&out, "Termination")
        );
        assert!(read(format!("{out}/games.apgn")).matches("s}").count() <= 5);
    }
}

#[cfg(unix)]
#[test]
fn time_in_which_the_referee_is_suspended_is_not_charged() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "belgian"));
    let flags = ["--engine", &with_habit("suspending"), "--movetime", "1", "--max-plies", "1", "--book", &book];
    play(&out, &[&flags, &FOE]).succeeded();
    assert_eq!(tags(&out, "Termination"), ["maxplies"]);
}

#[test]
fn the_summary_has_each_engines_overruns_and_mean_time() {
    let scratch = Scratch::new();
    let book = scratch.write("book", "belgian");
    for limit in [["--tc", "0.01"], ["--movetime", "10"]] {
        let out = scratch.path(limit[0]);
        let flags = ["--engine", &with_habit("slow,arg=0.05"), "--max-plies", "6", "--book", &book];
        play(&out, &[&flags, &limit, &PATIENT, &FOE]).succeeded();
        let engines = &summary(&out)["engines"];
        assert_eq!([&engines[0]["overruns"], &engines[1]["overruns"], &engines[0]["forfeits"]], [3, 0, 0]);
        assert!(engines[0]["mean_move_ms"].as_f64().unwrap() >= 50.0);
        assert_eq!(json_report(&[&out])["engines"], *engines);
    }
}

#[test]
fn each_dialect_is_told_of_periods_and_delays_in_its_own_words() {
    let scratch = Scratch::new();
    let (out, log, book) = (scratch.path("out"), scratch.path("log"), scratch.write("book", "belgian"));
    let engines = ["--engine", "self,name=uci", "--engine", "self,name=ugi,proto=ugi", "--each", "option.Level=1"];
    let flags = ["--tc", "2/60d600", "--games", "1", "--max-plies", "6", "--book", &book, "--log", &log];
    play(&out, &[&engines, &flags]).succeeded();
    let searches = |name| starting_with(&traffic(&log, name, '>'), "go ").join("\n");
    let told = |[black, white]: [u32; 2], moves| {
        format!("go btime {black}000 wtime {white}000 binc 0 winc 0 bdelay 600000 wdelay 600000 movestogo {moves}")
    };
    assert_eq!(searches("uci"), [told([60, 60], 2), told([60, 60], 1), told([120, 120], 2)].join("\n"));
    assert!(searches("ugi").starts_with("go p1time 660000 p2time 660000 p1inc 600000 p2inc 600000\n"));
    assert_eq!(tags(&out, "TimeControl"), ["2/60d600"]);
}

#[test]
fn an_engine_ponders_on_hits_and_misses() {
    let scratch = Scratch::new();
    let (out, log, book) = (scratch.path("out"), scratch.path("log"), scratch.write("book", "standard"));
    let engines = [("black", "c3d3 g5f5 d3c3 f5g5 c3d3 g5f5"), ("white", "g5f5 - g7f7 - f7g7 -")]
        .map(|(name, moves)| format!("{},name={name},arg={moves}", mock("scripted")));
    let flags = ["--ponder", "--tc", "600", "--games", "1", "--max-plies", "6", "--book", &book, "--log", &log];
    play(&out, &[&["--engine", &engines[0], "--engine", &engines[1]], &flags]).succeeded();
    assert_eq!(tags(&out, "Termination"), ["maxplies"]);
    let sent = traffic(&log, "black", '>');
    let game = sent.iter().skip_while(|line| !line.starts_with("position")).filter(|line| *line != "quit");
    let told: Vec<_> = game.map(|line| line.rsplit(" 0 1").next().unwrap().split(" btime").next().unwrap()).collect();
    // It is told its guess, and after the miss the real move. It does not ponder on a move that would end the game.
    assert_eq!(
        told.join("|"),
        "|go| moves c3d3 g5f5|go ponder|ponderhit| moves c3d3 g5f5 d3c3 f5g5|go ponder|stop| moves c3d3 g5f5 d3c3 g7f7|go"
    );
    assert!(sent.contains(&"setoption name Ponder value true".to_owned()));
    // The score of a search that began on the foe's time is kept, from among more lines than a pipe holds.
    assert!(read(format!("{out}/games.apgn")).contains("d3c3 {+0.07/3000 "));
}

#[test]
fn the_time_to_stop_pondering_is_on_the_clock() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "standard"));
    let engines =
        ["c3d3 g5f5 d3c3 f5g5,arg=8", "g7f7 - f7g7 -"].map(|moves| format!("{},arg={moves}", mock("scripted")));
    let flags = ["--ponder", "--tc", "1", "--margin", "1", "--games", "1", "--max-plies", "4", "--book", &book];
    play(&out, &[&["--engine", &engines[0], "--engine", &engines[1]], &flags]).succeeded();
    assert_eq!(tags(&out, "Termination"), ["forfeit: Black timed out when told to stop pondering"]);
}

#[test]
fn this_engine_ponders_through_whole_games() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    play(&out, &[&SELF, &PATIENT, &["--ponder", "--movetime", "5", "--games", "2", "--max-plies", "30"]]).succeeded();
    assert!(tags(&out, "Termination").iter().all(|tag| !tag.starts_with("forfeit")), "{:?}", tags(&out, "Termination"));
}
