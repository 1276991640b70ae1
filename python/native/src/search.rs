//! A search on the caller's thread, without the GIL, which Ctrl-C stops.

use std::{cell::Cell, time::Duration};

use pyo3::prelude::*;
use sumito::{Clock, Engine, Limits, Line, Notation, Observer, OptionError, Outcome, Position, Report, Score};

use crate::{
    book::Book,
    convert::{illegal_move, value_error},
    game::{Game, parse_move},
    network::Network,
    signals::SignalCheck,
};

thread_local! {
    static CACHED: Cell<Option<CachedEngine>> = const { Cell::new(None) };
}

/// Each Python thread keeps its engine between searches, to save allocating its hash table and starting its threads.
struct CachedEngine {
    engine: Engine,
    hash_size: Option<usize>,
    /// The id of the process that made the engine. A forked child lacks the engine's threads, so it makes a new one.
    process: u32,
}

impl CachedEngine {
    fn take() -> CachedEngine {
        let process = std::process::id();
        match CACHED.take() {
            Some(cached) if cached.process == process => cached,
            inherited => {
                std::mem::forget(inherited);
                CachedEngine { engine: Engine::new(), hash_size: None, process }
            }
        }
    }
}

/// Times are in milliseconds, and the clock is the mover's time, increment and delay.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct LimitArguments {
    depth: Option<u32>,
    nodes: Option<u64>,
    movetime: Option<u64>,
    mate: Option<u32>,
    clock: Option<[u64; 3]>,
}

impl LimitArguments {
    pub fn limits(&self) -> Limits {
        let clock = self.clock.map(|times| {
            let [remaining, increment, delay] = times.map(Duration::from_millis);
            let mut clock = Clock::new(remaining, increment);
            clock.delay = delay;
            clock
        });
        let mut limits = Limits::default();
        (limits.depth, limits.nodes, limits.clock) = (self.depth, self.nodes, clock);
        limits.movetime = self.movetime.map(Duration::from_millis);
        limits.mate_plies = self.mate.map(|moves| moves.max(1).saturating_mul(2) - 1);
        limits
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    limits: LimitArguments,
    root_moves: Vec<String>,
    multipv: usize,
    level: u8,
    elo: Option<u32>,
    variety: i32,
    threat: bool,
    seed: u64,
    threads: usize,
    hash_size: usize,
    /// Python runs signal handlers only on its main thread.
    is_main_thread: bool,
}

impl Request {
    fn configure(&self, CachedEngine { engine, hash_size, .. }: &mut CachedEngine) -> Result<(), OptionError> {
        if hash_size.replace(self.hash_size) != Some(self.hash_size) {
            engine.set_hash(self.hash_size)?;
        }
        if engine.threads() != self.threads {
            engine.set_threads(self.threads)?;
        }
        engine.set_seed(self.seed);
        engine.set_multi_pv(self.multipv)?;
        engine.set_limit_strength(self.elo.is_some());
        self.elo.into_iter().try_for_each(|elo| engine.set_elo(elo))?;
        engine.set_variety(self.variety)?;
        engine.set_level(self.level)
    }
}

/// Stops the search when one of Python's signal handlers raises.
struct Interrupt<'a> {
    signals: Option<SignalCheck>,
    raised: &'a mut PyResult<()>,
}

impl Observer for Interrupt<'_> {
    fn should_stop(&mut self) -> bool {
        if let (Some(signals), Ok(())) = (&mut self.signals, &self.raised) {
            *self.raised = signals.check();
        }
        self.raised.is_err()
    }
}

/// `cp` or `mate`.
type ScoreParts = (Option<i32>, Option<i32>);
/// The fields of Python's `MoveInfo`.
type MoveParts = (String, Vec<String>, String, String, Vec<String>, Option<String>, ScoreParts, String, usize);
/// The score, the depth, the moves, the chances of a win, a draw and a loss, and the expected points.
pub type LineParts = (ScoreParts, u32, Vec<String>, Option<[u32; 3]>, f32);
/// The best lines, and the nodes.
pub type AnalysisParts = (Vec<LineParts>, u64);

