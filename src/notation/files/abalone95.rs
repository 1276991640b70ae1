//! The saved games of Lenz Grimmer's Abalone V1.1 for Windows: two colours, two scores and 61 cells, as numbers.
//!
//! Only the author's description of the format survives. It names no separator, so this reads every likely one.

use super::{
    error::{Cause, ReadError},
    fields::fields,
    lines::{Lines, TextLine},
    record::Record,
};
use crate::rules::{CELL_COUNT, Cell, Color, Position};

const BLACK_AND_WHITE: [u32; 2] = [0, 0xFF_FFFF];

/// Colours may be negative, from a signed `long`.
fn number(field: &str) -> Option<u32> {
    match field.strip_prefix("0x").or_else(|| field.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => field.parse().ok().or_else(|| field.parse().ok().map(i32::cast_unsigned)),
    }
}

/// How many numbers the line could hold at most; `None` if it has anything else.
pub(super) fn capacity(text: &str) -> Option<usize> {
    let is_digits = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
    fields(text).map(|field| (is_digits(field) || number(field).is_some()).then_some(field.len())).sum()
}

/// Reads the whole input as one position.
pub(super) fn read(lines: &mut Lines, side: Color) -> Result<Record, ReadError> {
    let mut saved = SavedGame::default();
    let mut last_line = 1;
    for line in lines {
        let line = line?;
        if !line.text().starts_with('#') {
            saved.take(&line)?;
        }
        last_line = line.number;
    }
    let (&[black_color, white_color, black_score, white_score], CELL_COUNT) =
        (saved.header.as_slice(), saved.cells.len())
    else {
        let count = saved.header.len() + saved.cells.len();
        return Err(ReadError::at(last_line, Cause::TooFewNumbers(count)));
    };
    let marbles = [b'1', b'2'].map(|player| {
        Cell::reading_order().zip(&saved.cells).filter(|&(_, &digit)| digit == player).map(|(cell, _)| cell.bit()).sum()
    });
    let mut record = Record::of_position(Position::new(marbles, [black_score, white_score], side), 1);
    record.set_colors([black_color, white_color]);
    Ok(record)
}

#[derive(Default)]
struct SavedGame {
    header: Vec<u32>,
    cells: Vec<u8>,
}

impl SavedGame {
    fn take(&mut self, line: &TextLine) -> Result<(), ReadError> {
        for field in fields(line.text()) {
            let refuse = |wanted| Err(ReadError::at(line.number, Cause::Field(field.to_owned(), wanted)));
            match (self.header.len(), number(field)) {
                (0 | 1, Some(color)) => self.header.push(color),
                (0 | 1, None) => return refuse("a colour, as a decimal or 0x number"),
                (2 | 3, Some(score)) if !field.starts_with('-') => self.header.push(score),
                (2 | 3, _) => return refuse("a score, as a whole number from 0"),
                _ if !field.bytes().all(|digit| matches!(digit, b'0'..=b'2')) => return refuse("0, 1 or 2 for a cell"),
                _ if self.cells.len() + field.len() > CELL_COUNT => return refuse("no more than 65 numbers"),
                _ => self.cells.extend(field.bytes()),
            }
        }
        Ok(())
    }
}

pub(super) fn write(position: &Position, colors: Option<[u32; 2]>) -> String {
    let cells = Cell::reading_order().map(|cell| position.marble_at(cell).map_or(0, |color| color.index() as u32 + 1));
    let header = colors.unwrap_or(BLACK_AND_WHITE).into_iter().chain(Color::ALL.map(|color| position.score(color)));
    header.chain(cells).map(|number| format!("{number}\n")).collect()
}
