//! The test format of BCIT's course COMP 3981: a line `b` or `w`, and a line such as `C5b,D5b,H9w`.

use super::{
    error::{Cause, Hint, ReadError},
    fields::fields,
    lines::{Lines, TextLine},
    record::Record,
};
use crate::{
    notation::fen::{SIDES, side_of_letter},
    rules::{Bitboards, Cell, Color, Position},
};

/// The marbles that a side starts with. The format has no score, so it is inferred from those that are missing.
const FULL_SET: u32 = 14;

pub(super) fn side_line(text: &str) -> Option<Color> {
    let mut fields = fields(text);
    side_of_letter(fields.next()?).filter(|_| fields.next().is_none())
}

fn marble(field: &str) -> Option<(Cell, Color)> {
    let (cell, letter) = field.split_at_checked(2)?;
    Some((cell.parse().ok()?, side_of_letter(letter)?))
}

pub(super) fn is_marble_line(text: &str) -> bool {
    fields(text).next().and_then(marble).is_some()
}

/// The next position. `given_side` serves for a line of marbles that has no line of its own for the side.
pub(super) fn read(lines: &mut Lines, given_side: Option<Color>) -> Option<Result<Record, ReadError>> {
    let is_blank = |line: &TextLine| fields(line.text()).next().is_none() || line.text().starts_with('#');
    let first = lines.find(|line| !line.as_ref().is_ok_and(is_blank))?;
    Some(first.and_then(|first| {
        let Some(side) = side_line(first.text()) else {
            let marbles = marbles(std::slice::from_ref(&first))?;
            let side = given_side.ok_or_else(|| ReadError::at(first.number, Cause::NoSide).with_hint(Hint::Side))?;
            return Ok(Record::of_position(position(marbles, side), first.number));
        };
        // An editor may have wrapped the list, so it runs to the next position.
        let mut listed = Vec::new();
        while let Some(line) = lines.next() {
            match line {
                Ok(line) if is_blank(&line) => {}
                Ok(line) if side_line(line.text()).is_none() && listed.len() <= 61 => listed.push(line),
                other => {
                    lines.put_back([other]);
                    break;
                }
            }
        }
        if listed.is_empty() {
            return Err(ReadError::at(first.number, Cause::NoMarbles));
        }
        Ok(Record::of_position(position(marbles(&listed)?, side), first.number))
    }))
}

fn marbles(lines: &[TextLine]) -> Result<[u64; 2], ReadError> {
    let mut marbles = [0; 2];
    for (line, field) in lines.iter().flat_map(|line| fields(line.text()).map(|field| (line.number, field))) {
        let wrong = || Cause::Field(field.to_owned(), "a cell of the board and b or w, such as C5b");
        let (cell, color) = marble(field).ok_or_else(|| ReadError::at(line, wrong()))?;
        if (marbles[0] | marbles[1]) & cell.bit() != 0 {
            return Err(ReadError::at(line, Cause::CellTwice(field.to_owned())));
        }
        marbles[color.index()] |= cell.bit();
    }
    Ok(marbles)
}

fn position(marbles: [u64; 2], side: Color) -> Position {
    Position::new(marbles, [marbles[1], marbles[0]].map(|foes| FULL_SET.saturating_sub(foes.count_ones())), side)
}

/// Whether the score can be told from the marbles that are missing.
pub(super) fn keeps_score(written: &Position) -> bool {
    position(Color::ALL.map(|color| written.marbles(color)), written.side).repeats(written)
}

fn marble_line(position: &Position) -> String {
    let of_color = |color: Color| {
        let cells = Cell::all().filter(move |&cell| position.marble_at(cell) == Some(color));
        cells.map(move |cell| format!("{}{}", cell.to_string().to_uppercase(), SIDES[color.index()]))
    };
    Color::ALL.into_iter().flat_map(of_color).collect::<Vec<_>>().join(",") + "\n"
}

pub(super) fn write(position: &Position) -> String {
    format!("{}\n{}", SIDES[position.side.index()], marble_line(position))
}

/// A line for each legal move's result. The score is ignored, since the course has boards with only a few marbles.
pub(super) fn write_successors(position: &Position) -> String {
    let unscored = Position { board: Bitboards { own_score: 0, foe_score: 0, ..position.board }, ..*position };
    unscored.legal_moves().into_iter().map(|next| marble_line(&unscored.after(next))).collect()
}
