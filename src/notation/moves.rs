//! Moves as text. In one position the three notations never give one string two meanings, so one reader takes all.

use std::{fmt, str::FromStr};

use super::{
    names::{ParseNameError, find_named},
    quote::Quoted,
};
use crate::rules::{Cell, Direction, IllegalMove, Move, MoveKind, Position};

/// A way to write moves.
///
/// ```
/// use sumito::{Notation, Position};
///
/// let start: Position = "standard".parse()?;
/// let broadside = start.parse_move("C3-C5,D4")?;
/// assert_eq!(Notation::AbaPro.write(broadside).to_string(), "c3c5d4");
/// assert_eq!(Notation::Nacre.write(broadside).to_string(), "c3d6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// In line, the tail and its next cell. Broadside, both ends and where the first lands.
    #[default]
    AbaPro,
    /// In line, the tail and where the front marble lands. Broadside, one end and where the other lands.
    Nacre,
    /// As Nacre, but a push names where the front foe lands, or the cell that it is ejected from.
    PlayStrategy,
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Notation] = &[Notation::AbaPro, Notation::Nacre, Notation::PlayStrategy];

    /// `abapro`, `nacre` or `playstrategy`.
    pub fn name(self) -> &'static str {
        ["abapro", "nacre", "playstrategy"][self as usize]
    }

    /// The move as text, in lower-case letters and digits.
    pub fn write(self, played: Move) -> impl fmt::Display {
        let direction = played.direction();
        let landing = |cell: Cell| cell.step(direction).unwrap_or(cell);
        let (first, axis) = played.first_marble();
        let last = played.marbles().last().unwrap_or(first);
        let cells = match (self, played.kind()) {
            (Notation::AbaPro, MoveKind::Broadside) => [Some(first), Some(last), Some(landing(first))],
            (Notation::AbaPro, _) => [Some(first), Some(landing(first)), None],
            // A broadside is written from its trailing end's old cell to its leading end's new cell.
            (_, MoveKind::Broadside) if direction != axis.turned(1) && direction != axis.turned(5) => {
                [Some(last), Some(landing(first)), None]
            }
            (Notation::PlayStrategy, _) => [Some(first), Some(landing(played.pushed().last().unwrap_or(last))), None],
            (Notation::Nacre, _) => [Some(first), Some(landing(last)), None],
        };
        MoveCells(cells)
    }
}

/// Reads a name in any case, with or without a hyphen.
impl FromStr for Notation {
    type Err = ParseNameError;

    fn from_str(name: &str) -> Result<Notation, ParseNameError> {
        find_named("notation", name, Notation::ALL, Notation::name)
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Writes the move in ABA-PRO.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Notation::AbaPro.write(*self).to_string())
    }
}

struct MoveCells([Option<Cell>; 3]);

impl fmt::Display for MoveCells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().flatten().try_for_each(|cell| cell.fmt(f))
    }
}

/// Text that is not one of the 61 cells.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a cell of the board, such as a1 or e5", Quoted(.0))]
pub struct ParseCellError(String);

impl FromStr for Cell {
    type Err = ParseCellError;

    fn from_str(text: &str) -> Result<Cell, ParseCellError> {
        match *text.as_bytes() {
            [letter, digit] => Spelling::Usual.cell(letter, digit),
            _ => None,
        }
        .ok_or_else(|| ParseCellError(text.to_owned()))
    }
}

/// Why text is not a legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It is not two or three cells.
    #[error("expected a move of two or three cells, such as a1b2 or c3c5d4")]
    Unreadable,
    /// It names a cell that the board does not have.
    #[error(transparent)]
    NoSuchCell(#[from] ParseCellError),
    /// It reads as a move, which is not legal here.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

/// How a cell's letter and digit are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// The letter is the row.
    Usual,
    /// The digit is the row, as in PlayStrategy's records before April 2026.
    Swapped,
}

impl Spelling {
    fn cell(self, letter: u8, digit: u8) -> Option<Cell> {
        let (letter, digit) = (i32::from(letter.to_ascii_lowercase()) - 'a' as i32, i32::from(digit) - '1' as i32);
        if self == Spelling::Usual { Cell::at(letter, digit) } else { Cell::at(digit, letter) }
    }

    /// Two or three cells, with at most one sign between each two.
    pub fn cells(self, text: &str) -> Result<(Cell, Cell, Option<Cell>), MoveError> {
        let mut cells = [None; 3];
        let mut rest = text.as_bytes();
        for cell in &mut cells {
            let [letter @ (b'a'..=b'z' | b'A'..=b'Z'), digit @ b'0'..=b'9', after @ ..] = rest else { break };
            let name = || ParseCellError([*letter, *digit].map(char::from).into_iter().collect());
            *cell = Some(self.cell(*letter, *digit).ok_or_else(name)?);
            rest = match after {
                [b'-' | b'x' | b'X' | b',', next @ ..] if !next.is_empty() => next,
                _ => after,
            };
        }
        match (cells, rest) {
            ([Some(first), Some(second), third], []) => Ok((first, second, third)),
            _ => Err(MoveError::Unreadable),
        }
    }
}

impl Position {
    /// Reads a legal move in any [`Notation`] and letter case. `-`, `x` or `,` may stand between its cells.
    ///
    /// ```
    /// let start: sumito::Position = "standard".parse()?;
    /// assert_eq!(start.parse_move("a1b2")?, start.parse_move("a1d4")?);
    /// assert_eq!(start.parse_move("a1a2").unwrap_err().to_string(), "at most three marbles can move at once");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not a move, or the move is not legal here.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_spelt_move(text, Spelling::Usual)
    }

    pub(crate) fn parse_spelt_move(&self, text: &str, spelling: Spelling) -> Result<Move, MoveError> {
        let (first, second, third) = spelling.cells(text)?;
        if self.board.is_decided() {
            return Err(IllegalMove::GameOver.into());
        }
        Ok(match (third, first.line_to(second)) {
            (Some(landing), _) => match first.line_to(landing) {
                Some((direction, 1)) => self.board.broadside_move(first, second, direction),
                _ => Err(IllegalMove::NoSuchShape),
            },
            (None, Some((direction, steps))) => self.in_line(first, direction, steps),
            (None, None) => self.nacre_broadside(first, second),
        }?)
    }

    fn in_line(&self, tail: Cell, direction: Direction, steps: usize) -> Result<Move, IllegalMove> {
        let found = self.board.in_line_move(tail, direction)?;
        if steps == 1 {
            return Ok(found);
        }
        let marbles = found.marbles().count();
        let to_front_foe = marbles + found.pushed().count() - usize::from(found.ejects());
        if steps == marbles || steps == to_front_foe { Ok(found) } else { Err(IllegalMove::NoSuchShape) }
    }

    /// The group runs from `end`, and its other end lands on `landing`.
    fn nacre_broadside(&self, end: Cell, landing: Cell) -> Result<Move, IllegalMove> {
        let mut refusal = IllegalMove::NoSuchShape;
        for direction in Direction::ALL {
            let Some(other_end) = landing.step(direction.opposite()) else { continue };
            let Some((axis, 1..=2)) = end.line_to(other_end) else { continue };
            if direction != axis.turned(1) && direction != axis.turned(5) {
                continue;
            }
            // The two cells may fit two different groups. Report the error of the group that really is on the board.
            match self.board.broadside_move(end, other_end, direction) {
                Ok(found) => return Ok(found),
                Err(_) if !matches!(refusal, IllegalMove::NoSuchShape | IllegalMove::NotOwnMarble(_)) => {}
                Err(error) => refusal = error,
            }
        }
        Err(refusal)
    }
}
