use std::sync::LazyLock;

use super::{
    bitboards::Bitboards,
    cell::{Cell, cells_in},
    moves::{MOVE_SLOTS, Move},
    position::Position,
};

/// One of the board's six rotations, with or without a reflection.
///
/// ```
/// use sumito::{Layout, Symmetry};
///
/// let start = Layout::STANDARD.position();
/// let first = start.parse_move("a1b2")?;
/// for symmetry in Symmetry::all() {
///     let image = symmetry.of_position(&start).play(symmetry.of_move(first))?;
///     assert_eq!(symmetry.inverse().of_position(&image), start.play(first)?);
///     assert_eq!(symmetry.of_action(first.action()), Some(symmetry.of_move(first).action()));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(usize);

struct Images {
    cells: [u64; 64],
    moves: Vec<Move>,
}

static IMAGES: LazyLock<Vec<Images>> = LazyLock::new(|| Symmetry::all().map(Symmetry::work_out_images).collect());

impl Symmetry {
    /// How many there are.
    pub const COUNT: usize = 12;

    /// All twelve: the turns by 0 to 5 sixths of a circle, anticlockwise; then the same after swapping letter and digit.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..Self::COUNT).map(Symmetry)
    }

    /// The one that undoes this.
    #[must_use]
    pub fn inverse(self) -> Symmetry {
        if self.0 >= 6 { self } else { Symmetry((6 - self.0) % 6) }
    }

    pub(crate) fn nth(index: usize) -> Symmetry {
        Symmetry(index % Self::COUNT)
    }

    #[inline]
    pub(crate) fn board(self, board: &Bitboards) -> Bitboards {
        let images = &IMAGES[self.0].cells;
        let map = |bits| cells_in(bits).map(|cell| images[cell.bit_index()]).sum();
        Bitboards { own: map(board.own), foe: map(board.foe), ..*board }
    }

    /// The position's image, with the same score, side to move and counters.
    pub fn of_position(self, original: &Position) -> Position {
        Position { board: self.board(&original.board), ..*original }
    }

    /// The image of a [`Move::action`], or `None` for a number that is not one.
    pub fn of_action(self, action: usize) -> Option<usize> {
        Move::from_action(action).map(|quiet| self.of_move(quiet).action())
    }

    /// The move that does in a position's image what this one does in the position.
    pub fn of_move(self, original: Move) -> Move {
        IMAGES[self.0].moves[original.slot()]
    }

    /// Where the cell goes.
    pub fn of_cell(self, cell: Cell) -> Cell {
        let (mut row, mut diagonal) = (cell.row() - 4, cell.diagonal() - 4);
        if self.0 >= 6 {
            (row, diagonal) = (diagonal, row);
        }
        for _ in 0..self.0 % 6 {
            (row, diagonal) = (diagonal, diagonal - row);
        }
        Cell::at(row + 4, diagonal + 4).expect("the board is symmetric")
    }

    fn work_out_images(self) -> Images {
        let mut cells = [0; 64];
        for cell in Cell::all() {
            cells[cell.bit_index()] = self.of_cell(cell).bit();
        }
        let image = |original: Move| {
            let (first, axis) = original.exists().then(|| original.first_marble())?;
            let turn = |way| Some(self.of_cell(first).line_to(self.of_cell(first.step(way)?))?.0);
            let (marbles, foes) = (original.marbles().count() as u8, original.pushed().count() as u8);
            Move::of_group(self.of_cell(first), turn(axis)?, marbles, turn(original.direction())?, foes)
        };
        let moves = (0..MOVE_SLOTS).map(|slot| image(Move::from_slot(slot)).unwrap_or(Move::NONE)).collect();
        Images { cells, moves }
    }
}

/// A board that can be reached in one move, as its canonical image.
#[derive(Clone, Copy)]
pub(crate) struct Child {
    pub board: Bitboards,
    /// The first of the moves that lead to an image of the board, and how many do.
    pub played: Move,
    pub images: u8,
}

impl Bitboards {
    /// The least of the board's 12 images, which stands for all of them.
    pub fn canonical(&self) -> Bitboards {
        Symmetry::all().map(|symmetry| symmetry.board(self)).fold(*self, Bitboards::min)
    }

    /// The boards after the legal moves, where those that are images of each other count as one.
    pub fn canonical_children(&self) -> Vec<Child> {
        // Playing a move's image on each image of the board is much quicker than turning each new board.
        let images: Vec<_> = Symmetry::all().map(|symmetry| (symmetry, symmetry.board(self))).collect();
        let mut children: Vec<Child> = Vec::new();
        for played in Position::of_board(*self).legal_moves() {
            let after = images.iter().map(|(symmetry, image)| image.after(symmetry.of_move(played)));
            let board = after.fold(self.after(played), Bitboards::min);
            match children.iter_mut().find(|child| child.board == board) {
                Some(child) => child.images += 1,
                None => children.push(Child { board, played, images: 1 }),
            }
        }
        children
    }
}
