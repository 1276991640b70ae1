//! Values past the static evaluation's range: a game that is won or lost, with its distance from the root.

use crate::eval::{AccumulatorStack, Value};

/// No line of the search is longer.
pub(super) const MAX_PLY: usize = AccumulatorStack::PLIES;
/// The depth of the last iteration.
pub(super) const MAX_DEPTH: u32 = 100;

const WIN: Value = 30_000;
pub(super) const INFINITY: Value = WIN + 1;
/// In plies. It exceeds [`MAX_PLY`] because a search can end on a table entry that is itself a long win.
pub(super) const LONGEST_WIN: u32 = 1000;
const SLOWEST_WIN: Value = WIN - LONGEST_WIN as Value;

pub(super) const fn win_at(ply: usize) -> Value {
    WIN - ply as Value
}

pub(super) const fn loss_at(ply: usize) -> Value {
    -win_at(ply)
}

pub(crate) const fn is_decisive(value: Value) -> bool {
    value.abs() >= SLOWEST_WIN
}

pub(super) const fn is_loss(value: Value) -> bool {
    value <= -SLOWEST_WIN
}

/// The value with a bonus, which a win or a loss does not get.
pub(super) const fn with_bonus(value: Value, bonus: Value) -> Value {
    if is_decisive(value) { value } else { value + bonus }
}

/// The length of a decisive line.
pub(super) const fn plies_to_end(value: Value) -> u32 {
    (WIN - value.abs()).unsigned_abs()
}

/// The value with its distance counted from `plies` further up the tree, or down if negative.
pub(crate) fn seen_from(value: Value, plies: i32) -> Value {
    if is_decisive(value) { value.signum() * (value.abs() - plies).clamp(SLOWEST_WIN, WIN) } else { value }
}
