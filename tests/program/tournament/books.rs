use super::support::*;

/// Each game's moves that are marked as book moves.
fn book_moves(out: &str) -> Vec<String> {
    let text = read(format!("{out}/games.apgn"));
    let marked = |game: &str| {
        let words: Vec<_> = game.split_whitespace().collect();
        words.windows(2).filter(|pair| pair[1] == "{book}").map(|pair| pair[0]).collect::<Vec<_>>().join(" ")
    };
    text.split("[Event ").skip(1).map(marked).collect()
}

#[test]
fn games_are_cut_to_openings_whose_moves_the_records_keep() {
    let scratch = Scratch::new();
    let games = [("belgian", "1. a1b2 i5h5 2. a2b3"), ("belgian", "1. a1b2 i5h5 2. b1c2"), ("standard", "1. c3d3")];
    let book =
        scratch.write("book", games.map(|(layout, moves)| format!("[Variant \"{layout}\"]\n\n{moves} *\n\n")).concat());
    let (out, whole) = (scratch.path("out"), scratch.path("whole"));
    play(&out, &[&SELF, &BRIEF, &["--book", &book, "--book-plies", "2", "--games", "3", "--standoff", "3"]])
        .succeeded();
    resume(&out, &["--book", &book, "--book-plies", "1"]).failed_with("differs in its openings");
    resume(&out, &["--games", "4"]).succeeded();
    assert_eq!(book_moves(&out), ["a1b2 i5h5", "a1b2 i5h5", "c3d3", "c3d3"]);
    assert_eq!(tags(&out, "Variant"), ["belgian", "belgian", "standard", "standard"]);
    // A stand-off counts only the plies that the engines played.
    assert_eq!(tags(&out, "Plies"), ["5", "5", "4", "4"]);

    play(&whole, &[&SELF, &BRIEF, &["--book", &book, "--games", "3"]]).succeeded();
    assert_eq!(book_moves(&whole)[1..], ["a1b2 i5h5 a2b3", "a1b2 i5h5 b1c2"]);
}

#[test]
fn a_book_may_have_a_line_of_moves_for_each_opening() {
    let scratch = Scratch::new();
    let (out, book) = (scratch.path("out"), scratch.write("book", "Belgian Daisy\na1b2 i5h5\na2b3 i6h6\n"));
    play(&out, &[&SELF, &BRIEF, &["--book", &book, "--games", "3"]]).succeeded();
    assert_eq!(book_moves(&out)[1..], ["a1b2 i5h5", "a2b3 i6h6"]);
}

#[test]
fn the_referees_own_openings_begin_at_their_layout_and_survive_a_resume() {
    let scratch = Scratch::new();
    let (out, page) = (scratch.path("out"), scratch.path("page.html"));
    play(&out, &[&SELF, &BRIEF, &["--games", "3"]]).succeeded();
    resume(&out, &["--games", "4"]).succeeded();
    let moves = book_moves(&out);
    assert!(moves[0] == moves[1] && moves[1] != moves[2] && moves[2] == moves[3], "{moves:?}");
    assert!(moves.iter().all(|line| (6..=9).contains(&line.split(' ').count())), "{moves:?}");
    assert_eq!(tags(&out, "Variant"), ["belgian"; 4]);
    report(&[&out, "--html", &page]).succeeded();
    assert!(read(page).contains("<dt>Layout</dt><dd>belgian-daisy</dd>"));
    // With no schedule at hand, the pairs are found by their openings.
    assert_eq!(json_report(&[&format!("{out}/games.apgn")])["pentanomial"], summary(&out)["pentanomial"]);
}
