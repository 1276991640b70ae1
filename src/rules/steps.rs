//! Looking one step from every cell at once: in one direction, or in all six, which then lie side by side in vectors.

use std::ops::{BitAnd, Not};

use super::cell::{ALL_CELLS, CELL_COUNT, Cell, Direction, roughly_rotated};
use crate::platform::simd::Simd;

/// Six directions, padded to a whole vector. The spare lanes stay empty.
pub(super) const LANES: usize = 8;
pub(super) type Lanes = [u64; LANES];

/// The rotations and masks that shift a bitboard by one step in each lane's direction.
pub(super) struct Steps {
    rotation: Lanes,
    has_neighbour: Lanes,
}

impl Steps {
    /// Entry n is for each lane's direction turned by n sixths of a circle.
    const fn turned(sixths: usize) -> Steps {
        let mut steps = Steps { rotation: [1; LANES], has_neighbour: [0; LANES] };
        let mut lane = 0;
        while lane < 6 {
            let direction = Direction::ALL[lane].turned(sixths);
            steps.rotation[lane] = direction.rotation();
            let mut index = 0;
            while index < CELL_COUNT {
                if Cell::from_bit_index(index).step(direction).is_some() {
                    steps.has_neighbour[lane] |= 1 << index;
                }
                index += 1;
            }
            lane += 1;
        }
        steps
    }

    /// The cells whose neighbour is one of `cells`.
    #[inline(always)]
    pub const fn next_to(&self, lane: usize, cells: u64) -> u64 {
        self.roughly_next_to(lane, cells) & self.has_neighbour[lane]
    }

    /// The same without the mask, so the bits of cells that have no such neighbour are arbitrary, as are the highest three.
    #[inline(always)]
    pub const fn roughly_next_to(&self, lane: usize, cells: u64) -> u64 {
        roughly_rotated(cells, CELL_COUNT as u64 - self.rotation[lane])
    }
}

pub(super) static AHEAD: Steps = Steps::turned(0);
pub(super) static FORE_SIDE: Steps = Steps::turned(1);
pub(super) static AFT_SIDE: Steps = Steps::turned(2);
pub(super) static BEHIND: Steps = Steps::turned(3);

/// The cells with no neighbour in each lane's direction.
pub(super) static LINE_ENDS: Lanes = {
    let (mut ends, mut lane) = ([0; LANES], 0);
    while lane < 6 {
        ends[lane] = ALL_CELLS & !AHEAD.has_neighbour[lane];
        lane += 1;
    }
    ends
};

impl Direction {
    /// The cells whose neighbour in this direction is one of `cells`.
    #[inline(always)]
    pub(crate) fn before(self, cells: u64) -> u64 {
        AHEAD.next_to(self as usize, cells)
    }
}

/// One lane, by its number, or [`AllLanes`].
pub(super) trait Heading: Copy {
    type Cells: Copy + BitAnd<Output = Self::Cells> + Not<Output = Self::Cells>;

    /// The same cells in each lane.
    fn cells(self, cells: u64) -> Self::Cells;
    /// See [`Steps::next_to`].
    fn next_to(self, steps: &Steps, cells: Self::Cells) -> Self::Cells;
}

impl Heading for usize {
    type Cells = u64;

    #[inline(always)]
    fn cells(self, cells: u64) -> u64 {
        cells
    }

    #[inline(always)]
    fn next_to(self, steps: &Steps, cells: u64) -> u64 {
        steps.next_to(self, cells)
    }
}

#[derive(Clone, Copy)]
pub(super) struct AllLanes<S>(pub S);

/// A set of cells for each lane.
#[derive(Clone, Copy)]
pub(super) struct Sets(pub Lanes);

impl<S: Simd> Heading for AllLanes<S> {
    type Cells = Sets;

    #[inline(always)]
    fn cells(self, cells: u64) -> Sets {
        Sets([cells; LANES])
    }

    #[inline(always)]
    fn next_to(self, steps: &Steps, cells: Sets) -> Sets {
        Sets(self.0.rotate_words(cells.0, steps.rotation, CELL_COUNT as u64)) & Sets(steps.has_neighbour)
    }
}

impl BitAnd for Sets {
    type Output = Sets;

    #[inline(always)]
    fn bitand(mut self, other: Sets) -> Sets {
        for lane in 0..LANES {
            self.0[lane] &= other.0[lane];
        }
        self
    }
}

impl Not for Sets {
    type Output = Sets;

    #[inline(always)]
    fn not(mut self) -> Sets {
        for lane in 0..LANES {
            self.0[lane] = !self.0[lane];
        }
        self
    }
}
