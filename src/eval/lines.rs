//! The network's inputs: what stands on each of the board's 27 straight lines, and the score.
//!
//! A line's *pattern* is a base-3 number with a digit for each cell, the first cell least significant:
//! 0 empty, 1 own, 2 foe. The network learns a row of weights for each pattern of each *run* of five cells.

use std::{
    ops::{Range, RangeInclusive},
    sync::LazyLock,
};

use bytemuck::Zeroable;

use crate::{
    platform::simd::Block,
    rules::{Bitboards, Cell, Direction, LONGEST_PUSH, MOVE_SLOTS, Move, WINNING_SCORE, cells_in},
};

pub(crate) const LINE_COUNT: usize = 27;
pub(crate) const LINE_LENGTHS: RangeInclusive<usize> = 5..=9;
/// The lane after the lines' patterns holds `own score + SCORE_BASE * foe score`.
pub(crate) const SCORE_LANE: usize = LINE_COUNT;
pub(crate) const SCORE_BASE: usize = WINNING_SCORE as usize;
pub(crate) const SCORE_PATTERNS: usize = SCORE_BASE * SCORE_BASE;

/// A run is as long as the longest push, so that one weight can see a whole push.
pub(crate) const RUN_LENGTH: usize = LONGEST_PUSH;
pub(crate) const RUN_PATTERNS: usize = 3_usize.pow(RUN_LENGTH as u32);

pub(crate) const fn line_length(line: usize) -> usize {
    9 - (line % 9).abs_diff(4)
}

/// The lines that begin at their alphabetically highest cell.
pub(super) const DOWNWARD_LINES: Range<usize> = 9..18;

/// A line's cells. Nine lines run east, then nine south-west, then nine north-west. Half of the symmetries keep this
/// set of directions, and the others reverse it.
pub(crate) fn line_cells(line: usize) -> impl Iterator<Item = Cell> {
    let way = [Direction::East, Direction::SouthWest, Direction::NorthWest][line / 9];
    let across = |cell: &Cell| [cell.row(), cell.row() - cell.diagonal() + 4, cell.diagonal()][line / 9];
    let is_first = |cell: &Cell| across(cell) as usize == line % 9 && cell.step(way.opposite()).is_none();
    Cell::all().find(is_first).into_iter().flat_map(move |first| first.ray(way))
}

/// A cell's three lines, and its place in each.
#[inline(always)]
pub(crate) fn crossings(cell: Cell) -> [(usize, usize); 3] {
    let (row, diagonal) = (cell.row() as usize, cell.diagonal() as usize);
    [
        (row, diagonal - row.saturating_sub(4)),
        (13 + row - diagonal, 8 - row.max(diagonal)),
        (18 + diagonal, row - diagonal.saturating_sub(4)),
    ]
}

/// A pattern with `cells` digits, read from the other end.
pub(crate) fn reversed(pattern: usize, cells: usize) -> usize {
    (0..cells).fold((0, pattern), |(done, rest), _| (3 * done + rest % 3, rest / 3)).0
}

/// The moves that have policy weights: by action number, and then by the number of foes pushed.
pub(crate) fn policy_moves() -> Vec<Move> {
    let mut moves: Vec<_> = (0..MOVE_SLOTS).map(Move::from_slot).filter(|found| found.exists()).collect();
    moves.sort_by_cached_key(|found| (found.action(), found.pushed().count()));
    moves
}

/// Tables for computing the lines' patterns, and how a move changes them.
pub(crate) struct Patterns {
    /// What an own marble on each cell adds to each line. The entries past the board are zero, the last being for no bit.
    digits: [Block; 65],
    /// What a move adds to the score lane in the mover's view and the other, without and with an ejection.
    score_steps: [[Block; 2]; 2],
}

pub(crate) static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let mut patterns = Patterns { digits: Zeroable::zeroed(), score_steps: Zeroable::zeroed() };
    for line in 0..LINE_COUNT {
        for (place, cell) in line_cells(line).enumerate() {
            patterns.digits[cell.bit_index()].0[line] = 3_i16.pow(place as u32);
        }
    }
    patterns.score_steps[1][0].0[SCORE_LANE] = 1;
    patterns.score_steps[1][1].0[SCORE_LANE] = SCORE_BASE as i16;
    patterns
});

impl Patterns {
    /// The patterns as the side to move sees them, and as the other side does. A winning score counts as one short.
    #[inline(always)]
    pub fn of(&self, board: &Bitboards) -> [Block; 2] {
        let sum = |marbles| {
            let mut sum = Block::zeroed();
            for cell in cells_in(marbles) {
                sum = sum + self.digits[cell.bit_index()];
            }
            sum
        };
        let (own, foe) = (sum(board.own), sum(board.foe));
        let mut views = [own + foe + foe, foe + own + own];
        let [own, foe] = [board.own_score, board.foe_score].map(|score| score.min(WINNING_SCORE - 1) as usize);
        views[0].0[SCORE_LANE] = (own + SCORE_BASE * foe) as i16;
        views[1].0[SCORE_LANE] = (foe + SCORE_BASE * own) as i16;
        views
    }

    /// What a move that led to this board, and did not end the game, adds to the patterns in its player's view, and in
    /// the other.
    #[inline(always)]
    pub fn change(&self, played: Move, after: &Bitboards) -> [Block; 2] {
        let lowest = |cells: u64| self.digits[cells.trailing_zeros() as usize];
        let toggles = played.toggles();
        let (mut left, mut taken, mut own) = (toggles.own & !after.foe, toggles.own & after.foe, Block::zeroed());
        for _ in 0..3 {
            own = own + lowest(taken) - lowest(left);
            (left, taken) = (left & left.wrapping_sub(1), taken & taken.wrapping_sub(1));
        }
        let foe = lowest(toggles.foe & after.own) - lowest(toggles.foe & !after.own);
        let score = &self.score_steps[usize::from(played.ejects())];
        [own + foe + foe + score[0], foe + own + own + score[1]]
    }
}
