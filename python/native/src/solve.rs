//! Proofs of forced wins, on all cores, which Ctrl-C stops.

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::ThreadPoolBuilder;
use sumito::records::{self, Proof};

use crate::{game::Game, signals::run_until_interrupted};

/// The length of the fastest win and its first moves, or `None` if there is none within `max_moves`.
#[pyfunction]
pub fn solve(game: &Bound<'_, Game>, max_moves: usize) -> PyResult<Option<(usize, Vec<String>)>> {
    // A copy, so that other threads may go on using the board.
    let (py, game) = (game.py(), game.try_borrow()?.clone());
    // Not rayon's global pool, whose threads a forked process would lack.
    let pool = ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let (position, rules) = (game.game.position(), &game.rules);
    let proof = run_until_interrupted(py, |stop| pool.install(|| records::solve(position, max_moves, rules, stop)))?;
    let Proof::Win { moves, first_moves } = proof else { return Ok(None) };
    Ok(Some((moves, first_moves.into_iter().map(|first| game.text(first)).collect())))
}
