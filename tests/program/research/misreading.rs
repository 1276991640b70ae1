//! The reader's rule: whatever could change the position is either used or named in a warning.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sumito::{
    Game, Layout, Position,
    records::{GameResult, ReadOptions, Reader, Record},
};

use super::reading::{AFTER, DAISY, MOVES, TAGS, assert_reads, outcomes, rewritten};
use crate::harness::*;

/// The marbles of `WIN_IN_ONE`, with no score or side to move.
const ROWS: &str = "5/6/7/8/1ss3SSs/8/7/6/5";

/// The position after `moves`, worked out without the reader.
fn after(start: &str, moves: &str) -> String {
    let play = |position: Position, text| position.play(position.parse_move(text).unwrap()).unwrap();
    moves.split(' ').fold(start.parse().unwrap(), play).to_string()
}

/// Checks that the text gives one warning, which has `words` in it, and then this position.
#[track_caller]
fn assert_warns(text: impl AsRef<str>, words: &str, position: &str) {
    let all = outcomes(text.as_ref());
    assert!(matches!(&all[..], [warning, read] if warning.contains(words) && read == position), "{all:#?}");
}

fn records(reader: Reader) -> Vec<Record> {
    reader.map(Result::unwrap).collect()
}

fn reader(text: &str) -> Reader<'_> {
    Reader::new(text.as_bytes(), ReadOptions::default()).unwrap()
}

#[test]
fn a_start_that_is_guessed_under_any_text_is_announced() {
    let name = "Holländische Blume";
    for above in [
        name.to_owned(),
        format!("# {name}"),
        format!("% {name}"),
        format!("[Aufstellung \"{name}\"]"),
        format!("{{{name}}}"),
    ] {
        assert_warns(
            format!("{above}\n{MOVES}"),
            "Blume\" names no start that is known, so belgian-daisy is guessed",
            AFTER,
        );
    }
    for above in ["Game 12", "No. Black White", "[Black \"Ada\"]\n[Event \"?\"]"] {
        assert_reads(format!("{above}\n{MOVES}"), &[AFTER]);
    }
    assert_eq!(outcomes(&format!("{name}\n{MOVES}\nGame 2\n{MOVES}")).len(), 4);
    assert_eq!(run(&["convert", "-", "--to", "fen", "--position", "belgian"], &format!("{name}\n{MOVES}")).stderr, "");
}

#[test]
fn an_unknown_daisy_is_refused_until_the_start_is_named() {
    let text = format!("Game 1: Martian Daisy\n{MOVES}");
    run(&["convert", "-", "--to", "fen"], &text).failed_with("unknown layout \"Martian Daisy\"");
    assert_eq!(run(&["convert", "-", "--to", "fen", "--position", "belgian"], &text).succeeded().trim(), AFTER);
}

#[test]
fn a_start_that_is_passed_over_is_named() {
    let short = after("belgian", "a1b2 i5h5");
    assert_warns("Layout: Standard\nBelgian Daisy\n1. a1b2 i5h5", "and not the one in \"Layout: Standard\"", &short);
    assert_warns("Belgian Daisy or Dutch Daisy\n1. a1b2 i5h5", "two starts are named", &short);
    assert_warns("Belgian Daisy\nGrundstellung\n1. a1b2 i5h5", "the start is taken from \"Belgian Daisy\"", &short);
    assert_warns(format!("Standard\n{TAGS}1. a1b2 i5h5 *"), "differs from the start in the tags", &short);
    assert_warns("[Variant \"belgian\"]\n[Variant \"standard\"]\n1. a1b2 i5h5 *", "two Variant tags", &short);
    assert_warns(format!("{ROWS}\nScore: 5-0\n1. e7e8"), "\"Score: 5-0\" names no start", &after(ROWS, "e7e8"));
    assert_reads(format!("Belgian Daisy\n{DAISY}\n{TAGS}1. a1b2 i5h5 *"), &[&short]);
}

#[test]
fn a_drawn_board_is_the_start_or_is_named() {
    let start: Position = "5/6/7/8/1ss3SSs/8/7/6/5 4 2 w".parse().unwrap();
    let (drawn, expected) = (start.diagram().to_string(), after(&start.to_string(), "e2e3"));
    assert_reads(format!("{drawn}\n1... e2e3"), &[&expected]);
    assert_reads(format!("{MOVES}\n\n{drawn}\n1... e2e3"), &[AFTER, &expected]);
    for unread in [drawn.replace('O', "@"), drawn.lines().skip(2).collect::<Vec<_>>().join("\n")] {
        let all = outcomes(&format!("{unread}\nBelgian Daisy\n{MOVES}"));
        assert!(all[0].contains("skipped the board that is drawn") && all[1] == AFTER, "{all:?}");
    }
    assert!(outcomes(&format!("{MOVES} *\n{drawn}"))[1].contains("skipped \"i . . . . .\""));
}

