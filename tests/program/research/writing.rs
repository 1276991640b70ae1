//! What is written keeps the results, tags and comments that were read, or the writer says what it changed.

use sumito::{
    Notation,
    records::{Dropped, Limit, NodeId, Note, Record, Writer},
};

use super::reading::{AFTER, MOVES, TAGS, assert_reads, outcomes, rewritten};
use crate::harness::*;

fn convert(text: &str) -> Finished {
    run(&["convert", "-", "--to", "apgn"], text)
}

#[test]
fn a_result_is_understood_or_kept() {
    for (given, result) in [("6-3", "1-0"), ("0 : 6", "0-1"), ("Black gave up", "*")] {
        let finished = convert(&format!("[Result \"{given}\"]\n{TAGS}{MOVES} *"));
        assert_eq!(finished.stderr.contains("is not understood"), result == "*");
        let written = finished.succeeded();
        assert!(written.contains(&format!("[Result \"{result}\"]")), "{written}");
        assert!(written.contains(&format!("[OriginalResult \"{given}\"]")), "{written}");
        assert_eq!(convert(&written).succeeded(), written);
    }
    assert!(rewritten(&format!("{MOVES} 4-6"), "abapro").ends_with("c2c3 {4-6} 0-1"));
}

#[test]
fn a_sixth_ejection_is_written_as_the_result() {
    let written = convert(&format!("[FEN \"{WIN_IN_ONE}\"]\n\n1. e7e8 *")).succeeded();
    assert!(written.contains("[Result \"1-0\"]") && written.ends_with("1. e7e8 1-0\n\n"), "{written}");
}

#[test]
fn repeated_tags_and_a_variants_own_name_are_kept() {
    let tags = "[Source \"a book\"]\n[Source \"a site\"]\n[Variant \"club rules\"]\n[Position \"belgian\"]\n";
    let written = convert(&format!("{tags}\n{MOVES} *")).succeeded();
    for tag in ["[Source \"a book\"]", "[Source \"a site\"]", "[Layout \"club rules\"]"] {
        assert_eq!(written.matches(tag).count(), 1, "{written}");
    }
}

#[test]
fn a_comment_keeps_its_closing_brace() {
    let text = format!("{TAGS}1. a1b2 ; the set {{a1, b2}} :)\n(1. a2b3 ; or }} this\n) i5h5 *");
    let record: Record = convert(&text).succeeded().parse().unwrap();
    let notes: Vec<_> = record.tree.children(NodeId::ROOT).flat_map(|node| record.tree.notes(node).to_vec()).collect();
    assert_eq!(notes, ["the set {a1, b2} :)", "or } this"].map(|text| Note::Comment(text.to_owned())));
}

#[test]
fn a_tag_inside_a_comment_does_not_split_the_game() {
    let game = format!("{TAGS}{{As in\n[Event \"Final\"]\nof last year}} {MOVES} * {{See\n[Event \"Next\"]}}\n\n");
    assert_reads(game.repeat(2), &[AFTER; 2]);
    assert!(rewritten(&game, "abapro").starts_with("{As in [Event \"Final\"] of last year} 1. a1b2"));
    // A brace that is left open still costs only its own game, or else the loss is named.
    assert_eq!(outcomes(&format!("{TAGS}1. a1b2 {{open\n\n{TAGS}{{Next}} {MOVES} *"))[1], AFTER);
    assert!(outcomes(&format!("{TAGS}1. a1b2 {{open\n\n{TAGS}{MOVES} }} *"))[0].contains("is read as a comment"));
}

#[test]
fn the_writer_names_what_it_changes() {
    let drops = |edit: fn(&mut Record)| {
        let mut record: Record = MOVES.parse().unwrap();
        edit(&mut record);
        Writer::apgn(Notation::AbaPro).drops(&record)
    };
    fn comment(record: &mut Record, text: &str) {
        record.tree.notes_mut(NodeId::ROOT).push(Note::Comment(text.to_owned()));
    }
    assert_eq!(drops(|record| comment(record, "two\nlines")), [Dropped::ExactNotes]);
    assert_eq!(drops(|record| record.set_tag("Site", "two\nlines")), [Dropped::ExactTags]);
    assert_eq!(drops(|record| comment(record, &"x".repeat(Limit::CommentBytes.most() + 1))), [Dropped::Everything]);
    let nest = |record: &mut Record| {
        let (tree, mut node) = (&mut record.tree, NodeId::ROOT);
        for _ in 0..=Limit::Nesting.most() {
            let moves = tree.position(node).legal_moves();
            tree.add(node, moves[0]).unwrap();
            node = tree.add(node, moves[1]).unwrap();
        }
    };
    assert_eq!(drops(nest), [Dropped::DeepVariations]);
    assert!(convert(&format!("{MOVES} {{a\u{1b}b}}")).stderr.contains("apgn drops the exact text of a comment"));
}
