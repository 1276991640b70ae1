//! Playing below full strength, as a person does: looking only a little way ahead, and misjudging what is seen.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    platform::random_seed,
    rules::Game,
    search::{Limits, Observer, Report, Searcher, Settings},
};

#[derive(Clone, Copy)]
pub(super) struct Handicap {
    /// The depth of its search. At 0 it sees only the position after its own move.
    depth: u32,
    /// How many of the best moves it chooses among.
    candidates: usize,
    /// A move is chosen with a weight of `exp(score / temperature)`, where both are in centi-marbles.
    temperature: f64,
}

/// Levels 1 to 9.
const HANDICAPS: [Handicap; 9] = {
    const fn handicap(depth: u32, candidates: usize, temperature: f64) -> Handicap {
        Handicap { depth, candidates, temperature }
    }
    [
        handicap(0, 40, 40.0),
        handicap(0, 24, 20.0),
        handicap(1, 16, 15.0),
        handicap(1, 12, 9.0),
        handicap(2, 8, 8.5),
        handicap(2, 6, 4.0),
        handicap(3, 4, 3.0),
        handicap(5, 3, 2.0),
        handicap(8, 2, 1.0),
    ]
};

/// This cap keeps the answer prompt on boards where even a shallow search is large.
const MOST_NODES: u64 = 100_000;

impl Handicap {
    /// `None` at full strength.
    pub fn at(level: u8) -> Option<Handicap> {
        HANDICAPS.get(usize::from(level).wrapping_sub(1)).copied()
    }

    /// The report has the chosen move's line first.
    pub fn search(
        self,
        searcher: &mut Searcher,
        settings: &Settings,
        seed: u64,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Report {
        let most_nodes = if self.depth == 0 { 0 } else { MOST_NODES };
        let limits = Limits {
            depth: Some(limits.depth.map_or(self.depth, |depth| depth.min(self.depth))),
            nodes: Some(limits.nodes.map_or(most_nodes, |nodes| nodes.min(most_nodes))),
            mate_plies: None,
            ..limits.clone()
        };
        let settings = Settings { candidate_count: self.candidates, ..settings.clone() };
        let mut report = searcher.search_with(game, &settings, &limits, observer);

        let mut rng = ChaCha8Rng::seed_from_u64(if seed == 0 { random_seed() } else { seed });
        rng.set_stream(game.position().board.key() ^ game.position().plies_played());
        let calibration = settings.evaluator.calibration();
        // Adding Gumbel noise and taking the best is a draw from the softmax.
        let appeal = report.lines.iter().take(self.candidates).map(|line| {
            f64::from(calibration.centi_marbles(line.search_value))
                - self.temperature * (-rng.random::<f64>().ln()).ln()
        });
        let chosen = appeal.enumerate().max_by(|left, right| left.1.total_cmp(&right.1)).map_or(0, |(nth, _)| nth);
        report.lines[..=chosen].rotate_right(1);
        report.lines.truncate(settings.line_count);
        report
    }
}
