use super::support::*;

#[test]
fn a_reports_page_replaces_no_input_and_no_games() {
    let scratch = Scratch::new();
    let folder = copy_of("match-v1", &scratch, "folder");
    let (plan, link) = (format!("{folder}/match.json"), scratch.path("link.html"));
    std::fs::hard_link(&plan, &link).unwrap();
    let games = scratch.write("games.txt", read(format!("{folder}/games.apgn")));
    for (source, page, cause) in [
        (&games, &games, "it is also an input"),
        (&folder, &link, "it is also an input"),
        (&folder, &games, "of another kind"),
        (&games, &plan, "name of the page to write"),
    ] {
        let before = read(page);
        report(&[source, "--html", page]).failed_with(cause);
        assert_eq!(read(page), before);
    }
}

#[test]
fn a_log_is_added_to_no_input_and_no_games() {
    let scratch = Scratch::new();
    let (out, event) = (scratch.path("out"), scratch.write("event.toml", "book = 'book'"));
    let (book, bot) = (scratch.write("book", "belgian"), scratch.write("bot", "An argument names this file."));
    let games = results_file(&scratch, &[["a", "b", "1-0"]]);
    std::fs::rename(games, scratch.path("results")).unwrap();
    let engine = format!("{},arg={},arg={bot}", with_habit("none"), scratch.path("ids"));
    let start = |engine: &str, flags: &[&str]| {
        play(&out, &[&["--config", &event, "--engine", engine, "--engine", "self", "--games", "1"], &BRIEF, flags])
    };
    for file in [&event, &book, &bot, &scratch.path("results")] {
        let (before, refusal) = (read(file), format!("cannot write {file}"));
        start(&engine, &["--log", file]).failed_with(&refusal);
        start(&format!("{engine},stderr={file}"), &[]).failed_with(&refusal);
        assert_eq!(read(file), before);
    }
    run(&["check", &engine, "--log", &bot], "").failed_with("it is also an input");
    start(&engine, &["--log", &format!("{out}/games.apgn")]).failed_with("uses that name");
    assert!(!std::fs::exists(&out).unwrap());

    // A log, though it is full of positions, can be added to again.
    for flags in [[].as_slice(), &["--resume"]] {
        start(&engine, &[flags, &["--log", &scratch.path("log")]].concat()).succeeded();
    }
}
