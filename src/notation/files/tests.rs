use proptest::prelude::*;

use super::*;
use crate::{
    notation::{NodeId, Notation, Note, Tree},
    rules::{
        Color, Game, Layout, Position,
        testing::{any_position, seeded},
    },
};

const MOVES: &str = "1. a1b2 i5h5 2. a2b3 i6h6 3. c2c3";
const LAST: &str = "3SS/sssSSS/1sssSS1/3s4/9/3S4/2SSSss/SSSsss/3ss 0 0 w 5 3";
const DAISY_CELLS: &str = "0a12b123c23g78h789i89_0a45b456c56g45h456i56";

fn read_as(bytes: &[u8], options: ReadOptions) -> Vec<Result<Record, ReadError>> {
    Reader::new(bytes, options).unwrap().collect()
}

/// Each record's last position, or its error.
fn last_positions(text: impl AsRef<[u8]>) -> Vec<String> {
    let show = |record: Result<Record, ReadError>| {
        record.map_or_else(|error| error.to_string(), |record| record.game().position().to_string())
    };
    read_as(text.as_ref(), ReadOptions::default()).into_iter().map(show).collect()
}

fn only_record(text: &str) -> Record {
    let [record] = read_as(text.as_bytes(), ReadOptions::default()).try_into().unwrap();
    record.unwrap()
}

fn write(record: &Record, format: OutputFormat) -> String {
    Writer { format, notation: Notation::AbaPro, every_ply: false }.text(record)
}

fn game(tags: &str, moves: &str) -> String {
    format!("[Event \"Test\"]\n[Variant \"belgian\"]\n{tags}\n{moves} *\n\n")
}

#[test]
fn a_game_reads_the_same_however_it_is_typed() {
    let clean = game("", MOVES);
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for encoded in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), utf16(u16::to_le_bytes)[2..].to_vec()] {
        assert_eq!(last_positions(encoded), [LAST]);
    }
    for text in [
        format!("\u{feff}{clean}\x1a"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " "),
        clean.replace(' ', "\u{a0}"),
        clean.to_uppercase(),
        format!("Belgian Daisy\n1. a first game\n\n{clean}"),
        format!("[Event “Test”]\n[P1 \"a\"]\n[Variant \"Abalone\"]\n\n{MOVES}"),
        game(
            "",
            "1.A1B2 I5H5 {a comment\n[over] two lines} 2.a2-b3!? $1 (2. b1c2 {)} (2. a2b2)) 2... i6h6 ; a remark\n3. c2xc7",
        ),
        MOVES.to_owned(),
        "a1d4,i5f5, a2c4; i6g6\nc2c5".to_owned(),
    ] {
        assert_eq!(last_positions(&text), [LAST], "{text}");
    }
}

#[test]
fn windows_1252_names_survive() {
    let records = read_as(b"[Black \"Ren\xe9\"]\n[Variant \"standard\"]\n\n*", ReadOptions::default());
    assert_eq!(records[0].as_ref().unwrap().tag("Black"), Some("René"));
}

#[test]
fn a_wrong_game_is_named_and_the_others_come_through() {
    for (wrong, message) in [
        (game("", "1. a1b2 i5h5\n2. a1b2"), "line 10, game 2: ply 3, a1b2: the side to move has no marble on a1"),
        (game("", "1. a1b2 {never closed"), "line 9, game 2: the { that opens here is never closed"),
        (game("[FEN \"5/6\"]\n", ""), "line 8, game 2: the FEN tag: \"5/6\" has 2 rows: expected a FEN with 9"),
        (game("[Round \"3]\n", MOVES), "line 8, game 2: the tag \"Round\" does not end with a quote and a bracket"),
        (
            game("[Result \"0-1\"]\n", "1. a1b2 1-0").replace('*', ""),
            "line 10, game 2: the moves end with 1-0, but the Result tag says 0-1",
        ),
        (
            game("", &format!("{{{}}}", "x".repeat(1 << 21))),
            "line 9, game 2: the comment is longer than the limit of 1 MiB",
        ),
        (game("", &"a1b2 ".repeat(100_001)), "line 9, game 2: the game has more than the limit of 100000 plies"),
    ] {
        assert_eq!(last_positions([game("", MOVES), wrong, game("", MOVES)].concat()), [LAST, message, LAST]);
    }
}

#[test]
fn an_endless_line_is_refused() {
    let records: Vec<_> = Reader::new(std::io::repeat(b'x'), ReadOptions::default()).unwrap().collect();
    assert_eq!(records, [Err(ReadError::at(1, Cause::Limit(Limit::LineBytes)))]);
}

