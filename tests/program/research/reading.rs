//! Files as people and other programs write them.

use sumito::records::{Limit, NodeId, Note, ReadOptions, Reader, Record};

use crate::harness::*;

pub const DAISY: &str = "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 0 0 b 0 1";
const CELLS: &str = "0a12b123c23g78h789i89_0a45b456c56g45h456i56";
const LATE: &str = "5/2S3/sSsS3/sssSs3/ss1SSS3/2Ss4/2SSS2/2S3/5 5 2 w 1 64";
/// These are legal only from Belgian Daisy, and lead to `AFTER`.
pub const MOVES: &str = "1. a1b2 i5h5 2. a2b3 i6h6 3. c2c3";
pub const AFTER: &str = "3SS/sssSSS/1sssSS1/3s4/9/3S4/2SSSss/SSSsss/3ss 0 0 w 5 3";
const AFTER_GERMAN: &str = "5/1s2SS/sss1SSS/1ss2SS1/3sS4/1SSS1ss1/SSS1sss/4ss/5 0 0 w 3 2";
pub const TAGS: &str = "[Event \"Test\"]\n[Variant \"belgian\"]\n\n";

/// Each record's last position or its error, after its warnings.
pub fn outcomes(text: &str) -> Vec<String> {
    let (mut reader, mut all) = (Reader::new(text.as_bytes(), ReadOptions::default()).unwrap(), Vec::new());
    loop {
        let record = reader.next();
        all.extend(reader.take_warnings().iter().map(|warning| format!("warning: {warning}")));
        match record {
            Some(record) => {
                all.push(record.map_or_else(|error| error.to_string(), |it| it.game().position().to_string()))
            }
            None => return all,
        }
    }
}

#[track_caller]
pub fn assert_reads(text: impl AsRef<str>, expected: &[&str]) {
    assert_eq!(outcomes(text.as_ref()), expected, "{}", text.as_ref());
}

