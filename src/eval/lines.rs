//! The network's inputs: what stands on each of the board's 27 straight lines, and the score.
//!
//! A line's *pattern* is a base-3 number with a digit for each cell, the alphabetically lowest cell least significant:
//! 0 empty, 1 own, 2 foe. The network learns a row of weights for each pattern of each *run* of five cells.

use std::{ops::RangeInclusive, sync::LazyLock};

use bytemuck::Zeroable;

use crate::{
    platform::simd::Block,
    rules::{Bitboards, Cell, Direction, MOVE_SLOTS, Move, WINNING_SCORE, cells_in},
};

pub(crate) const LINE_COUNT: usize = 27;
pub(crate) const LINE_LENGTHS: RangeInclusive<usize> = 5..=9;
/// The lane after the lines' patterns holds `own score + SCORE_BASE * foe score`.
pub(crate) const SCORE_LANE: usize = LINE_COUNT;
pub(crate) const SCORE_BASE: usize = WINNING_SCORE as usize;
pub(crate) const SCORE_PATTERNS: usize = SCORE_BASE * SCORE_BASE;

/// The longest push, three against two, fits one run.
pub(crate) const RUN_LENGTH: usize = 5;
pub(crate) const RUN_PATTERNS: usize = 3_usize.pow(RUN_LENGTH as u32);

pub(crate) const fn line_length(line: usize) -> usize {
    9 - (line % 9).abs_diff(4)
}

/// A line's cells. Nine lines run east, then nine north-east, then nine north-west, each nine by their first cells.
pub(crate) fn line_cells(line: usize) -> impl Iterator<Item = Cell> {
    let axis = Direction::AXES[line / 9];
    let across = |cell: &Cell| [cell.row(), cell.row() - cell.diagonal() + 4, cell.diagonal()][line / 9];
    Cell::all().find(|cell| across(cell) as usize == line % 9).into_iter().flat_map(move |first| first.ray(axis))
}

/// The pattern of so many cells, read from the other end.
pub(crate) fn reversed(pattern: usize, cells: usize) -> usize {
    (0..cells).fold((0, pattern), |(done, rest), _| (3 * done + rest % 3, rest / 3)).0
}

/// The moves that have policy weights: by action number, and then by the number of foes pushed.
pub(crate) fn policy_moves() -> Vec<Move> {
    let mut moves: Vec<_> = (0..MOVE_SLOTS).map(Move::from_slot).filter(|found| found.exists()).collect();
    moves.sort_by_cached_key(|found| (found.action(), found.pushed().count()));
    moves
}

/// Works out patterns, and how moves change them.
pub(crate) struct Patterns {
    /// What an own marble on each cell adds to each line. The entries past the board are zero.
    digits: [Block; 64],
    /// Where marbles leave and arrive: three own pairs, then the foes' pair.
    journeys: [[[u8; 2]; 4]; MOVE_SLOTS],
    /// What a move adds to the score lane in the mover's view and the other, without and with an ejection.
    score_steps: [[Block; 2]; 2],
}

const NOWHERE: u8 = 63;

pub(crate) static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let mut patterns = Patterns {
        digits: Zeroable::zeroed(),
        journeys: [[[NOWHERE; 2]; 4]; MOVE_SLOTS],
        score_steps: Zeroable::zeroed(),
    };
    for line in 0..LINE_COUNT {
        for (place, cell) in line_cells(line).enumerate() {
            patterns.digits[cell.bit_index()].0[line] = 3_i16.pow(place as u32);
        }
    }
    for played in (0..MOVE_SLOTS).map(Move::from_slot).filter(|played| played.exists()) {
        let journeys = &mut patterns.journeys[played.slot()];
        let index = |cell: Option<Cell>| cell.map_or(NOWHERE, |cell| cell.bit_index() as u8);
        for (journey, from) in journeys.iter_mut().zip(played.marbles()) {
            *journey = [Some(from), from.step(played.direction())].map(index);
        }
        journeys[3] =
            [played.pushed().next(), played.pushed().last().and_then(|last| last.step(played.direction()))].map(index);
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

    /// What a move that does not end the game adds to the patterns in the mover's view, and in the other.
    #[inline(always)]
    pub fn change(&self, played: Move) -> [Block; 2] {
        let journeys = &self.journeys[played.slot()];
        let shift = |nth: usize| {
            let [from, to] = journeys[nth];
            self.digits[usize::from(to) % 64] - self.digits[usize::from(from) % 64]
        };
        let (own, foe) = (shift(0) + shift(1) + shift(2), shift(3));
        let score = &self.score_steps[usize::from(played.ejects())];
        [own + foe + foe + score[0], foe + own + own + score[1]]
    }
}
