//! The 61 cells tile a torus. With bit `(diagonal + 13 * row) mod 61` for each, they fill one `u64` with no padding,
//! and a step in any direction is a 61-bit rotation.

use std::{cmp::Ordering, fmt};

pub(crate) const CELL_COUNT: usize = 61;
pub(super) const ALL_CELLS: u64 = (1 << CELL_COUNT) - 1;

/// Rotates a bitboard to the left as a 61-bit word, by at most 61 places. The three highest bits are then arbitrary.
#[inline(always)]
pub(super) const fn roughly_rotated(cells: u64, bits: u64) -> u64 {
    cells << bits | cells.wrapping_shr((CELL_COUNT as u64).wrapping_sub(bits) as u32)
}

/// One of the six directions, anticlockwise from east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Adds one to the digit.
    East,
    /// Adds one to the letter and the digit.
    NorthEast,
    /// Adds one to the letter.
    NorthWest,
    /// Takes one from the digit.
    West,
    /// Takes one from the letter and the digit.
    SouthWest,
    /// Takes one from the letter.
    SouthEast,
}

impl Direction {
    /// All six, anticlockwise from east.
    pub const ALL: [Direction; 6] =
        [Self::East, Self::NorthEast, Self::NorthWest, Self::West, Self::SouthWest, Self::SouthEast];
    /// One direction along each axis: those that lead to alphabetically higher cells.
    pub(crate) const AXES: [Direction; 3] = [Self::East, Self::NorthEast, Self::NorthWest];

    /// This direction turned anticlockwise by the given number of sixths of a circle.
    pub(crate) const fn turned(self, sixths: usize) -> Direction {
        Self::ALL[(self as usize + sixths) % 6]
    }

    pub(crate) const fn opposite(self) -> Direction {
        self.turned(3)
    }

    /// The change of row and diagonal.
    const fn offset(self) -> (i32, i32) {
        [(0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0)][self as usize]
    }

    /// How far a step rotates a cell's bit to the left.
    pub(super) const fn rotation(self) -> u64 {
        let (rows, diagonals) = self.offset();
        (diagonals + 13 * rows).rem_euclid(CELL_COUNT as i32) as u64
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["E", "NE", "NW", "W", "SW", "SE"][*self as usize])
    }
}

/// A cell of the board, from `a1` to `i9`. Cells order alphabetically.
///
/// ```
/// use sumito::{Cell, Direction};
///
/// let corner: Cell = "a1".parse()?;
/// assert_eq!(corner.step(Direction::NorthEast), Some("b2".parse()?));
/// assert_eq!(corner.step(Direction::West), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell(u8);

/// The row and diagonal of each bit.
const COORDINATES: [(u8, u8); 64] = {
    let mut table = [(0, 0); 64];
    let mut square = 0;
    while square < 81 {
        if let Some(cell) = Cell::at(square / 9, square % 9) {
            table[cell.bit_index()] = ((square / 9) as u8, (square % 9) as u8);
        }
        square += 1;
    }
    table
};

/// The cells in alphabetical order, and each bit's place among them.
const ALPHABETICAL: ([Cell; CELL_COUNT], [u8; 64]) = {
    let (mut cells, mut places) = ([Cell(0); CELL_COUNT], [0; 64]);
    let (mut square, mut place) = (0, 0);
    while square < 81 {
        if let Some(cell) = Cell::at(square / 9, square % 9) {
            (cells[place], places[cell.bit_index()]) = (cell, place as u8);
            place += 1;
        }
        square += 1;
    }
    (cells, places)
};

impl Cell {
    /// How many cells the board has.
    pub const COUNT: usize = CELL_COUNT;