/// The moves as they are written again, on one line.
pub fn rewritten(text: &str, notation: &str) -> String {
    let written = run(&["convert", "-", "--to", "apgn", "--notation", notation], text).succeeded();
    written.lines().filter(|line| !line.is_empty() && !line.starts_with('[')).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_position_tag_outranks_the_variant_and_carries_the_score() {
    let handicap = "[Position \"wwwww/wwwwww/2www2/8/9/8/2bbb2/bbbbbb/bbbbb-2b5w b\"]\n\n1. a1b2 i5h5 *";
    for variant in ["standard", "belgian", "custom", "alliances"] {
        let expected = "1ssss/ssssss/2sss2/3s4/9/3S4/2SSS2/SSSSSS/1SSSS 5 2 b 2 2";
        assert_reads(format!("[Variant \"{variant}\"]\n{handicap}"), &[expected]);
    }
    assert_reads(
        "[Variant \"custom\"]\n*",
        &["line 1, game 1: the variant \"custom\" needs a Position tag: name the start"],
    );
    assert_reads(
        format!("[FEN \"{LATE}\"]\n[Position \"{CELLS}\"]\n*"),
        &["warning: line 1, game 1: the FEN and Position tags differ, and the FEN is taken", LATE],
    );
    assert!(outcomes("[Variant \"GrandAbalone\"]\n*")[0].contains("Grand Abalone is not supported"));
}

#[test]
fn apgn_is_written_with_its_tags_in_order() {
    let game = format!(
        "[Site \"Ghent\"]\n[plies \"1\"]\n[Date \"2026-03-04\"]\n[Variant \"puzzle\"]\n[FEN \"{LATE}\"]\n\nf3e3 *"
    );
    let written = run(&["convert", "-", "--to", "apgn"], &game).succeeded();
    let expected = format!(
        r#"[Event "?"]
[Date "2026.03.04"]
[Black "?"]
[White "?"]
[Variant "custom"]
[Result "*"]
[Notation "Aba-Pro"]
[SetUp "1"]
[Position "5/2b3/wbwb3/wwwbw3/ww1bbb3/2bw4/2bbb2/2b3/5-2b5w w"]
[Plies "1"]
[FEN "{LATE}"]
[Layout "puzzle"]
[Site "Ghent"]

64... f3e3 *

"#
    );
    assert_eq!(written, expected);
    for variant in ["standard", "belgian", "swiss_daisy", "snakes_variant", "the_clearing", "the_wall"] {
        let written = run(&["convert", "-", "--to", "apgn"], variant).succeeded();
        assert!(written.contains(&format!("[Variant \"{variant}\"]")) && !written.contains("SetUp"), "{written}");
    }
}

#[test]
fn every_form_of_a_position_serves_everywhere() {
    let scratch = Scratch::new();
    for form in [DAISY, CELLS, "ww1bb/wwwbbb/1ww1bb1/8/9/8/1bb1ww1/bbbwww/bb1ww-0b0w b", "Belgian Daisy"] {
        for tag in ["FEN", "Position", "Variant"] {
            assert_reads(format!("[{tag} \"{form}\"]\n*"), &[DAISY]);
        }
        assert_reads(format!("id,position\n1,{form}\n"), &[DAISY]);
        assert_eq!(replies(format!("position fen {form}\nfen")), [format!("fen {DAISY}")]);
        assert_eq!(run(&["moves", "--position", form], "").succeeded().lines().count(), 52);
        assert_eq!(run(&["moves", &scratch.write("one", form)], "").succeeded().lines().count(), 52);
    }
    let from_stdin = run(&["moves", "--position", "-", "--side", "w"], &format!("\u{feff}{CELLS}\r\n")).succeeded();
    assert!(from_stdin.lines().all(|line| line.ends_with(" b 1 2")) && !from_stdin.is_empty());
    assert_eq!(outcomes("[FEN \"startpos\"]\n*"), outcomes("classical"));
    let for_white = run(&["convert", "-", "--to", "fen", "--position", CELLS, "--side", "w"], "1... i5h5").succeeded();
    assert!(for_white.ends_with(" b 1 2\n"), "{for_white}");
}

#[test]
fn variations_are_checked_and_converted_with_their_notes() {
    let game = format!("{TAGS}1. a1b2 ({{Or}} 1. a2b3!? {{sharp}} i5h5 (1... i6h6 $2 ; slow\n) 2. a1b2) i5h5 *");
    assert_eq!(
        rewritten(&game, "nacre"),
        "1. a1d4 ({Or} 1. a2c4!? {sharp} 1... i5f5 (1... i6g6 $2 {slow}) 2. a1d4) 1... i5f5 *"
    );
    let broken = format!("{TAGS}1. a1b2 (1. a2b3 i5h5 (1... e5e6 {{why}})) *");
    assert_eq!(rewritten(&broken, "nacre"), "1. a1d4 (1. a2c4 i5f5 (1... e5e6 {why})) *");
    assert_eq!(
        outcomes(&broken)[0],
        "warning: line 4, game 1: a variation is kept as text, since it does not replay: ply 2, e5e6: the side to move has no marble on e5"
    );
}

#[test]
fn variations_nested_past_the_limit_are_kept_as_text() {
    let nested = |depth: usize| {
        let opening: String =
            ["c3d3 g5f5 (", "g5f5 d3c3 (", "d3c3 f5g5 (", "f5g5 c3d3 ("].into_iter().cycle().take(depth).collect();
        let last = ["c3d3", "g5f5", "d3c3", "f5g5"][depth % 4];
        format!("[Variant \"standard\"]\n{opening}{last}{} *", ")".repeat(depth))
    };
    let most = Limit::Nesting.most();
    assert_eq!((nested(most).parse::<Record>().unwrap().tree.nesting(), outcomes(&nested(most)).len()), (most, 1));
    let record: Record = nested(2000).parse().unwrap();
    assert_eq!((record.tree.nesting(), record.to_string().matches('(').count()), (most, 2000));
    assert!(outcomes(&nested(2000))[0].ends_with("variations are nested deeper than the limit of 64"));
}

#[test]
fn comments_after_the_result_stay_with_their_game() {
    let file =
        format!("{TAGS}1. a1b2 1-0 {{Resigned}} on time\n\n{{over\ntwo lines}}\n\n{TAGS}{{Next}} 1. a1b2 0-1 {{Last}}");
    assert_eq!(
        rewritten(&file, "abapro"),
        "1. a1b2 {Resigned} {on time} {over two lines} 1-0 {Next} 1. a1b2 {Last} 0-1"
    );
    let record: Record = format!("{{First}}\n{MOVES}").parse().unwrap();
    assert_eq!(record.tree.notes(NodeId::ROOT), [Note::Comment("First".to_owned())]);
}

#[test]
fn pasted_moves_are_read_under_any_heading() {
    let rows = "1\ta1b2\ti5h5\n2\ta2b3\ti6h6\n3\tc2c3\n";
    for heading in [
        "[SomeApp] 2601011200\n[Notation] Aba-Pro\n[Score] 0 - 0\n",
        "Star player against Duel fan, 2026-03-04 18:30",
        "A fine position, I think",
    ] {
        assert_reads(format!("{heading}\nBelgian Daisy\n{MOVES}"), &[AFTER]);
        assert_eq!(outcomes(&format!("{heading}\n{MOVES}"))[1..], [AFTER]);
    }
    for text in [
        format!("Move\tBlack\tWhite\n{rows}"),
        format!("\"no\";\"black\";\"white\"\n\"{}\"", rows.trim().replace('\t', "\";\"").replace('\n', "\"\n\"")),
        format!("| # | B | W |\n|--|--|--|\n| {} |", rows.trim().replace('\t', " | ").replace('\n', " |\n| ")),
        "1x. A1B2\n1y. I5H5\n2x. A2B3\n2y. I6H6\n3x. C2C3".to_owned(),
        "> 1. a1b2 i5h5\n> 2. a2b3 i6h6\n> 3. c2c3".to_owned(),
        "* a1b2\n* i5h5\n* a2b3\n* i6h6\n* c2c3".to_owned(),
        format!("1-0\nMoves: {MOVES}"),
        format!("position fen {DAISY} moves a1b2 i5h5 a2b3 i6h6 c2c3"),
    ] {
        assert_reads(text, &[AFTER]);
    }
}

#[test]
fn a_heading_names_the_start_of_the_games_under_it() {
    let (german, moves) = ("5/ss2SS/sss1SSS/1ss2SS1/9/1SS2ss1/SSS1sss/SS2ss/5", "1.b1c2 h4g4 2.b2c3");
    let cells = "0b12c123d23f78g789h89,0b56c567d67f34g345h45";
    for heading in ["German daisy", "# Game 3: german", "Our German Daisy final", "[Layout] german", german, cells] {
        assert_reads(format!("{heading}\n{moves}\n{moves}"), &[AFTER_GERMAN; 2]);
    }
    assert_reads(
        format!("Game 1\n{MOVES}\n\nGame 2 (German layout)\n{moves}\nBelgian: {MOVES}"),
        &[AFTER, AFTER_GERMAN, AFTER],
    );
    assert_reads(
        format!("Star\n{MOVES}"),
        &["warning: line 1, game 1: the moves do not fit the heading \"Star\", and are read from another start", AFTER],
    );
    assert!(outcomes(&format!("{german}1\n{MOVES}"))[0].ends_with("has 6 cells: expected 5"));
}

#[test]
fn nothing_that_holds_moves_is_passed_over_in_silence() {
    assert_reads(format!("{MOVES} *\n\n{TAGS}{MOVES} *\n1-0\n{MOVES}"), &[AFTER; 3]);
    assert_reads(format!("Belgian\n{MOVES} *\n\n{{A stray\nresult}} 1-0\n1-0 {MOVES}"), &[AFTER; 2]);
    assert_reads(
        format!("{{never closed\n{TAGS}{MOVES} *"),
        &["line 1, game 1: the { that opens here is never closed", AFTER],
    );
    assert!(outcomes("German daisy b1c2 h4g4\nb2c3")[0].ends_with("skipped \"German daisy b1c2 h4g4\""));
    let skipped = "warning: line 1: skipped \"I always open with a1b2\"";
    assert_reads(format!("I always open with a1b2\n{TAGS}{MOVES} *"), &[skipped, AFTER]);
    assert_reads(format!("{TAGS}{MOVES} *\n{LATE}"), &[AFTER, &format!("warning: line 5: skipped \"{LATE}\"")]);
    assert!(outcomes(&format!("{TAGS}1. a1b2 i5h5\noops\n2. a2b3 *"))[0].starts_with("line 5, game 1: ply 3, oops: "));
    assert!(outcomes("Belgian\na1b2 ; i5h5 ; a2b3")[0].contains("read as a comment and not as moves"));
    assert!(outcomes("2. a2b3 i6h6 3. c2c3")[0].ends_with("its first move has the number 2"));
}

#[test]
fn a_game_that_contradicts_itself_comes_with_a_warning() {
    for (game, warning) in [
        (
            format!("[Plies \"35\"]\n{TAGS}{MOVES} *"),
            "the game seems cut short: it has 5 plies, and its Plies tag says 35",
        ),
        (format!("[Result \"1-0\"]\n{TAGS}{MOVES}"), "the game seems cut short: its moves do not end with a result"),
        (format!("[FEN \"{WIN_IN_ONE}\"]\n\n1. e7e8 0-1"), "the result is 0-1, but Black won on the board"),
    ] {
        let finished = run(&["convert", "-", "--to", "fen"], &game);
        assert!(
            finished.stderr.starts_with("warning: stdin: line ") && finished.stderr.trim().ends_with(warning),
            "{}",
            finished.stderr
        );
        assert_eq!(finished.succeeded().lines().count(), 1);
    }
}

#[test]
fn other_coordinates_are_blamed_and_not_the_start() {
    let error = run(&["convert", "-", "--to", "fen"], "[Event \"Old\"]\n\n1. i1g3-h2 a1c3-b2").stderr;
    assert!(error.contains("seems to use other coordinates") && !error.contains("--position"), "{error}");
}

#[test]
fn a_tables_header_picks_the_column() {
    for text in [
        format!("previous,fen\n{DAISY},{LATE}"),
        format!("name,fen\nBelgian Daisy #1,{LATE}"),
        format!("Belgian Daisy #1,{LATE}"),
        format!("id,fen\n# a remark, with a comma\n#1,{LATE}\nid,fen\nTotal,"),
        format!("#,fen\n1,{LATE}"),
        format!("note,fen\n\"two\nlines, \"\"quoted\"\"\",{LATE}"),
        format!("Puzzle positions\nMarch, 2026\n\nLayout;Start FEN\nalien;{LATE}"),
        format!("\tfen\tprevious\n\t{LATE}\t{DAISY}"),
        format!("id,state,eval\n1,{LATE},0.3"),
        format!("| id | fen |\n|---|---|\n| 1 | {LATE} |"),
        format!("fen\n1. {LATE}"),
    ] {
        assert_reads(text, &[LATE]);
    }
    assert_reads(format!("state,to move\n{CELLS},w\n{CELLS},b"), &[&DAISY.replace(" b ", " w "), DAISY]);
    assert_reads(
        format!("cells,side\n{CELLS},b\n{CELLS},"),
        &[DAISY, "line 3: the cell in the column \"side\" is empty"],
    );
}

#[test]
fn a_table_that_is_in_doubt_says_why() {
    assert_reads(
        format!("opening,fen\nStandard,\nLate,{LATE}"),
        &["line 2: the cell in the column \"fen\" is empty", LATE],
    );
    assert_reads(format!("fen,note\n{DAISY},\"oops\n{LATE},x"), &["line 2: the \" that opens here is never closed"]);
    assert!(outcomes(&format!("fen_before,fen_after\n{DAISY},{LATE}"))[0].ends_with("call one of them fen"));
    assert!(
        outcomes(&format!("name,previous,fen\nAda, Jr,{DAISY},{LATE}"))[0].contains("has 4 cells and the header 3")
    );
    assert!(outcomes(&format!("{DAISY},{LATE}"))[0].ends_with("so the first is taken"));
}

#[test]
fn a_file_in_no_known_format_gets_one_short_message() {
    let json = format!("{{\n  \"games\": [\n    {{ \"start\": \"{CELLS}\",\n \"moves\": \"{MOVES}\" }}\n  ]\n}}");
    for text in [json.as_str(), "Dear Ada,\nhow are you?\n", "<html>\n<p>1. a1b2 i5h5</p>"] {
        let expected = "error: stdin: line 1: the format is not known: if it has games or positions, name the format with --from\n";
        assert_eq!(run(&["convert", "-", "--to", "fen"], text).stderr, expected);
    }
    let listed = run(&["convert", "-", "--to", "fen", "--from", "fen"], &format!("belgian\n{MOVES}"));
    assert_eq!(listed.failed_with("line 2: unknown layout"), format!("{DAISY}\n"));
}

#[test]
fn repeated_errors_are_capped_but_each_keeps_its_row() {
    let finished = run(&["analyze", "-", "--from", "fen", "--depth", "1"], &"gremen-daisy\n".repeat(500));
    let errors: Vec<_> = finished.stderr.lines().collect();
    assert!(errors[0].contains("unknown layout \"gremen-daisy\": did you mean german-daisy"), "{}", errors[0]);
    assert_eq!(
        errors[20..],
        ["error: stdin: further errors are not shown", "error: stdin: 500 of 500 could not be read"]
    );
    assert_eq!(finished.stdout.lines().count(), 500);
}

#[test]
fn a_conversion_says_what_it_drops() {
    let warning = |format: &str, text: &str| run(&["convert", "-", "--to", format], text).stderr;
    assert!(
        warning("cells", &format!("{DAISY}\n{LATE}\n{LATE}"))
            .starts_with("warning: stdin: line 2: cells drops the side to move")
    );
    assert!(warning("bcit", WIN_IN_ONE).starts_with("warning: stdin: line 1: bcit drops the score"));
    assert_eq!([warning("cells", WIN_IN_ONE), warning("bcit", DAISY), warning("fen", LATE)], ["", "", ""]);
}

#[test]
fn a_game_of_too_many_notes_is_refused_and_the_next_is_read() {
    let comments = format!("{}\n", "{}".repeat(1000)).repeat(Limit::Items.most() / 1000);
    let [error, next] = &outcomes(&format!("{TAGS}1. a1b2 {comments}*\n{TAGS}{MOVES} *"))[..] else { panic!() };
    assert!(error.ends_with("more than the limit of 500000 moves, comments, marks and variations") && next == AFTER);
}