#[test]
fn move_numbers_show_what_is_missing_repeated_or_out_of_order() {
    let all_three = after("belgian", "a1b2 i5h5 i9h8 a5b5 c2d2 g4f4");
    assert_warns(
        "1. a1b2 i5h5 2. i9h8 a5b5\n7. c2d2 g4f4",
        "line 2, game 1: move 7 stands where move 3 is due",
        &all_three,
    );
    assert_warns("1. a1b2 i5h5 2. i9h8 a5b5 2. c2d2 g4f4", "moves seem to be repeated", &all_three);
    assert_warns("1. a1b2 i5h5 22. i9h8 a5b5 3. c2d2 g4f4", "move 22 stands", &all_three);
    assert_warns("1. a1b2 i5h5 3. i9h8 a5b5", "move 3 stands", &after("belgian", "a1b2 i5h5 i9h8 a5b5"));
    assert!(outcomes("1. a1b2 i5h5 3. c2d2 g4f4\n2. i9h8 a5b5")[0].contains("the move numbers run 1, 3, 2:"));
    for numbered in ["1. a1b2 2. i5h5 3. i9h8 4. a5b5 5. c2d2 6. g4f4", "1. a1b2 1... i5h5 i9h8 a5b5 3. c2d2 g4f4 4."] {
        assert_reads(numbered, &[&all_three]);
    }
    let late = format!("{ROWS} 0 0 w 0 30");
    assert_reads(format!("{late}\n30... e2e3 31. e7d7"), &[&after(&late, "e2e3 e7d7")]);
    assert_warns(format!("{late}\n32... e2e3"), "its first move has the number 32", &after(&late, "e2e3"));
}

#[test]
fn no_line_of_a_numbered_game_can_go_missing_in_silence() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for _ in 0..200 {
        let mut game = Game::new(Layout::BELGIAN_DAISY.position());
        for _ in 0..12 {
            game.play(*game.position().legal_moves().choose(&mut rng).unwrap()).unwrap();
        }
        let numbered = |(pair, number): (&[_], u32)| format!("{number}. {} {}\n", pair[0], pair[1]);
        let mut lines: Vec<_> = game.moves().chunks(2).zip(1..).map(numbered).collect();
        assert_reads(format!("Belgian Daisy\n{}", lines.concat()), &[&game.position().to_string()]);
        // Without its last line, a bare list of moves is simply a shorter game.
        lines.remove(rng.random_range(0..lines.len() - 1));
        assert!(outcomes(&format!("Belgian Daisy\n{}", lines.concat()))[0].contains("line "), "{lines:?}");
    }
}

#[test]
fn lines_that_could_each_be_a_game_are_a_books_openings_and_elsewhere_get_a_warning() {
    let text = "Standard\nc3d3 g5f5\nc4d4 g6f6\n";
    assert_warns(text, "each could be a game of its own", &after("standard", "c3d3 g5f5 c4d4 g6f6"));
    let book = records(reader(&format!("{text}1. c3d3 g5f5\n2. d3e3")).with_one_game_per_line());
    assert_eq!(book.iter().map(|opening| opening.game().moves().len()).collect::<Vec<_>>(), [2, 2, 3]);
}

#[test]
fn moves_are_read_with_spaces_and_invisible_characters_in_them() {
    for text in [
        "1. A1 - B2 I5 — H5 2. a2 –b3 i6- h6 3. c2 → c3",
        "1. a1\u{200b}b2 \u{feff}i5h5 2.\u{2060}a2b3 \u{200b} i6h6 3. c2c3",
    ] {
        assert_reads(text, &[AFTER]);
    }
    assert_reads("Standard\n1. c3 - c5 - d4", &[&after("standard", "c3c5d4")]);
}

#[test]
fn words_after_the_last_move_are_kept_and_named() {
    assert_warns(format!("{MOVES} White gives up 1-0"), "\"White gives up\" is no move", AFTER);
    assert!(rewritten(&format!("{MOVES} abandon"), "abapro").ends_with("c2c3 {abandon} *"));
    assert!(outcomes(&format!("{MOVES} g4f"))[0].contains("ply 6, g4f: expected a move"));
    assert_warns(format!("{MOVES} 1-0 and in the next game we played a1b2 and i5h5"), "is read as a comment", AFTER);
}

