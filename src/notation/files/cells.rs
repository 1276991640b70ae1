//! The `cells` notation of the KAAH and AbalOnline community: `0a12b123c23g78h789i89_0a45b456c56g45h456i56`.

use crate::{
    notation::Quoted,
    rules::{Cell, Color, Position},
};

/// Whether the text has the shape of this notation, right or wrong.
pub(super) fn resembles(text: &str) -> bool {
    let is_side = |side: &str| {
        side.starts_with(|first: char| first.is_ascii_digit()) && side.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let has_cells = text.contains(|symbol: char| symbol.is_ascii_alphabetic() || symbol == '_');
    has_cells
        && text.split_once(['_', ',']).is_some_and(|(black, white)| is_side(black.trim()) && is_side(white.trim()))
}

pub(super) fn parse(text: &str, side: Color) -> Result<Position, String> {
    let (black, white) = text.split_once(['_', ',']).ok_or("expected Black's cells, an underscore, and White's")?;
    let ((black_lost, black), (white_lost, white)) = (parse_side(black.trim())?, parse_side(white.trim())?);
    match Cell::all().find(|cell| black & white & cell.bit() != 0) {
        Some(cell) => Err(format!("{cell} is listed for both colours")),
        None => Ok(Position::new([black, white], [white_lost, black_lost], side)),
    }
}

/// The marbles that a side has lost, and those that it has.
fn parse_side(text: &str) -> Result<(u32, u64), String> {
    fn split_run(text: &str, belongs: fn(&char) -> bool) -> (&str, &str) {
        text.split_at(text.find(|symbol| !belongs(&symbol)).unwrap_or(text.len()))
    }
    let (lost, mut rest) = split_run(text, char::is_ascii_digit);
    let lost = lost.parse().map_err(|_| format!("{}: expected the number of lost marbles first", Quoted(text)))?;
    let mut marbles = 0;
    while !rest.is_empty() {
        let (letters, after) = split_run(rest, char::is_ascii_alphabetic);
        let (digits, after) = split_run(after, char::is_ascii_digit);
        if letters.is_empty() || digits.is_empty() {
            return Err(format!("{}: expected rows and then diagonals, such as a12 or def4", Quoted(rest)));
        }
        for name in letters.chars().flat_map(|letter| digits.chars().map(move |digit| format!("{letter}{digit}"))) {
            marbles |= name.parse::<Cell>().map_err(|error| error.to_string())?.bit();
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
