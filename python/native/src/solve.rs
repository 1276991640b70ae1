//! Proofs of forced wins, on all cores, which Ctrl-C stops.

use std::sync::mpsc::{self, RecvTimeoutError};

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::ThreadPoolBuilder;
use sumito::{
    Stop,
    records::{self, Proof},
};

use crate::{
    game::Game,
    signals::{SIGNAL_CHECK_INTERVAL, SignalCheck},
};

/// The length of the fastest win and its first moves, or `None` if there is none within `max_moves`.
#[pyfunction]
pub fn solve(game: &Bound<'_, Game>, max_moves: usize) -> PyResult<Option<(usize, Vec<String>)>> {
    // A copy, so that other threads may go on using the board.
    let (py, game) = (game.py(), game.try_borrow()?.clone());
    let (position, rules, stop) = (*game.game.position(), game.rules, Stop::new());
    let proof = py.detach(|| {
        // Not rayon's global pool, whose threads a forked process would lack.
        let pool = ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let (mut signals, stop, (sender, receiver)) = (SignalCheck::new(), &stop, mpsc::channel());
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(records::solve(&position, max_moves, &rules, stop))));
            loop {
                match receiver.recv_timeout(SIGNAL_CHECK_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) => signals.check().inspect_err(|_| stop.stop())?,
                    // The sender is dropped unused only by a panic, which the scope passes on.
                    received => return Ok::<_, PyErr>(received.ok()),
                }
            }
        })
    })?;
    let Some(Proof::Win { moves, first_moves }) = proof else { return Ok(None) };
    Ok(Some((moves, first_moves.into_iter().map(|first| game.text(first)).collect())))
}
