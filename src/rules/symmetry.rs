use std::sync::LazyLock;

use super::{
    bitboards::Bitboards,
    cell::{Cell, cells_in},
    moves::{MOVE_SLOTS, Move},
};

/// One of the board's six rotations, with or without a reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(usize);

struct Images {
    cells: [u64; 64],
    moves: Vec<Move>,
}

static IMAGES: LazyLock<Vec<Images>> = LazyLock::new(|| Symmetry::all().map(Symmetry::work_out_images).collect());

impl Symmetry {
    pub const COUNT: usize = 12;

    /// All twelve, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..Self::COUNT).map(Symmetry)
    }

    pub fn nth(index: usize) -> Symmetry {
        Symmetry(index % Self::COUNT)
    }

    #[inline]
    pub fn board(self, board: &Bitboards) -> Bitboards {
        let images = &IMAGES[self.0].cells;
        let map = |bits| cells_in(bits).map(|cell| images[cell.bit_index()]).sum();
        Bitboards { own: map(board.own), foe: map(board.foe), ..*board }
    }

    pub fn of_move(self, original: Move) -> Move {
        IMAGES[self.0].moves[original.slot()]
    }

    fn cell(self, cell: Cell) -> Cell {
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
            cells[cell.bit_index()] = self.cell(cell).bit();
        }
        let image = |original: Move| {
            let (first, axis) = original.exists().then(|| original.first_marble())?;
            let turn = |way| Some(self.cell(first).line_to(self.cell(first.step(way)?))?.0);
            let (marbles, foes) = (original.marbles().count() as u8, original.pushed().count() as u8);
            Move::of_group(self.cell(first), turn(axis)?, marbles, turn(original.direction())?, foes)
        };
        let moves = (0..MOVE_SLOTS).map(|slot| image(Move::from_slot(slot)).unwrap_or(Move::NONE)).collect();
        Images { cells, moves }
    }
}