    /// The cell's place in alphabetical order: 0 for `a1`, 30 for `e5`, and 60 for `i9`.
    ///
    /// ```
    /// use sumito::Cell;
    ///
    /// let cell: Cell = "b3".parse()?;
    /// assert_eq!((cell.index(), cell.row(), cell.diagonal()), (7, 1, 2));
    /// assert_eq!((Cell::from_index(7), Cell::at(1, 2)), (Some(cell), Some(cell)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn index(self) -> usize {
        ALPHABETICAL.1[self.bit_index()] as usize
    }

    /// The cell with this [`Cell::index`].
    #[inline]
    pub fn from_index(index: usize) -> Option<Cell> {
        ALPHABETICAL.0.get(index).copied()
    }

    /// Every cell, in alphabetical order.
    pub fn all() -> impl Iterator<Item = Cell> {
        ALPHABETICAL.0.into_iter()
    }

    /// The neighbour in a direction, or `None` at the edge.
    pub const fn step(self, direction: Direction) -> Option<Cell> {
        self.ahead(direction, 1)
    }

    /// The cell at a row and a diagonal, both counted from 0.
    pub const fn at(row: i32, diagonal: i32) -> Option<Cell> {
        if row < 0 || row > 8 || diagonal < 0 || diagonal > 8 || (row - diagonal).abs() > 4 {
            return None;
        }
        Some(Cell(((diagonal + 13 * row) % CELL_COUNT as i32) as u8))
    }

    /// A row's cells from left to right.
    pub(crate) fn in_row(row: i32) -> impl Iterator<Item = Cell> {
        (0..9).filter_map(move |diagonal| Cell::at(row, diagonal))
    }

    /// Every cell as one reads a diagram, from `i5` to `a5`.
    pub(crate) fn reading_order() -> impl Iterator<Item = Cell> {
        (0..9).rev().flat_map(Cell::in_row)
    }

    pub(super) const fn from_bit_index(index: usize) -> Cell {
        Cell(index as u8)
    }

    pub(crate) const fn bit_index(self) -> usize {
        self.0 as usize & 63
    }

    pub(crate) const fn bit(self) -> u64 {
        1 << self.bit_index()
    }

    /// From 0 for the letter `a`, to 8.
    #[inline]
    pub const fn row(self) -> i32 {
        COORDINATES[self.bit_index()].0 as i32
    }

    /// From 0 for the digit `1`, to 8.
    #[inline]
    pub const fn diagonal(self) -> i32 {
        COORDINATES[self.bit_index()].1 as i32
    }

    /// The cell that is the given number of steps away in a direction. Negative steps go back.
    pub(crate) const fn ahead(self, direction: Direction, steps: i32) -> Option<Cell> {
        let (rows, diagonals) = direction.offset();
        Cell::at(self.row() + rows * steps, self.diagonal() + diagonals * steps)
    }

    /// This cell and those beyond it, up to the edge.
    pub(crate) fn ray(self, direction: Direction) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(self), move |cell| cell.step(direction))
    }

    /// The direction and number of steps to another cell, if a straight line joins them.
    pub(crate) fn line_to(self, other: Cell) -> Option<(Direction, usize)> {
        let (rows, diagonals) = (other.row() - self.row(), other.diagonal() - self.diagonal());
        let steps = rows.abs().max(diagonals.abs());
        let direction = Direction::ALL.into_iter().find(|way| way.offset() == (rows.signum(), diagonals.signum()))?;
        (self.ahead(direction, steps) == Some(other)).then_some((direction, steps as usize))
    }

    /// Steps from the centre: 0 for `e5`, 4 on the edge.
    pub(crate) const fn ring(self) -> usize {
        let (row, diagonal) = (self.row() - 4, self.diagonal() - 4);
        ((row.abs() + diagonal.abs() + (row - diagonal).abs()) / 2) as usize
    }
}

impl Ord for Cell {
    fn cmp(&self, other: &Cell) -> Ordering {
        COORDINATES[self.bit_index()].cmp(&COORDINATES[other.bit_index()])
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Cell) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Cell {
    /// The letter and the digit.
    pub(crate) const fn name(self) -> [char; 2] {
        [(b'a' + self.row() as u8) as char, (b'1' + self.diagonal() as u8) as char]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().into_iter().try_for_each(|symbol| fmt::Write::write_char(f, symbol))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The cells of a bitboard, in bit order.
#[inline]
pub(crate) fn cells_in(mut bits: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let cell = (bits != 0).then(|| Cell(bits.trailing_zeros() as u8));
        bits &= bits.wrapping_sub(1);
        cell
    })
}
