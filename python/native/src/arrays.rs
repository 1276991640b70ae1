//! Positions as rows of numbers. `docs/python.md` describes them.

use std::sync::LazyLock;

use numpy::{Element, PyReadwriteArrayDyn};
use pyo3::PyResult;
use sumito::{Cell, Evaluator, MoveList, Position};

use crate::convert::value_error;

const SIDE: usize = 9;
const PLANE: usize = SIDE * SIDE;
pub const PLANES_SIZE: usize = 6 * PLANE;

/// An array that is to be filled.
pub type Out<'py, T> = PyReadwriteArrayDyn<'py, T>;

/// The array's elements, or an error if it does not have the expected length.
pub fn as_slice<'a, T: Element>(out: &'a mut Out<'_, T>, size: usize) -> PyResult<&'a mut [T]> {
    let numbers = out.as_slice_mut().map_err(value_error)?;
    if numbers.len() == size { Ok(numbers) } else { Err(value_error(format_args!("expected {size} numbers"))) }
}

fn place(cell: Cell) -> usize {
    cell.row() as usize * SIDE + cell.diagonal() as usize
}

static ON_BOARD: LazyLock<[u8; PLANE]> = LazyLock::new(|| {
    let mut plane = [0; PLANE];
    Cell::all().for_each(|cell| plane[place(cell)] = 1);
    plane
});

/// `occurrences` is how often the game has had the position, this time included.
pub fn write_planes(position: &Position, occurrences: u32, row: &mut [u8]) {
    let on_board = &*ON_BOARD;
    let ([own, foe, empty, counts @ ..], _) = row.as_chunks_mut::<PLANE>() else { return };
    let mover = position.side_to_move();
    *empty = *on_board;
    for (plane, color) in [(own, mover), (foe, !mover)] {
        plane.fill(0);
        for place in position.cells(color).map(place) {
            (plane[place], empty[place]) = (1, 0);
        }
    }
    let numbers = [position.score(mover).min(6), position.score(!mover).min(6), (occurrences - 1).min(2)];
    for (plane, number) in counts.iter_mut().zip(numbers) {
        for (cell, &is_on_board) in plane.iter_mut().zip(on_board) {
            *cell = is_on_board * number as u8;
        }
    }
}

pub fn write_mask(position: &Position, list: &mut MoveList, row: &mut [u8]) {
    row.fill(0);
    position.list_moves(list);
    list.iter().for_each(|legal| row[legal.action()] = 1);
}

pub fn write_policy(position: &Position, evaluator: &Evaluator, row: &mut [f32]) {
    row.fill(0.0);
    for (legal, chance) in evaluator.policy(position) {
        row[legal.action()] = chance;
    }
}
