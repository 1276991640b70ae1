//! Reads a board that is drawn in text, as [`Position::diagram`] draws it.

use super::warning::{Doubt, Excerpt, Warnings};
use crate::rules::{Cell, Color, Position};

const ROWS: usize = 9;

/// The rows of a drawing that have been seen so far.
#[derive(Default)]
pub(super) struct Drawing(Vec<Excerpt>);

/// Whether the line looks like a row of a drawn board, whatever symbols it has for marbles.
pub(super) fn is_row(text: &str) -> bool {
    let symbols = || text.split_whitespace().filter(|&symbol| symbol != "|");
    // The numbers of the diagonals stand under the last row, and are no row themselves.
    symbols().all(|symbol| symbol.chars().count() == 1)
        && symbols().count() >= 5
        && !symbols().take(3).eq(["1", "2", "3"])
}

impl Drawing {
    /// After the last row, returns the first row and the position. A drawing in other symbols gets a warning.
    pub fn add_row(&mut self, row: Excerpt, side: Color, warnings: &mut Warnings) -> Option<(Excerpt, Position)> {
        self.0.push(row);
        if self.0.len() < ROWS {
            return None;
        }
        let Some(marbles) = self.marbles() else {
            self.discard(warnings);
            return None;
        };
        self.0.drain(..).next().map(|first_row| (first_row, Position::new(marbles, [0, 0], side)))
    }

    /// Warns of the rows so far, if there are any, and forgets them.
    pub fn discard(&mut self, warnings: &mut Warnings) {
        if let Some(first_row) = self.0.drain(..).next() {
            warnings.add(first_row.line, Doubt::UnreadDrawing(first_row.text));
        }
    }

    fn marbles(&self) -> Option<[u64; 2]> {
        let mut marbles = [0; 2];
        for ((row, letter), drawn) in (0..9).zip('a'..='i').zip(self.0.iter().rev()) {
            let mut symbols = drawn.text.chars().filter(|symbol| !symbol.is_whitespace());
            symbols.next().filter(|label| label.eq_ignore_ascii_case(&letter))?;
            for cell in Cell::in_row(row) {
                match symbols.next()? {
                    'X' => marbles[Color::Black.index()] |= cell.bit(),
                    'O' => marbles[Color::White.index()] |= cell.bit(),
                    '.' => {}
                    _ => return None,
                }
            }
            // Only a diagonal's number may follow the cells.
            symbols.all(|symbol| symbol.is_ascii_digit()).then_some(())?;
        }
        Some(marbles)
    }
}

/// The drawn position with the score and the side to move that its caption gives. `None` if the line is no caption.
pub(super) fn with_caption(drawn: &Position, text: &str) -> Option<Position> {
    let (black, rest) = text.strip_prefix("Black (X) has ejected ")?.split_once(", White (O) ")?;
    let (white, rest) = rest.split_once(". ")?;
    let side = Color::ALL.into_iter().find(|side| rest == format!("{side} to move."))?;
    Some(Position::new(Color::ALL.map(|color| drawn.marbles(color)), [black.parse().ok()?, white.parse().ok()?], side))
}
