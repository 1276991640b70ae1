//! Checks a game's move numbers, which show where moves are missing, repeated or out of order.

use super::{
    error::{Cause, ReadError},
    warning::{Doubt, Warnings},
};

/// A number that stands before a move.
#[derive(Clone, Copy)]
pub(super) struct WrittenNumber {
    pub value: u32,
    /// How many plies come before it.
    pub ply: usize,
    pub line: u64,
}

/// The ways in which people number a game.
#[derive(Clone, Copy)]
enum Scheme {
    /// One number for each two plies, from the first.
    Moves,
    /// The same, but the first ply is the second half of a move.
    MovesFromWhite,
    /// Each ply has a number of its own.
    Plies,
}

impl Scheme {
    /// The value that `later` should have, given that `earlier` is right.
    fn expected(self, earlier: &WrittenNumber, later: &WrittenNumber) -> u32 {
        let steps = match self {
            Scheme::Moves => later.ply / 2 - earlier.ply / 2,
            Scheme::MovesFromWhite => later.ply.div_ceil(2) - earlier.ply.div_ceil(2),
            Scheme::Plies => later.ply - earlier.ply,
        };
        earlier.value.saturating_add(steps as u32)
    }

    /// The index of each number that does not follow from the one before it.
    fn breaks(self, numbers: &[WrittenNumber]) -> impl Iterator<Item = usize> {
        (1..numbers.len()).filter(move |&at| numbers[at].value != self.expected(&numbers[at - 1], &numbers[at]))
    }
}

/// Warns of the first number that does not follow from those before it.
///
/// # Errors
/// If the numbers jump ahead and then fill the gap, because the moves are then known to be in the wrong order.
pub(super) fn check(numbers: &[WrittenNumber], warnings: &mut Warnings) -> Result<(), ReadError> {
    // Without this condition, `1. a1b2 i5h5 3. a2b3` would pass as numbered by plies.
    let numbers_each_ply = numbers.windows(2).all(|pair| pair[1].ply == pair[0].ply + 1);
    let schemes = numbers_each_ply.then_some(Scheme::Plies).into_iter().chain([Scheme::Moves, Scheme::MovesFromWhite]);
    let scheme = schemes.min_by_key(|scheme| scheme.breaks(numbers).count()).unwrap_or(Scheme::Moves);
    let Some(at) = scheme.breaks(numbers).next() else { return Ok(()) };
    let (before, found) = (&numbers[at - 1], &numbers[at]);
    let fills_gap =
        |next: &WrittenNumber| before.value < next.value && next.value < found.value.min(scheme.expected(before, next));
    if numbers.get(at + 1).is_some_and(fills_gap) {
        let run = numbers[at - 1..].iter().take(4).map(|number| number.value.to_string());
        return Err(ReadError::at(found.line, Cause::MoveOrder(run.collect::<Vec<_>>().join(", "))));
    }
    warnings.add(found.line, Doubt::MoveNumber { found: found.value, expected: scheme.expected(before, found) });
    Ok(())
}
