//! The hand-written evaluation. It plays the games that train a first network, and stays as a baseline.

use super::value::{Calibration, LOGIT, Logits, MAX_EVAL, Value};
use crate::rules::{Bitboards, Cell, Direction, MoveList, WINNING_SCORE};

/// Entry n is the worth of having ejected n marbles.
const MATERIAL: [Value; 7] = [0, 300, 610, 940, 1300, 1720, 2400];
/// Entry n is the worth of a marble that is n steps from the centre.
const CENTRE: [Value; 5] = [34, 30, 22, 8, -12];
/// The bonus for each pair of own marbles that touch.
const COHESION: Value = 5;
/// The penalty for each foe that touches an own marble on the edge.
const EDGE_DANGER: Value = 10;

pub(super) const CALIBRATION: Calibration = Calibration { marble: MATERIAL[1], even_odds: 20, spread: LOGIT };

const RINGS: [u64; 5] = {
    let mut rings = [0; 5];
    let mut square = 0;
    while square < 81 {
        if let Some(cell) = Cell::at(square / 9, square % 9) {
            rings[cell.ring()] |= cell.bit();
        }
        square += 1;
    }
    rings
};

#[inline(always)]
pub(super) fn evaluate(board: &Bitboards) -> Value {
    (merit(board) - merit(&board.passed())).clamp(-MAX_EVAL, MAX_EVAL)
}

#[inline(always)]
fn merit(board: &Bitboards) -> Value {
    let count = |cells: u64| cells.count_ones() as Value;
    let mut merit = MATERIAL[board.own_score.min(WINNING_SCORE) as usize];
    for (ring, worth) in RINGS.into_iter().zip(CENTRE) {
        merit += worth * count(board.own & ring);
    }
    for axis in Direction::AXES {
        merit += COHESION * count(board.own & axis.before(board.own));
    }
    for direction in Direction::ALL {
        merit -= EDGE_DANGER * count(board.own & RINGS[4] & direction.before(board.foe));
    }
    merit
}

/// Ejections first, then other pushes.
#[inline(always)]
pub(super) fn policy_logits(moves: &MoveList, logits: &mut Logits) {
    for (logit, candidate) in logits.iter_mut().zip(moves.iter()) {
        *logit = LOGIT as i16 * (i16::from(candidate.pushes()) + 3 * i16::from(candidate.ejects()));
    }
}
