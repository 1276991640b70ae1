use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sumito::{
    Layout,
    records::{NodeId, Note, Record, Tree},
};

use crate::harness::*;

/// Black misses the win `e7e8`, and White takes its own.
const TAGS: &str = "[Black \"<b>&\"]\n[FEN \"5/6/7/8/Sss3SSs/8/7/6/5 5 5 b 0 9\"]\n\n";
const OWN_COMMENT: &str = "{[%eval #1] Blunder.}";
const BEST_LINE: &str = "(9. e7e8 {[%eval #-1] Best line.})";
const SIGNED_LINE: &str = "(9. e7e8 {[%eval #-1] Best line. (Sumito)})";
const SUMMARY: &str = "{Black: accuracy 0%, 0 inaccuracies, 0 mistakes, 1 blunder. \
                       White: accuracy 100%, 0 inaccuracies, 0 mistakes, 0 blunders.}";

fn annotate(text: &str) -> String {
    run(&["annotate", "-", "--depth", "2", "--jobs", "1"], text).succeeded()
}

/// The annotated moves on one line, which a second run must leave as they are.
fn annotated_moves(text: &str) -> String {
    let annotated = annotate(text);
    assert_eq!(annotate(&annotated), annotated);
    annotated.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn a_missed_win_gets_a_mark_a_variation_and_a_place_in_the_summary() {
    let game = format!("{TAGS}9. e7f7 {{Oops}} e3e2 0-1");
    assert_eq!(
        annotated_moves(&game),
        format!("9. e7f7?? {{Oops}} {OWN_COMMENT} {BEST_LINE} 9... e3e2 {{[%eval #1]}} {SUMMARY} 0-1")
    );
    let scratch = Scratch::new();
    run(&["annotate", "-", "--depth", "2", "--svg", &scratch.path("graph.svg")], &game).succeeded();
    assert!(read(scratch.path("graph.svg")).contains(">&lt;b&gt;&amp; (Black) against White: White won<"));
}

#[test]
fn a_book_move_counts_for_neither_player() {
    let annotated = annotated_moves(&format!("{TAGS}9. e7f7 {{book}} e3e2 0-1"));
    assert!(annotated.contains("{Black: no moves. White: accuracy 100%,"), "{annotated}");
}

#[test]
fn peoples_comments_marks_and_lines_are_kept() {
    let theirs = "9. e7f7?? {[%eval -0.25] [%clk 0:05:00] my idea}";
    assert_eq!(
        annotated_moves(&format!("[Annotator \"Ada\"]\n{TAGS}{theirs} (9. e7e8) e3e2 0-1 {{Last}}")),
        format!(
            "{theirs} {{[%eval #1] Blunder, by the engine. (Sumito)}} (9. e7e8) {SIGNED_LINE} \
             9... e3e2 {{Last}} {{[%eval #1] (Sumito)}} {SUMMARY} 0-1"
        )
    );
    assert!(annotate(&format!("[Annotator \"Ada\"]\n{TAGS}*")).contains("[Annotator \"Ada\"]"));
}

#[test]
fn another_annotators_scores_are_kept_although_they_look_like_ours() {
    let (first, second) = ("9. e7f7? {[%eval +0.50] Mistake.}", "9... e3e2 {[%eval #1]}");
    let theirs = format!("[Annotator \"OtherBot\"]\n{TAGS}{first} (9. e8d8 {{[%eval -0.10] Best line.}}) {second} 0-1");
    let annotated = annotated_moves(&theirs);
    assert!(
        [first, second, "(9. e8d8 {[%eval -0.10] Best line.})"].iter().all(|it| annotated.contains(it)),
        "{annotated}"
    );

    // They also stay if they were added after ours, or on moves that were played after our summary.
    let added = annotate(&format!("{TAGS}9. e7f7 *")).replace(OWN_COMMENT, &format!("{OWN_COMMENT} {{[%eval +0.77]}}"));
    let played_on = format!("{} e3e2 {{[%eval +0.88]}} *", added.trim_end().trim_end_matches('*'));
    let annotated = annotated_moves(&played_on);
    assert!(annotated.contains("{[%eval +0.77]}") && annotated.contains("{[%eval +0.88]}"), "{annotated}");
}

#[test]
fn an_earlier_run_is_replaced_but_not_what_was_added_to_it() {
    let stale = "9. e7f7?! {[%eval +0.20] Inaccuracy. Mine.} (9. e8d8 {[%eval -0.10] Best line.}) \
                 (9. e8d7 {Why?} 9... e2f2 {[%eval -0.10] Best line.}) \
                 9... e3e2? {[%eval +1.00] Mistake. Better: 9... e2f2 10. f7f6 (+2.00)} 0-1";
    assert_eq!(
        annotated_moves(&format!("[Annotator \"Sumito 0.1.0\"]\n{TAGS}{stale}")),
        format!(
            "9. e7f7?? {{Mine.}} {{[%eval #1] Blunder. (Sumito)}} (9. e8d7 {{Why?}} 9... e2f2 {{[%eval -0.10] Best line.}}) \
             {SIGNED_LINE} 9... e3e2 {{[%eval #1] (Sumito)}} {SUMMARY} 0-1"
        )
    );
}

#[test]
fn annotating_random_games_twice_gives_what_once_does() {
    let mut rng = ChaCha8Rng::seed_from_u64(11);
    let notes = ["[%clk 0:01:00]", "[%eval +0.10]", "[%eval 0.3] Blunder.", "Black: to play."];
    let (mut file, mut written) = (String::new(), 0);
    for _ in 0..20 {
        let mut tree = Tree::new(Layout::ALL.choose(&mut rng).unwrap().position());
        let mut nodes = vec![NodeId::ROOT];
        for _ in 0..30 {
            let from = if rng.random_bool(0.8) { tree.end() } else { *nodes.choose(&mut rng).unwrap() };
            let node = tree.add(from, *tree.position(from).legal_moves().choose(&mut rng).unwrap()).unwrap();
            let mark = ["?", "??", "?!", "!", "$14"].choose(&mut rng).filter(|_| rng.random_bool(0.3));
            tree.notes_mut(node).extend(mark.map(|&mark| Note::Mark(mark.to_owned())));
            let comment = notes.choose(&mut rng).filter(|_| rng.random_bool(0.3));
            tree.notes_mut(node).extend(comment.map(|&text| Note::Comment(format!("{text} (mine)"))));
            written += usize::from(comment.is_some());
            nodes.push(node);
        }
        file += &Record::new(tree).to_string();
    }
    let once = annotate(&file);
    assert_eq!(annotate(&once), once);
    assert_eq!(notes.map(|text| once.matches(&format!("{{{text} (mine)}}")).count()).iter().sum::<usize>(), written);
    assert!(once.matches("Best line.").count() > 20 && once.contains("by the engine"));
}
