//! Playing below full strength, as a person does: looking only a little way ahead, and misjudging what is seen.

use rand::Rng;

use super::setting::ELO;
use crate::{
    rules::Game,
    search::{Limits, Observer, Report, Searcher, Settings},
};

#[derive(Clone, Copy)]
pub(super) struct Handicap {
    /// The depth of its search. At 0 it sees only the position after its own move. A fraction is the chance of
    /// searching one ply deeper.
    depth: f64,
    /// How many of the best moves it chooses among.
    candidates: usize,
    /// A move is chosen with a weight of `exp(score / temperature)`, where both are in centi-marbles.
    temperature: f64,
}

/// Levels 1 to 9. The last entry is no level: the highest values of `UCI_Elo` lie between it and level 9.
const HANDICAPS: [Handicap; 10] = {
    const fn handicap(depth: u32, candidates: usize, temperature: f64) -> Handicap {
        Handicap { depth: depth as f64, candidates, temperature }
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
        handicap(12, 2, 0.3),
    ]
};

/// The level, with a fraction, for each [`ELO_STEP`] of `UCI_Elo` from its least value. These were fitted by matches.
const LEVELS_BY_ELO: [f64; 23] = [
    1.0, 1.23, 1.46, 1.71, 1.99, 2.32, 2.68, 3.03, 3.83, 4.32, 4.74, 5.8, 6.51, 6.96, 7.35, 7.74, 8.1, 8.39, 8.66,
    8.93, 9.24, 9.54, 9.85,
];
const ELO_STEP: f64 = 200.0;

/// This cap keeps the answer prompt on boards where even a shallow search is large.
const MOST_NODES: u64 = 100_000;

impl Handicap {
    /// `None` at full strength.
    pub fn at(level: u8) -> Option<Handicap> {
        HANDICAPS[..9].get(usize::from(level).wrapping_sub(1)).copied()
    }

    /// A blend of the two nearest levels.
    pub fn at_elo(elo: u32) -> Handicap {
        let (below, above, share) = neighbours(&LEVELS_BY_ELO, (i64::from(elo) - ELO.range.start()) as f64 / ELO_STEP);
        let (weaker, stronger, share) = neighbours(&HANDICAPS, below + share * (above - below) - 1.0);
        let blend = |weak: f64, strong: f64| weak + share * (strong - weak);
        Handicap {
            depth: blend(weaker.depth, stronger.depth),
            candidates: blend(weaker.candidates as f64, stronger.candidates as f64).round() as usize,
            temperature: blend(weaker.temperature, stronger.temperature),
        }
    }

    /// The report has the chosen move's line first.
    pub fn search(
        self,
        searcher: &mut Searcher,
        settings: &Settings,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Report {
        let mut rng = settings.variety.rng(game.position());
        let is_deeper = self.depth.fract() > 0.0 && rng.random_bool(self.depth.fract());
        let own_depth = self.depth as u32 + u32::from(is_deeper);
        let most_nodes = if own_depth == 0 { 0 } else { MOST_NODES };
        let limits = Limits {
            depth: Some(limits.depth.map_or(own_depth, |depth| depth.min(own_depth))),
            nodes: Some(limits.nodes.map_or(most_nodes, |nodes| nodes.min(most_nodes))),
            mate_plies: None,
            ..limits.clone()
        };
        let settings = Settings { candidate_count: self.candidates, ..settings.clone() };
        let mut report = searcher.search_with(game, &settings, &limits, observer);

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

/// The two entries on either side of an index that has a fraction, and that fraction.
fn neighbours<T: Copy>(table: &[T], index: f64) -> (T, T, f64) {
    let below = (index as usize).min(table.len() - 2);
    (table[below], table[below + 1], index - below as f64)
}
