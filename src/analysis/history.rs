//! Searching each position of a game in turn, at a cost that does not grow with the game's length.

use crate::{
    engine::Engine,
    rules::Game,
    search::{Limits, Repeats, Report, Stop},
};

/// A game whose repeated positions are found once, and not again for each search.
pub(crate) struct GameHistory {
    game: Game,
    repeats: Repeats,
}

impl GameHistory {
    pub fn new(game: &Game) -> GameHistory {
        GameHistory { game: game.clone(), repeats: Repeats::among(game.positions()) }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Searches the position after `ply` plies for its best `lines` from a clean state, as if the game had ended there.
    pub fn analyse(&self, engine: &mut Engine, ply: usize, limits: &Limits, lines: usize, stop: &Stop) -> Report {
        let limits = Limits { repeats: Some(self.repeats.after(ply)), ..limits.clone() };
        engine.analyse_with(&Game::new(self.game.positions()[ply]), &limits, lines, stop)
    }
}
