//! A search on the caller's thread, without the GIL, which Ctrl-C stops.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use pyo3::prelude::*;
use sumito::{Clock, Engine, Limits, Line, Observer, OptionError, Score};

use crate::{game::Game, network::Network, words::value_error};

const BETWEEN_LOOKS: Duration = Duration::from_millis(30);

thread_local! {
    static KEPT: Cell<Option<Kept>> = const { Cell::new(None) };
}

/// An engine that is kept for its table and threads.
struct Kept {
    engine: Engine,
    hash_size: Option<usize>,
    /// A fork of that process has none of the threads.
    process: u32,
}

impl Kept {
    fn take() -> Kept {
        let process = std::process::id();
        match KEPT.take() {
            Some(kept) if kept.process == process => kept,
            inherited => {
                std::mem::forget(inherited);
                Kept { engine: Engine::new(), hash_size: None, process }
            }
        }
    }
}

/// Times are in milliseconds, and the clock is the mover's time, increment and delay.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    depth: Option<u32>,
    nodes: Option<u64>,
    movetime: Option<u64>,
    mate: Option<u32>,
    clock: Option<[u64; 3]>,
    root_moves: Vec<String>,
    multipv: usize,
    level: u8,
    seed: u64,
    threads: usize,
    hash_size: usize,
    /// Python runs signal handlers on no other.
    is_main_thread: bool,
}

impl Request {
    fn limits(&self, game: &Game) -> PyResult<Limits> {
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
        limits.root_moves = self.root_moves.iter().map(|text| game.parse_move(text)).collect::<PyResult<_>>()?;
        Ok(limits)
    }

    fn configure(&self, Kept { engine, hash_size, .. }: &mut Kept) -> Result<(), OptionError> {
        if hash_size.replace(self.hash_size) != Some(self.hash_size) {
            engine.set_hash(self.hash_size)?;
        }
        if engine.threads() != self.threads {
            engine.set_threads(self.threads)?;
        }
        engine.set_seed(self.seed);
        engine.set_multi_pv(self.multipv)?;
        engine.set_level(self.level)
    }
}

/// Runs Python's signal handlers now and then, and stops the search if one raises.
struct Signals<'a> {
    is_wanted: bool,
    last_look: Instant,
    raised: &'a mut PyResult<()>,
}

impl Observer for Signals<'_> {
    fn should_stop(&mut self) -> bool {
        if self.is_wanted && self.raised.is_ok() && self.last_look.elapsed() >= BETWEEN_LOOKS {
            *self.raised = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            self.last_look = Instant::now();
        }
        self.raised.is_err()
    }
}

/// `cp` or `mate`, the depth, the moves, and the chances.
type LineParts = ((Option<i32>, Option<i32>), u32, Vec<String>, [u32; 3]);

fn parts(line: &Line, game: &Game) -> LineParts {
    let score = match line.score {
        Score::Cp(cp) => (Some(cp), None),
        Score::Win(plies) => (None, Some(plies.div_ceil(2) as i32)),
        Score::Loss(plies) => (None, Some(-(plies.div_ceil(2) as i32))),
    };
    (score, line.depth, line.moves.iter().map(|&next| game.text(next)).collect(), line.wdl())
}

/// The best lines, and the nodes.
#[pyfunction]
pub fn search(game: &Bound<'_, Game>, network: &Network, request: Request) -> PyResult<(Vec<LineParts>, u64)> {
    // A copy, so that other threads may go on using the board.
    let (py, game) = (game.py(), game.try_borrow()?.clone());
    let limits = request.limits(&game)?;
    py.detach(|| {
        let mut kept = Kept::take();
        request.configure(&mut kept).map_err(value_error)?;
        kept.engine.set_rules(game.rules);
        kept.engine.set_evaluator(network.0.clone());
        kept.engine.new_game();
        let mut raised = Ok(());
        let signals = Signals { is_wanted: request.is_main_thread, last_look: Instant::now(), raised: &mut raised };
        let report = kept.engine.search_with(&game.game, &limits, signals);
        KEPT.set(Some(kept));
        raised.map(|()| (report.lines().iter().map(|line| parts(line, &game)).collect(), report.nodes))
    })
}
