//! The two forms that draw a position row by row.
//!
//! - FEN, as PlayStrategy writes it: `<rows> <ejected by Black> <by White> <side> <quiet plies> <move number>`.
//! - APGN's: `<rows>-<lost by Black>b<by White>w <side>`, with `b` and `w` for the marbles.

use std::fmt;

use super::position_error::ParsePositionError;
use crate::rules::{Cell, Color, Position};

const FEN_MARBLES: [char; 2] = ['S', 's'];
/// The letters for Black and White: the side to move in every form, and the marbles in APGN's.
pub(super) const SIDES: [char; 2] = ['b', 'w'];

/// `b` or `w`, in either case.
pub(super) fn side_of_letter(word: &str) -> Option<Color> {
    match word {
        "b" | "B" => Some(Color::Black),
        "w" | "W" => Some(Color::White),
        _ => None,
    }
}

pub(super) fn resembles_rows(word: &str) -> bool {
    let is_of_rows = |byte: &u8| matches!(byte | 0x20, b's' | b'b' | b'w') | matches!(byte, b'1'..=b'9' | b'/');
    word.bytes().filter(|&byte| byte == b'/').count() >= 5
        && word.bytes().filter(is_of_rows).count() >= (word.len() * 3 / 4).max(14)
}

/// Reads either form. `side` is to move if the text ends before it says.
pub(super) fn parse(text: &str, side: Color) -> Result<Position, ParsePositionError> {
    let (rows, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_apgn =
        !rows.contains(FEN_MARBLES) && (rows.contains(['b', 'w', 'B', 'W']) || side_of_letter(rest).is_some());
    if is_apgn { parse_apgn(rows, rest.trim(), side) } else { parse_fen(rows, rest, side) }
}

fn parse_fen(rows: &str, rest: &str, side: Color) -> Result<Position, ParsePositionError> {
    const SIDE: &str = "b or w for the side to move";
    let marbles = parse_rows(rows, FEN_MARBLES)?;
    if rest.is_empty() {
        return Ok(Position::new(marbles, [0, 0], side));
    }
    let mut fields = rest.split_whitespace();
    let number = |field: Option<&str>, expected: &'static str| {
        let word =
            field.ok_or_else(|| ParsePositionError::EndsEarly(expected.trim_start_matches("a whole number for ")))?;
        word.parse().map_err(|_| ParsePositionError::Field(word.to_owned(), expected))
    };
    let black_score = number(fields.next(), "a whole number for Black's score")?;
    let white_score = number(fields.next(), "a whole number for White's score")?;
    let word = fields.next().ok_or(ParsePositionError::EndsEarly(SIDE))?;
    let side = side_of_letter(word).ok_or_else(|| ParsePositionError::Field(word.to_owned(), SIDE))?;
    let quiet_plies = number(fields.next().or(Some("0")), "a whole number for the plies since the last ejection")?;
    let move_number = number(fields.next().or(Some("1")), "a whole number for the move number")?;
    match fields.next() {
        Some(word) => Err(ParsePositionError::ExtraField(word.to_owned())),
        None => Ok(Position { quiet_plies, move_number, ..Position::new(marbles, [black_score, white_score], side) }),
    }
}

fn parse_apgn(board: &str, rest: &str, side: Color) -> Result<Position, ParsePositionError> {
    let board = board.to_ascii_lowercase();
    let (rows, lost) = board.split_once(['-', '–']).unwrap_or((&board, "0b0w"));
    let marbles = parse_rows(rows, SIDES)?;
    let counts = lost.strip_suffix('w').and_then(|counts| counts.split_once('b'));
    let scores = counts.and_then(|(black_lost, white_lost)| Some([white_lost.parse().ok()?, black_lost.parse().ok()?]));
    let scores = scores.ok_or_else(|| ParsePositionError::Part(lost.to_owned(), "the marbles lost, such as 2b5w"))?;
    let side = if rest.is_empty() { Some(side) } else { side_of_letter(rest) };
    let side = side.ok_or_else(|| ParsePositionError::Part(rest.to_owned(), "only b or w after rows of b and w"))?;
    Ok(Position::new(marbles, scores, side))
}

fn parse_rows(rows: &str, letters: [char; 2]) -> Result<[u64; 2], ParsePositionError> {
    match rows.split('/').count() {
        9 => {}
        11 if rows.split('/').all(|row| !row.is_empty()) => return Err(ParsePositionError::GrandAbalone),
        _ => return Err(ParsePositionError::RowCount(rows.to_owned())),
    }
    let mut marbles = [0; 2];
    for (row, text) in (0..9).rev().zip(rows.split('/')) {
        let letter = char::from(b'a' + row as u8);
        let (first, wanted) = ((row - 4).max(0), 9 - (row - 4_i32).abs());
        let mut length = 0_i32;
        for symbol in text.chars() {
            length = length.saturating_add(match symbol {
                '1'..='9' => symbol as i32 - '0' as i32,
                _ if letters.contains(&symbol) => {
                    let cell = Cell::at(row, first + length.min(9));
                    marbles[usize::from(symbol == letters[1])] |= cell.map_or(0, Cell::bit);
                    1
                }
                _ => return Err(ParsePositionError::Symbol { row: letter, symbol, marbles: letters }),
            });
        }
        if length != wanted {
            let (text, found, expected) = (text.to_owned(), length as usize, wanted as usize);
            return Err(ParsePositionError::RowLength { row: letter, text, found, expected });
        }
    }
    Ok(marbles)
}

fn write_rows(position: &Position, letters: [char; 2]) -> String {
    let mut rows = String::with_capacity(80);
    for row in (0..9).rev() {
        for cell in Cell::in_row(row) {
            match (position.marble_at(cell), rows.as_bytes().last()) {
                (Some(color), _) => rows.push(letters[color.index()]),
                (None, Some(&run @ b'1'..=b'8')) => {
                    rows.pop();
                    rows.push(char::from(run + 1));
                }
                (None, _) => rows.push('1'),
            }
        }
        rows.extend((row > 0).then_some('/'));
    }
    rows
}

/// The value of APGN's `Position` tag.
pub(super) fn write_apgn(position: &Position) -> String {
    let lost = match Color::ALL.map(|color| position.score(!color)) {
        [0, 0] => String::new(),
        [black, white] => format!("-{black}b{white}w"),
    };
    format!("{}{lost} {}", write_rows(position, SIDES), SIDES[position.side.index()])
}

/// Writes the six fields of a FEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = Color::ALL.map(|color| self.score(color));
        let (rows, side) = (write_rows(self, FEN_MARBLES), SIDES[self.side.index()]);
        write!(f, "{rows} {black} {white} {side} {} {}", self.quiet_plies, self.move_number)
    }
}
