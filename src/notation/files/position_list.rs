//! One position a line: a FEN, a layout's name, or `cells`. It may be a column of a table.

use super::{
    cells,
    lines::Lines,
    record::{ReadError, Record},
};
use crate::rules::{Color, Position};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// The line without a `#` comment, or the quotes and empty fields that a spreadsheet adds.
fn essence(text: &str) -> &str {
    let text = text.split('#').next().unwrap_or_default();
    text.trim_matches(|symbol: char| symbol.is_whitespace() || SEPARATORS.contains(&symbol) || "\"'“”".contains(symbol))
}

fn has_rows(text: &str) -> bool {
    let is_board = |word: &str| {
        word.matches('/').count() >= 5 && word.chars().filter(|symbol| "Ss123456789/".contains(*symbol)).count() >= 14
    };
    text.split(|symbol: char| symbol.is_whitespace() || SEPARATORS.contains(&symbol)).any(is_board)
}

fn is_header(text: &str) -> bool {
    let is_title =
        |field: &str| ["fen", "position", "positions"].iter().any(|title| essence(field).eq_ignore_ascii_case(title));
    !has_rows(text) && text.split(SEPARATORS).any(is_title)
}

pub(super) fn resembles(text: &str) -> bool {
    let text = essence(text);
    has_rows(text) || cells::resembles(text) || text.parse::<Position>().is_ok()
}

#[derive(Default)]
pub(super) struct PositionList {
    /// A header has shown that lines have other columns too.
    is_table: bool,
}

impl PositionList {
    /// The next position. `side` is to move in `cells`, which does not say.
    pub fn read(&mut self, lines: &mut Lines, side: Color) -> Option<Result<Record, ReadError>> {
        for line in lines {
            let line = match line {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            let text = essence(&line.text);
            if text.is_empty() {
                continue;
            }
            match self.parse(text, side) {
                Ok(position) => return Some(Ok(Record::of_position(position, line.number))),
                Err(_) if is_header(text) => self.is_table |= text.contains(SEPARATORS),
                Err(cause) => return Some(Err(ReadError::at(line.number, cause))),
            }
        }
        None
    }

    fn parse(&self, text: &str, side: Color) -> Result<Position, String> {
        if cells::resembles(text) {
            return cells::parse(text, side);
        }
        // With no header, fields beside a board may be the rest of its FEN, unless that is complete.
        let column = text.split(SEPARATORS).map(essence).find(|field| has_rows(field) && field.contains(' '));
        let parsed = match column.filter(|field| self.is_table || field.split_whitespace().count() == 6) {
            Some(field) => field.parse(),
            None if text.contains(SEPARATORS) => text.replace(SEPARATORS, " ").replace('"', "").parse(),
            None => text.parse(),
        };
        parsed.map_err(|error: crate::notation::ParsePositionError| error.to_string())
    }
}