#[test]
fn bare_moves_need_a_start_that_is_not_in_doubt() {
    assert_eq!(last_positions("c3c5d4"), ["sssss/ssssss/2sss2/8/9/3SSS2/7/SSSSSS/SSSSS 0 0 w 1 1"]);
    assert_eq!(last_positions(format!("{MOVES}\n{MOVES}")), [LAST, LAST]);
    assert!(last_positions("1. a1b2")[0].ends_with("fit both belgian-daisy and standard: name the start"));
    let from_daisy = ReadOptions { start: "belgian".parse().ok(), ..ReadOptions::default() };
    assert_eq!(read_as(b"1. a1b2", from_daisy)[0].as_ref().unwrap().game().start(), &from_daisy.start.unwrap());
}

#[test]
fn the_swapped_notation_is_read_only_when_named() {
    let swapped = "a1d4 e9e6 b1d3 f9f7 b3e3";
    assert!(last_positions(swapped)[0].ends_with("name the format playstrategy-2025"));
    let records = read_as(
        swapped.as_bytes(),
        ReadOptions { format: Some(InputFormat::PlayStrategy2025), ..ReadOptions::default() },
    );
    assert_eq!(records[0].as_ref().unwrap().game().position().to_string(), LAST);
}

#[test]
fn apgn_keeps_tags_notes_and_the_result() {
    let mut record = only_record(
        "[Site \"a \\\"b\\\" c:\\d\"]\n[Variant \"belgian\"]\n\n{First} 1. a1b2?! $6 (1. a2b3) i5h5 {Last} 0-1",
    );
    record.set_tag("White", "two\nlines\"]\\");
    let expected = r#"[Event "?"]
[Date "????.??.??"]
[Black "?"]
[White "two lines\"]\\"]
[Variant "belgian"]
[Result "0-1"]
[Notation "Aba-Pro"]
[Site "a \"b\" c:\\d"]

{First} 1. a1b2?! $6 (1. a2b3) 1... i5h5 {Last} 0-1

"#;
    assert_eq!(write(&record, OutputFormat::Apgn), expected);
    assert_eq!(write(&only_record(expected), OutputFormat::Apgn), expected);
}

#[test]
fn a_list_of_positions_may_come_from_a_spreadsheet() {
    let daisy = "belgian".parse::<Position>().unwrap().to_string();
    for text in [
        format!("# openings\n\n{daisy} # the usual\n"),
        format!("\"{daisy}\",,\n,,\n"),
        format!("name\tfen\tscore\nfirst\t{daisy}\t12\n"),
        daisy.replace(' ', ";"),
        format!("```\n{daisy},a remark\n```"),
        "Belgian Daisy".to_owned(),
        DAISY_CELLS.to_owned(),
        DAISY_CELLS.replace('_', ",").replace("a12b123", "ab12b3"),
    ] {
        assert_eq!(last_positions(&text), [daisy.as_str()], "{text}");
    }
    assert_eq!(
        last_positions(format!("{daisy}\n{daisy} x"))[1],
        "line 2: \"x\" after the FEN: expected at most six fields"
    );
}

#[test]
fn cells_lead_with_the_marbles_lost() {
    let record = only_record("1def4_3a12");
    assert_eq!(record.game().position().to_string(), "5/6/7/2S5/3S5/3S4/7/6/ss3 3 1 b 0 1");
    assert_eq!(write(&record, OutputFormat::Cells), "1d4e4f4_3a12\n");
    assert_eq!(last_positions("0a1_0a12"), ["line 1: a1 is listed for both colours"]);
}

#[test]
fn bcit_scores_by_the_missing_marbles_but_lists_moves_regardless() {
    let record = only_record("w\nA2b,A1w\n");
    assert_eq!(record.game().position().to_string(), "5/6/7/8/9/8/7/6/sS3 13 13 w 0 1");
    assert_eq!(write(&record, OutputFormat::BcitBoard), "A2b,B2w\nA2b,B1w\n");
    assert_eq!(last_positions("b\nA1b,A1w"), ["line 2: \"A1w\": the cell is listed twice"]);
}

