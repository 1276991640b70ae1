//! Whole games as rows of numbers.

use pyo3::prelude::*;
use sumito::{IllegalMove, Move, MoveList};

use crate::{
    arrays::{self, Out, PLANES_SIZE, as_slice},
    compact_game::CompactGame,
    convert::illegal_move,
    game::Game,
};

/// Fills a row for the position before each move of each game.
#[pyfunction]
pub fn encode(
    py: Python<'_>,
    games: Vec<PyRef<Game>>,
    mut planes: Out<u8>,
    mut actions: Out<i64>,
    mut masks: Option<Out<u8>>,
) -> PyResult<()> {
    let games: Vec<_> = games.iter().map(|game| &game.game).collect();
    let count = games.iter().map(|game| game.moves().len()).sum();
    let mut rows =
        as_slice(&mut planes, count * PLANES_SIZE)?.chunks_exact_mut(PLANES_SIZE).zip(as_slice(&mut actions, count)?);
    let masks = masks.as_mut().map(|masks| as_slice(masks, count * Move::ACTION_COUNT)).transpose()?;
    let mut masks = masks.unwrap_or_default().chunks_exact_mut(Move::ACTION_COUNT);
    let written = py.detach(|| -> Result<(), IllegalMove> {
        let mut list = MoveList::new();
        for game in games {
            let mut replay = CompactGame::new(*game.start());
            for (&played, (planes, action)) in game.moves().iter().zip(&mut rows) {
                arrays::write_planes(replay.position(), replay.occurrences(), planes);
                if let Some(mask) = masks.next() {
                    arrays::write_mask(replay.position(), &mut list, mask);
                }
                *action = played.action() as i64;
                replay.play(played)?;
            }
        }
        Ok(())
    });
    written.map_err(illegal_move)
}