fn score_parts(score: Score) -> ScoreParts {
    match score {
        Score::Cp(cp) => (Some(cp), None),
        Score::Win(plies) => (None, Some(plies.div_ceil(2) as i32)),
        Score::Loss(plies) => (None, Some(-(plies.div_ceil(2) as i32))),
    }
}

pub fn line_parts(line: &Line, notation: Notation, with_wdl: bool) -> LineParts {
    let moves = line.moves.iter().map(|&next| notation.write(next).to_string()).collect();
    (score_parts(line.score), line.depth, moves, with_wdl.then(|| line.wdl()), line.expected_points())
}

pub fn analysis_parts(report: &Report, notation: Notation, with_wdl: bool) -> AnalysisParts {
    (report.lines().iter().map(|line| line_parts(line, notation, with_wdl)).collect(), report.nodes)
}

pub fn finished_game_parts(outcome: Outcome, position: &Position, with_wdl: bool) -> AnalysisParts {
    let (score, wdl) = match outcome.winner {
        None => ((Some(0), None), [0, 1000, 0]),
        Some(winner) if winner == position.side_to_move() => ((None, Some(0)), [1000, 0, 0]),
        Some(_) => ((None, Some(0)), [0, 0, 1000]),
    };
    (vec![(score, 0, Vec::new(), with_wdl.then_some(wdl), (2 * wdl[0] + wdl[1]) as f32 / 2000.0)], 0)
}

#[pyfunction]
pub fn search(
    game: &Bound<'_, Game>,
    network: &Network,
    book: Option<&Book>,
    request: Request,
) -> PyResult<AnalysisParts> {
    // A copy, so that other threads may go on using the board.
    let (py, game) = (game.py(), game.try_borrow()?.clone());
    let mut limits = request.limits.limits();
    let position = game.game.position();
    let root = if request.threat { position.with_side_to_move(!position.side_to_move()) } else { *position };
    limits.root_moves = request.root_moves.iter().map(|text| parse_move(&root, text)).collect::<PyResult<_>>()?;
    py.detach(|| {
        let mut cached = CachedEngine::take();
        request.configure(&mut cached).map_err(value_error)?;
        cached.engine.set_rules(game.rules);
        cached.engine.set_evaluator(network.0.clone());
        book.into_iter().for_each(|book| cached.engine.set_book(book.0.clone()));
        cached.engine.set_own_book(book.is_some());
        cached.engine.new_game();
        let mut raised = Ok(());
        let interrupt = Interrupt { signals: request.is_main_thread.then(SignalCheck::new), raised: &mut raised };
        let report = match request.threat {
            true => cached.engine.threat(position, &limits, interrupt),
            false => cached.engine.search_with(&game.game, &limits, interrupt),
        };
        CACHED.set(Some(cached));
        raised.map(|()| analysis_parts(&report, game.notation, true))
    })
}

/// Every legal move, with its static score.
#[pyfunction]
pub fn enumerate(game: &Game, network: &Network) -> PyResult<Vec<MoveParts>> {
    let mut cached = CachedEngine::take();
    cached.engine.set_rules(game.rules);
    cached.engine.set_evaluator(network.0.clone());
    let lines = cached.engine.enumerate(&game.game, &Limits::default());
    CACHED.set(Some(cached));
    let parts = |line: &Line| {
        let played = line.moves[0];
        Ok((
            game.text(played),
            played.marbles().map(|cell| cell.to_string()).collect(),
            played.direction().to_string(),
            played.kind().to_string(),
            played.pushed().map(|cell| cell.to_string()).collect(),
            played.ejected().map(|cell| cell.to_string()),
            score_parts(line.score),
            game.game.position().play(played).map_err(illegal_move)?.to_string(),
            played.action(),
        ))
    };
    lines.iter().map(parts).collect()
}
