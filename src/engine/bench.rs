//! The fixed search benchmark. Its node count signs the search and the network: any change to either changes it.

use std::time::{Duration, Instant};

use crate::{
    eval::Evaluator,
    rules::{Game, Position},
    search::{Control, Limits, Report, ResourceError, Searcher, Settings},
};

const DEPTH: u32 = 15;
const HASH_MEBIBYTES: usize = 4;

/// Openings, and positions from the engine's own games.
const POSITIONS: &[&str] = &["belgian-daisy", "standard", "german-daisy", "the-wall"];

pub(crate) struct Totals {
    pub nodes: u64,
    pub elapsed: Duration,
}

/// Searches each position on one thread with the default options, and hands each report to `on_position`.
pub(crate) fn run(control: &Control, mut on_position: impl FnMut(&Position, &Report)) -> Result<Totals, ResourceError> {
    let (mut searcher, settings) = (Searcher::new(HASH_MEBIBYTES)?, Settings::new(Evaluator::built_in()));
    let (started, mut nodes) = (Instant::now(), 0);
    for text in POSITIONS.iter().take_while(|_| !control.is_stopped()) {
        let game = Game::new(text.parse().expect("the benchmark's positions are valid"));
        searcher.clear();
        let report = searcher.search_with(&game, &settings, &Limits::depth(DEPTH), control, &mut |_, _| {});
        nodes += report.nodes;
        on_position(game.position(), &report);
    }
    Ok(Totals { nodes, elapsed: started.elapsed() })
}
