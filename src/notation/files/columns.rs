//! Which of a table's columns has the positions, and reading a row.

use csv::StringRecord;

use super::{error::Cause, fields::SEPARATORS};
use crate::{
    notation::position::{parse_position, resembles_board},
    rules::{Color, Position},
};

/// Titles for the column of positions, the surest first. A longer title with the word "fen" or "position" comes next.
const TITLES: [&str; 6] = ["fen", "fens", "position", "positions", "cells", "board"];
/// Titles that serve if no other does.
const LAST_TITLES: [&str; 3] = ["layout", "start", "variant"];
const TOTALS: [&str; 5] = ["total", "grand total", "sum", "average", "mean"];
const SIDE_TITLES: [&str; 5] = ["side", "side to move", "to move", "turn", "stm"];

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

fn plain_title(cell: &str) -> String {
    trim_cell(cell).replace(['_', '-', '.', '(', ')', ':', '*'], " ").trim().to_lowercase()
}

/// Ranks a title as that of the column of positions. The lowest rank wins.
fn rank(cell: &str) -> Option<usize> {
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

/// What a header says.
pub(super) struct Columns {
    position: usize,
    title: String,
    side: Option<usize>,
    width: usize,
}

impl Columns {
    /// `None` if the row is not a header.
    pub fn of(row: &StringRecord) -> Option<Result<Columns, Cause>> {
        let mut ranked: Vec<_> = row.iter().enumerate().filter_map(|(at, cell)| Some((rank(cell)?, at))).collect();
        ranked.sort_unstable();
        let (&(best, position), title) = (ranked.first()?, |at: usize| row[at].trim().to_owned());
        Some(match ranked.get(1) {
            Some(&(rank, other)) if rank == best => Err(Cause::AmbiguousColumn(title(position), title(other))),
            _ => Ok(Columns { position, title: title(position), side: side_column(row), width: row.len() }),
        })
    }

    /// For a header whose titles name no column of positions, but do one for the side to move. `row` is under it.
    pub fn by_example(header: &StringRecord, row: &StringRecord) -> Option<Columns> {
        let ([position], side) = (boards(row)[..].try_into().ok()?, side_column(header)?);
        let title = header.get(position).filter(|_| header.len() == row.len())?.trim().to_owned();
        Some(Columns { position, title, side: Some(side), width: row.len() })
    }

    /// Whether the row's cell of positions begins with a `#`, or has no position while the row does begin so.
    pub fn is_comment(&self, row: &StringRecord) -> bool {
        row[0].trim_start().starts_with('#')
            && (self.position == 0
                || row
                    .get(self.position)
                    .map(trim_cell)
                    .is_none_or(|cell| !resembles_board(cell) && cell.parse::<Position>().is_err()))
    }

    /// Whether the row sums up those above it, and so has no position.
    pub fn is_total(&self, row: &StringRecord) -> bool {
        row.get(self.position).is_none_or(|cell| cell.trim().is_empty())
            && row.iter().any(|cell| TOTALS.contains(&plain_title(cell).as_str()))
    }

    /// Whether the row repeats the header, as where two files are joined.
    pub fn is_repeated_in(&self, row: &StringRecord) -> bool {
        row.iter().any(|cell| cell.trim().eq_ignore_ascii_case(&self.title)) && !row.iter().any(resembles_board)
    }

    pub fn read(&self, row: &StringRecord, side: Color) -> Result<Position, Cause> {
        let mut at = self.position;
        if row.len() != self.width {
            // A name with a comma, or a column of row names that has no title, moves the cells along.
            match boards(row)[..] {
                [only] => at = only,
                [first, _, ..] if first != 0 || at != 0 => return Err(Cause::RowWidth(row.len(), self.width)),
                _ => {}
            }
        }
        let cell = row.get(at).map(trim_cell).filter(|cell| !cell.is_empty());
        let cell = cell.ok_or_else(|| Cause::EmptyCell(self.title.clone()))?;
        let position = fen_across_cells(row, at).map_or_else(|| parse_position(cell, side), Ok)?;
        let named_side = self.side.filter(|_| row.len() == self.width).map(|at| trim_cell(&row[at]));
        match named_side.filter(|word| !word.is_empty() && parse_position(cell, !side) != Ok(position)) {
            None => Ok(position),
            Some(word) => Ok(parse_position(cell, side_named(word)?)?),
        }
    }
}

fn side_column(header: &StringRecord) -> Option<usize> {
    header.iter().position(|cell| SIDE_TITLES.contains(&plain_title(cell).as_str()))
}

fn side_named(word: &str) -> Result<Color, Cause> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(Cause::Field(word.to_owned(), "b or w for the side to move")),
    }
}

/// The places of the cells that draw a position.
pub(super) fn boards(row: &StringRecord) -> Vec<usize> {
    (0..row.len()).filter(|&at| resembles_board(trim_cell(&row[at]))).collect()
}

/// A FEN whose fields a spreadsheet has put in cells of their own, from `at` on.
pub(super) fn fen_across_cells(row: &StringRecord, at: usize) -> Option<Position> {
    if row.len() == at + 1 || trim_cell(&row[at]).contains(' ') {
        return None;
    }
    let cells: Vec<_> = row.iter().skip(at).take(6).map(trim_cell).collect();
    [6, 4, 2]
        .into_iter()
        .find_map(|count| cells.get(..count).unwrap_or(&cells).join(" ").parse().ok().filter(|_| !cells[1].is_empty()))
}
