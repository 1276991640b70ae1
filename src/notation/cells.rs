//! The `cells` notation of the KAAH and AbalOnline community: `0a12b123c23g78h789i89_0a45b456c56g45h456i56`.

use super::{fen::side_of_letter, position_error::ParsePositionError};
use crate::rules::{Cell, Color, Position};

/// The text without a last word `b` or `w`, and the side that this names.
fn split_side(text: &str) -> (&str, Option<Color>) {
    let parts = text.rsplit_once(' ').and_then(|(cells, word)| Some((cells, Some(side_of_letter(word)?))));
    parts.unwrap_or((text, None))
}

/// Whether the text has the shape of this notation, right or wrong.
pub(super) fn resembles(text: &str) -> bool {
    let is_side = |side: &str| {
        side.starts_with(|first: char| first.is_ascii_digit()) && side.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let Some((black, white)) = split_side(text).0.split_once(['_', ',']) else { return false };
    // Two bare numbers are an empty board only if they could be scores, and not in a date or a row of figures.
    let has_cells = [black, white].iter().any(|side| side.contains(|symbol: char| symbol.is_ascii_alphabetic()));
    (has_cells || (text.contains('_') && black.len().max(white.len()) <= 2))
        && is_side(black.trim())
        && is_side(white.trim())
}

/// Reads text that [`resembles`] this notation.
pub(super) fn parse(text: &str, side: Color) -> Result<Position, ParsePositionError> {
    let (text, named_side) = split_side(text);
    let (black, white) = text.split_once(['_', ',']).unwrap_or((text, ""));
    let ((black_lost, black), (white_lost, white)) = (parse_side(black.trim())?, parse_side(white.trim())?);
    match Cell::all().find(|cell| black & white & cell.bit() != 0) {
        Some(cell) => Err(ParsePositionError::BothColors(cell)),
        None => Ok(Position::new([black, white], [white_lost, black_lost], named_side.unwrap_or(side))),
    }
}

/// The marbles that a side has lost, and those that it has.
fn parse_side(text: &str) -> Result<(u32, u64), ParsePositionError> {
    fn split_run(text: &str, belongs: fn(&char) -> bool) -> (&str, &str) {
        text.split_at(text.find(|symbol| !belongs(&symbol)).unwrap_or(text.len()))
    }
    let (lost, mut rest) = split_run(text, char::is_ascii_digit);
    let lost =
        lost.parse().map_err(|_| ParsePositionError::Part(text.to_owned(), "the number of lost marbles first"))?;
    let mut marbles = 0;
    while !rest.is_empty() {
        let (letters, after) = split_run(rest, char::is_ascii_alphabetic);
        let (digits, after) = split_run(after, char::is_ascii_digit);
        if [letters, digits].iter().any(|run| !(1..=9).contains(&run.len())) {
            return Err(ParsePositionError::Part(rest.to_owned(), "rows and then diagonals, such as a12 or def4"));
        }
        for name in letters.bytes().flat_map(|letter| digits.bytes().map(move |digit| [letter, digit])) {
            marbles |= str::from_utf8(&name).unwrap_or_default().parse::<Cell>()?.bit();
        }
        rest = after;
    }
    Ok((lost, marbles))
}

pub(super) fn write(position: &Position) -> String {
    let sides = Color::ALL.map(|color| {
        let (mut text, mut row) = (position.score(!color).to_string(), None);
        for [letter, digit] in Cell::all().filter(|&cell| position.marble_at(cell) == Some(color)).map(Cell::name) {
            if row.replace(letter) != Some(letter) {
                text.push(letter);
            }
            text.push(digit);
        }
        text
    });
    sides.join("_")
}
