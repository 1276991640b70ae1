//! Turning games that were played elsewhere into training data, by a search of each position.

use rayon::prelude::*;

use super::game::{Ply, SelfPlayGame};
use crate::{
    platform::ResourceError,
    rules::{Game, Rules},
    search::{Limits, Searcher, Settings},
};

/// Searches every position of the games, on rayon's current pool, and numbers the games from `first_number`.
///
/// The games' own results are not used, since they may have come from a blunder or a clock. A target still looks ahead for
/// as long as the moves that were played are as good as those that the search finds.
pub(crate) fn label(
    games: &[Game],
    settings: &Settings,
    limits: &Limits,
    first_number: u64,
) -> Result<Vec<SelfPlayGame>, ResourceError> {
    let label_one = |searcher: &mut Result<Searcher, ResourceError>, (nth, game): (usize, &Game)| {
        let plies = search_each_position(searcher.as_mut().map_err(|error| error.clone())?, game, settings, limits);
        // A record counts its length limit from its own first position.
        let max_plies = settings.rules.plies_left(game.start()).unwrap_or(0) as u32;
        // Calling the game won makes the last search's value the end of the targets, whichever side that favours.
        let first_mover_leads = plies.last().is_some_and(|last| (last.value > 0) == (plies.len() % 2 == 1));
        Ok(SelfPlayGame {
            number: first_number + nth as u64,
            start: game.start().board,
            rules: Rules { max_plies, ..settings.rules },
            opponent: None,
            half_points: if first_mover_leads { 2 } else { 0 },
            plies,
        })
    };
    games.par_iter().enumerate().map_init(|| Searcher::new(1), label_one).collect()
}

fn search_each_position(searcher: &mut Searcher, game: &Game, settings: &Settings, limits: &Limits) -> Vec<Ply> {
    searcher.clear();
    let (mut so_far, mut plies) = (Game::new(*game.start()), Vec::new());
    for played in game.moves().iter().copied().map(Some).chain([None]) {
        if played.is_none() && so_far.outcome(&settings.rules).is_some() {
            break;
        }
        let report = searcher.search(&so_far, settings, limits);
        let Some(best) = report.best_move() else { break };
        plies.push(Ply { best, played: played.unwrap_or(best), value: report.best().value });
        if played.is_none_or(|played| so_far.play(played).is_err()) {
            break;
        }
    }
    plies
}