#[test]
fn abalone95_takes_any_separator_and_keeps_its_colours() {
    let cells = format!("{}{}{}", "1".repeat(50), "0".repeat(8), "222");
    let spaced: String = cells.chars().flat_map(|digit| [digit, '\n']).collect();
    let clean = format!("255\n65280\n2\n7\n{spaced}");
    for text in [clean.clone(), format!("0xff, 0xFF00; 2 7\r\n{cells}\x1a"), clean.replace('\n', ",")] {
        let record = only_record(&text);
        assert_eq!(
            record.game().position().to_string(),
            "SSSSS/SSSSSS/SSSSSSS/SSSSSSSS/SSSSSSSSS/SSSSSSSS/SSSSSSS/6/2sss 2 7 b 0 1"
        );
        assert_eq!(record.tag("BlackColor"), Some("#ff0000"));
        assert_eq!(write(&only_record(&write(&record, OutputFormat::Apgn)), OutputFormat::Abalone95), clean);
    }
    assert_eq!(last_positions(&clean[..clean.len() - 2]), ["line 64: the file ends after 64 numbers: expected 65"]);
    assert_eq!(last_positions(clean.clone() + "0"), ["line 66: \"0\": expected no more than 65 numbers"]);
    assert_eq!(
        last_positions(clean.replace("0\n2\n2\n2", "0\n3\n2\n2")),
        ["line 63: \"3\": expected 0, 1 or 2 for a cell"]
    );
}

fn random_record(start: Position, choices: &[usize]) -> Record {
    let mut game = Game::new(start);
    for choice in choices {
        let moves = game.position().legal_moves();
        moves.get(choice % moves.len().max(1)).into_iter().for_each(|&next| game.play(next).unwrap());
    }
    Record::new(game)
}

/// A layout, or any position at any point of a game.
fn any_start() -> impl Strategy<Value = Position> {
    let later =
        (any_position(), 0..50_u32, 1..200_u32).prop_map(|(start, quiet, number)| start.with_counters(quiet, number));
    prop_oneof![(0..Layout::ALL.len()).prop_map(|nth| Layout::ALL[nth].position()), any_position(), later]
}

/// A note in the form that reading gives: a comment has single spaces.
fn any_note() -> impl Strategy<Value = Note> {
    let words = proptest::collection::vec("[^\\s\\pC}]{1,6}|[(){;\\[\"#%*]|1-0|1\\.|a1b2|\\[Event", 0..5);
    let words = words.prop_map(|words| words.join(" "));
    prop_oneof![
        "[a{(;]{0,2}\\}[a{}(;]{0,2}( b)?".prop_map(Note::Comment),
        "[!?]{1,2}|\\$[0-9]{1,3}|\\+-|=|±".prop_map(Note::Mark),
        words.clone().prop_map(Note::Comment),
        words.prop_map(Note::Introduction),
        "z9z9|a remark \\(inside\\)|\\{\\)\\} oops".prop_map(Note::Unplayable),
    ]
}

/// Each edit goes on from the last node, or from any other, and may leave a note there.
fn random_tree(start: Position, edits: Vec<(Option<usize>, usize, Option<Note>)>, promoted: usize) -> Tree {
    let (mut tree, mut nodes, mut notes) = (Tree::new(start), vec![NodeId::ROOT], Vec::new());
    for (from, choice, note) in edits {
        let from = nodes[from.unwrap_or(nodes.len() - 1) % nodes.len()];
        let moves = tree.position(from).legal_moves();
        nodes.extend(moves.get(choice % moves.len().max(1)).map(|&next| tree.add(from, next).unwrap()));
        notes.extend(note.map(|note| (from, note)));
    }
    tree.promote(nodes[promoted % nodes.len()]);
    for (node, note) in notes {
        match note {
            Note::Introduction(_) if tree.path(node).last().is_some_and(|&place| place > 0) => {
                tree.notes_mut(node).insert(0, note)
            }
            Note::Introduction(_) => {}
            _ => tree.notes_mut(node).push(note),
        }
    }
    tree
}

