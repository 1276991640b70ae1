//! What a thread has learnt of moves and positions in this game: the history and counter-move heuristics.

use bytemuck::Zeroable;

use super::volatility::Volatility;
use crate::rules::{MOVE_SLOTS, Move};

/// The greatest magnitude of an entry of the correction history.
pub(super) const MAX_CORRECTION: i32 = 1 << 12;
/// The greatest magnitude of a history score.
pub(super) const MAX_HISTORY: i32 = 1 << 14;

/// Each table is indexed first by the side to move.
#[derive(Zeroable)]
pub(super) struct Histories {
    /// Each move's history score, which rises when it causes a cut-off and falls when it fails to.
    success: [[i16; MOVE_SLOTS]; 2],
    /// The slot of the last good answer to each move.
    pub counters: [[u16; MOVE_SLOTS]; 2],
    /// The evaluation's error, by the mover's marbles, by the foe's marbles, and by the last move.
    pub corrections: [[[i16; MOVE_SLOTS]; 3]; 2],
    pub volatility: Volatility,
}

impl Histories {
    #[inline(always)]
    pub fn success(&self, side: usize, candidate: Move) -> i32 {
        self.success[side][candidate.slot()].into()
    }

    #[inline(always)]
    pub fn update(&mut self, side: usize, tried: Move, step: i32) {
        let score = &mut self.success[side][tried.slot()];
        *score += (step - i32::from(*score) * step.abs() / MAX_HISTORY) as i16;
    }
}
