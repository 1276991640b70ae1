//! Searching each position of a game in turn.

use crate::{
    engine::Engine,
    rules::Game,
    search::{Limits, Report},
};

/// Searches the position after so many plies from a clean state, knowing what has been repeated before it.
pub(crate) fn analyse_at(engine: &mut Engine, game: &Game, ply: usize, limits: &Limits) -> Report {
    engine.analyse(&game.up_to(ply), limits)
}
