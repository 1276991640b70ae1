//! Recognises a table's header by the titles of its columns.

use csv::StringRecord;

use super::{
    fields::{SEPARATORS, split_row},
    words::WordCounts,
};
use crate::notation::position::resembles_board;

/// Titles for the column of positions, the surest first. A longer title with the word "fen" or "position" comes next.
const TITLES: [&str; 6] = ["fen", "fens", "position", "positions", "cells", "board"];
/// Titles that serve if no other does.
pub(super) const LAST_TITLES: [&str; 3] = ["layout", "start", "variant"];
pub(super) const TOTALS: [&str; 5] = ["total", "grand total", "sum", "average", "mean"];
pub(super) const SIDE_TITLES: [&str; 5] = ["side", "side to move", "to move", "turn", "stm"];
/// For Black and for White: how many marbles that side has ejected.
pub(super) const SCORE_TITLES: [[&str; 2]; 2] = [["black score", "score black"], ["white score", "score white"]];
pub(super) const MOVES_TITLES: [&str; 5] = ["moves", "move list", "movetext", "pgn", "apgn"];
/// Titles for the first column of a table that has a row for each move of one game.
const MOVE_NUMBER_TITLES: [&str; 6] = ["#", "no", "nr", "move", "turn", "ply"];

/// A cell or a line without a `#` comment, or the quotes and empty cells that a spreadsheet adds.
pub(super) fn trim_cell(text: &str) -> &str {
    let text = text.split('#').next().unwrap_or_default();
    text.trim_matches(|symbol: char| {
        symbol.is_whitespace() || SEPARATORS.contains(&symbol) || "\"'“”‘’`".contains(symbol)
    })
}

/// Whether a line or its first cell begins with a `#` that is not that of a number, as in `#1,`.
pub(super) fn is_comment(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('#') else { return false };
    let first_cell = rest.split(SEPARATORS).next().unwrap_or_default();
    first_cell.parse::<u64>().is_err()
}

/// Whether any cell of a line draws a position, right or wrong.
pub(super) fn has_board(line: &str) -> bool {
    resembles_board(trim_cell(line)) || line.split(SEPARATORS).map(trim_cell).any(resembles_board)
}

pub(super) fn plain_title(cell: &str) -> String {
    trim_cell(cell).replace(['_', '-', '.', '(', ')', ':', '*'], " ").trim().to_lowercase()
}

/// Ranks a title as that of the column of positions. The lowest rank wins.
pub(super) fn rank(cell: &str) -> Option<usize> {
    let title = plain_title(cell);
    let is_short = title.split_whitespace().count() <= 3 && title.len() <= 30;
    let within = || ["fen", "position"].iter().position(|word| is_short && title.split(' ').any(|part| part == *word));
    let exact = TITLES.iter().position(|known| *known == title);
    let last = || LAST_TITLES.iter().position(|known| *known == title);
    exact.or_else(|| Some(10 + within()?)).or_else(|| Some(20 + last()?))
}

/// The separator of a line that is a table's header. A list with one column may have a title too, and gets a tab.
pub(super) fn header_separator(line: &str) -> Option<char> {
    if line.len() > 1 << 16 || has_board(line) {
        return None;
    } else if !line.contains(SEPARATORS) {
        return rank(line).map(|_| '\t');
    }
    let best_rank = |separator| line.split(separator).filter_map(rank).min();
    let ranked = SEPARATORS.into_iter().filter(|&separator| line.contains(separator));
    ranked.filter_map(|separator| Some((best_rank(separator)?, separator))).min().map(|(_, separator)| separator)
}

/// The separator, if `header` and `row` begin a table that has a whole game's moves in one cell of each row.
pub(super) fn games_separator(header: &str, row: &str) -> Option<char> {
    let mut separators =
        SEPARATORS.into_iter().filter(|&separator| header.len() <= 1 << 16 && header.contains(separator));
    // A quoted cell may run on to the next line, and then the header alone must decide.
    let is_cut = || row.matches('"').count() % 2 == 1;
    separators.find(|&separator| {
        let header = split_row(header, separator);
        column_titled(&header, &MOVES_TITLES)
            .is_some_and(|at| is_cut() || holds_game(&header, &split_row(row, separator), at))
    })
}

/// Whether the cell `at` is the only one of the row with moves, and they are more than one numbered move of a longer game.
fn holds_game(header: &StringRecord, row: &StringRecord, at: usize) -> bool {
    let is_moves = |cell: &str| WordCounts::of(cell).is_moves();
    let is_number_title =
        |title: &str| MOVE_NUMBER_TITLES.contains(&title.trim().trim_end_matches('.').to_lowercase().as_str());
    row.len() == header.len()
        && (row[at].trim().is_empty() || is_moves(&row[at]))
        && (WordCounts::of(&row[at]).moves > 2 || !header.iter().any(is_number_title))
        && row.iter().enumerate().all(|(other, cell)| other == at || !is_moves(cell))
}

pub(super) fn column_titled(header: &StringRecord, titles: &[&str]) -> Option<usize> {
    header.iter().position(|cell| titles.contains(&plain_title(cell).as_str()))
}
