//! FEN as PlayStrategy writes it: `<rows> <ejected by Black> <by White> <side> <quiet plies> <move number>`.

use std::{
    fmt::{self, Write},
    str::FromStr,
};

use super::quote::Quoted;
use crate::rules::{Cell, Color, Layout, Position};

/// Why text is neither a FEN nor the name of a layout.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParsePositionError(String);

impl ParsePositionError {
    pub(crate) fn unknown_layout(name: &str, or_else: &str) -> ParsePositionError {
        let names: Vec<_> = Layout::ALL.iter().map(|layout| layout.name()).collect();
        ParsePositionError(format!("unknown layout {}: expected {or_else}one of {}", Quoted(name), names.join(", ")))
    }
}

/// Reads a FEN or the name of a layout.
impl FromStr for Position {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Result<Position, ParsePositionError> {
        let text = text.trim();
        if text.contains('/') {
            parse_fen(text).map_err(ParsePositionError)
        } else {
            Layout::named(text)
                .map(Layout::position)
                .ok_or_else(|| ParsePositionError::unknown_layout(text, "a FEN or "))
        }
    }
}

fn parse_fen(text: &str) -> Result<Position, String> {
    let mut fields = text.split_whitespace().peekable();
    let marbles = parse_rows(fields.next().unwrap_or_default())?;
    if fields.peek().is_none() {
        return Ok(Position::new(marbles, [0, 0], Color::Black));
    }
    let number = |field: Option<&str>, meaning: &str| match field {
        None => Err(format!("the FEN ends early: expected {meaning}")),
        Some(word) => {
            word.parse().map_err(|_| format!("{} in the FEN: expected a whole number for {meaning}", Quoted(word)))
        }
    };
    let scores = [number(fields.next(), "Black's score")?, number(fields.next(), "White's score")?];
    let side = match fields.next() {
        Some("b" | "B") => Color::Black,
        Some("w" | "W") => Color::White,
        Some(word) => return Err(format!("{} in the FEN: expected b or w for the side to move", Quoted(word))),
        None => return Err("the FEN ends early: expected b or w for the side to move".into()),
    };
    let quiet_plies = number(fields.next().or(Some("0")), "the plies since the last ejection")?;
    let move_number = number(fields.next().or(Some("1")), "the move number")?;
    match fields.next() {
        Some(word) => Err(format!("{} after the FEN: expected at most six fields", Quoted(word))),
        None => Ok(Position { quiet_plies, move_number, ..Position::new(marbles, scores, side) }),
    }
}

fn parse_rows(rows: &str) -> Result<[u64; 2], String> {
    let count = rows.split('/').count();
    if count != 9 {
        return Err(format!("{} has {count} rows: expected a FEN with 9", Quoted(rows)));
    }
    let mut marbles = [0; 2];
    for (row, text) in (0..9).rev().zip(rows.split('/')) {
        let letter = char::from(b'a' + row as u8);
        let (first, wanted) = ((row - 4).max(0), 9 - (row - 4_i32).abs());
        let mut length = 0;
        for symbol in text.chars() {
            let bit = Cell::at(row, first + length).map_or(0, Cell::bit);
            length += match symbol {
                'S' | 's' => {
                    marbles[usize::from(symbol == 's')] |= bit;
                    1
                }
                '1'..='9' => symbol as i32 - '0' as i32,
                _ => {
                    let symbol = Quoted(&symbol.to_string()).to_string();
                    return Err(format!("{symbol} in row {letter} of the FEN: expected S, s or a digit from 1 to 9"));
                }
            };
        }
        if length != wanted {
            return Err(format!("row {letter} of the FEN, {}, has {length} cells: expected {wanted}", Quoted(text)));
        }
    }
    Ok(marbles)
}

/// Writes the six fields of a FEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = String::with_capacity(70);
        for row in (0..9).rev() {
            for cell in Cell::in_row(row) {
                match (self.marble_at(cell), rows.as_bytes().last()) {
                    (Some(Color::Black), _) => rows.push('S'),
                    (Some(Color::White), _) => rows.push('s'),
                    (None, Some(&run @ b'1'..=b'8')) => {
                        rows.pop();
                        rows.push(char::from(run + 1));
                    }
                    (None, _) => rows.push('1'),
                }
            }
            rows.write_char(if row > 0 { '/' } else { ' ' })?;
        }
        let [black, white] = Color::ALL.map(|color| self.score(color));
        let side = ['b', 'w'][self.side.index()];
        write!(f, "{rows}{black} {white} {side} {} {}", self.quiet_plies, self.move_number)
    }
}