#[test]
fn a_column_of_moves_makes_each_row_a_game() {
    let expected = [after("german", "b1c2 h4g4"), after("standard", "c3d3")];
    for text in [
        "Layout;Moves\ngerman;1. b1c2 h4g4\nstandard;c3d3",
        "note,layout,moves\n\"two\nlines\",german,b1c2 h4g4\n,standard,c3d3",
        "moves,start\n\"b1c2, h4g4\",german\nc3d3,standard",
        "| Variant | Moves |\n|---|---|\n| german | b1c2 h4g4 |\n| standard | c3d3 |",
    ] {
        assert_reads(text, &[&expected[0], &expected[1]]);
    }
    let games =
        records(reader(&format!("White,Black,Result,my note,Moves\nCy,Di,2-6,close,{MOVES}\nDi,Cy,*,,{MOVES}")));
    assert_eq!((games[0].tag("Black"), games[0].tag("my_note"), games[1].number), (Some("Di"), Some("close"), Some(2)));
    assert_eq!(games[0].result, GameResult::Won(sumito::Color::White));
    // These have a row for each move, and a count of moves.
    assert_reads("No,Moves\n1,a1b2 i5h5\n2,a2b3 i6h6\n3,c2c3", &[AFTER]);
    assert_reads("layout,moves\nbelgian,52", &[DAISY]);
}

#[test]
fn columns_of_scores_and_sides_are_used() {
    let expected = format!("{ROWS} 5 2 w 0 1");
    assert_reads(format!("White score,Turn,Board,Black score\n2,White,{ROWS},5"), &[&expected]);
    assert_reads(format!("board,white_score,black_score,side\n{ROWS},2,5,w"), &[&expected]);
    assert_reads(format!("board,white_score,black_score,side\n{ROWS},2.0,5.0,w"), &[&expected]);
    for (cell, cause) in [("five", "expected a whole number"), ("#N/A", "expected a whole number"), ("", "is empty")] {
        assert!(outcomes(&format!("position,black_score,side\n{ROWS},{cell},b"))[0].contains(cause), "{cell}");
    }
    assert_reads(format!("position,side\n{DAISY},"), &[DAISY]);
}

#[test]
fn a_column_that_could_change_the_position_and_is_not_used_is_named_once() {
    let bare = format!("{ROWS} 0 0 b 0 1");
    assert_warns(format!("board,Farbe\n{ROWS},w"), "no side to move, so Black moves: if the column \"Farbe\"", &bare);
    assert_warns(format!("White,{ROWS}"), "if the column \"1\" gives it", &bare);
    assert_warns(format!("id,board,Stand\n1,{ROWS},5:2"), "no score, so it is 0-0: if the column \"Stand\"", &bare);
    assert_warns(format!("fen,moves\n{DAISY},a1b2 i5h5"), "the moves in the column \"moves\" are not played", DAISY);
    assert_warns(format!("{DAISY},a1b2 i5h5"), "the moves in the column \"2\" are not played", DAISY);
    assert_warns("layout,coups\nbelgian,a1b2 i5h5", "the moves in the column \"coups\" are not played", DAISY);
    assert_warns(format!("fen,side\n{DAISY},w"), "the column \"side\" differs from the position", DAISY);
    assert_warns(format!("fen,black_score\n{DAISY},3"), "the column \"black_score\" differs", DAISY);
    let lone = format!("board,black_score,side\n{ROWS},3,b");
    assert_warns(lone, "none has the other's, which is taken as 0", &format!("{ROWS} 3 0 b 0 1"));
    assert_eq!(outcomes(&format!("board,Farbe\n{ROWS},w\n{ROWS},b\n{ROWS},w")).len(), 4);
    assert_reads(format!("id,fen,winner,goals,best move\n3,{DAISY},White,4,a1b2"), &[DAISY]);
}

#[test]
fn results_need_no_start() {
    let text = "[Black \"Cy\"]\n[Result \"0-1\"]\n\n[Black \"Di\"]\n[Variant \"custom\"]\n\n1. a1b2 1-0";
    let mut reader = reader(text).with_any_start();
    let results: Vec<_> = reader.by_ref().map(|record| record.unwrap().result.to_string()).collect();
    assert_eq!((results, reader.take_warnings()), (vec!["0-1".to_owned(), "1-0".to_owned()], vec![]));
}

#[test]
fn many_games_may_share_a_line() {
    for game in ["1. c3c5d4 g5f5 ", "c3c5d4 g5f5 1-0 ", "[Variant \"standard\"] 1. c3c5d4 g5f5 * "] {
        let games = records(reader(&game.repeat(5000)));
        assert!(games.len() == 5000 && games.iter().all(|record| record.game().moves().len() == 2), "{game}");
    }
}