/// Text made of all that has a meaning in APGN.
const AWKWARD_TEXT: &str = "([a (){};\"\\\\%\\]\n\t\0]|\n\\[Event \"x\"\\]\n|1-0|a1b2){0,5}";

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_trees_read_back_unchanged(
        start in any_start(),
        edits in proptest::collection::vec((proptest::option::weighted(0.3, any::<usize>()), any::<usize>(), proptest::option::of(any_note())), 0..60),
        promoted in any::<usize>(),
        result in proptest::sample::select(vec![GameResult::Unknown, GameResult::Drawn, GameResult::Won(Color::White)]),
        name in "[\\PC\"”\\]\\\\ ]{0,12}|[a\"”\\]\\\\ ]{0,8}",
    ) {
        let mut record = Record { result, ..Record::new(random_tree(start, edits, promoted)) };
        record.set_tag("White", &name);
        for &notation in Notation::ALL {
            let text = Writer::apgn(notation).text(&record);
            let read = only_record(&text);
            prop_assert!(read.tree == record.tree, "{text}");
            prop_assert_eq!((read.result, read.tag("White")), (record.written_result(), Some(name.as_str())));
            prop_assert_eq!(Writer::apgn(notation).drops(&record), []);
            prop_assert_eq!(Writer::apgn(notation).text(&read), text.as_str());
            // A program that knows only APGN's own tags finds the same start.
            let without_fen: String = text.split_inclusive('\n').filter(|line| !line.starts_with("[FEN ")).collect();
            prop_assert!(only_record(&without_fen).game().start().repeats(&start), "{text}");
        }
    }

    #[test]
    fn any_text_reads_back_the_same_or_the_writer_names_the_change(
        edits in proptest::collection::vec(
            (proptest::option::weighted(0.4, any::<usize>()), any::<usize>(), proptest::option::weighted(0.2, (0..4_usize, AWKWARD_TEXT))),
            0..12,
        ),
        tags in proptest::collection::vec(("Event|Black|P1|Date|Source|Site|[a \"\\]]{0,2}", AWKWARD_TEXT), 0..3),
    ) {
        let kinds = [Note::Comment, Note::Comment, Note::Mark, Note::Unplayable];
        let edits = edits.into_iter().map(|(from, choice, note)| (from, choice, note.map(|(kind, text)| kinds[kind](text))));
        let record = Record { tags, ..Record::new(random_tree(Layout::STANDARD.position(), edits.collect(), 0)) };
        let (text, dropped) = Writer::apgn(Notation::AbaPro).checked_text(&record).unwrap();
        // Whatever the notes and tags hold, they never cost a move, split the game, or spill into the next one.
        let [read, next] = read_as(format!("{text}{}", game("", MOVES)).as_bytes(), ReadOptions::default()).try_into().unwrap();
        let read = read.unwrap();
        prop_assert_eq!(next.unwrap().game().position().to_string(), LAST);
        prop_assert_eq!(read.game(), record.game());
        prop_assert_eq!(read.tree != record.tree, dropped.contains(&Dropped::ExactNotes), "{}", text);
        // A blank date is written as APGN's unknown one.
        let is_kept = |tag: &(String, String)| read.tags.contains(tag) || (tag.0 == "Date" && tag.1.trim().is_empty());
        prop_assert!(record.tags.iter().all(is_kept) || dropped.contains(&Dropped::ExactTags), "{}", text);
    }

    #[test]
    fn what_is_written_is_read_back(start in any_position(), choices in [any::<usize>(); 20], name in "\\PC{0,30}") {
        let mut record = random_record(start, &choices);
        record.set_tag("Black", &name);
        for &notation in Notation::ALL {
            let read = only_record(&Writer::apgn(notation).text(&record));
            prop_assert_eq!((read.game(), read.tag("Black")), (record.game(), Some(name.as_str())));
        }
        let marbles_and_scores = |position: &Position| Color::ALL.map(|color| (position.marbles(color), position.score(color)));
        for format in [OutputFormat::Fen, OutputFormat::Cells, OutputFormat::Abalone95] {
            prop_assert_eq!(marbles_and_scores(only_record(&write(&record, format)).game().position()), marbles_and_scores(record.game().position()));
        }
    }

    #[test]
    fn mangled_files_never_panic_or_hang(
        start in any_position(),
        choices in [any::<usize>(); 10],
        edits in proptest::collection::vec((any::<usize>(), 0..4_usize, "[\\[\\]{}()\"\\\\;,_/#$!.*0-9a-iSsbw é“…\n\r\0-]{0,4}|\\PC"), 1..8),
        stray_byte in any::<(usize, u8)>(),
    ) {
        let edits_of_tree = choices.iter().map(|&choice| ((choice % 3 == 0).then_some(choice / 3), choice, None));
        let record = Record::new(random_tree(start, edits_of_tree.collect(), 0));
        let typed = [format!("id,name,fen\n1,\"a, b\",{start}\n"), format!("Game 1: {start}\n{MOVES}\nEnd\n")];
        for text in OutputFormat::ALL.iter().map(|&format| write(&record, format)).chain(typed) {
            let mut bytes = text.into_bytes();
            for (at, removed, added) in &edits {
                let at = at % (bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + removed), added.bytes());
            }
            bytes.insert(stray_byte.0 % (bytes.len() + 1), stray_byte.1);
            for format in InputFormat::ALL.iter().copied().map(Some).chain([None]) {
                let reader = Reader::new(bytes.as_slice(), ReadOptions { format, ..ReadOptions::default() }).unwrap();
                let results: Vec<_> = reader.take(bytes.len() + 1).collect();
                prop_assert!(results.len() <= bytes.len());
                for error in results.into_iter().filter_map(Result::err) {
                    prop_assert!(error.line >= 1 && !error.to_string().contains(char::is_control), "{error:?}");
                }
            }
        }
    }
}
