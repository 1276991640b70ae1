//! The thread pool behind `analyse_many`. Its threads never take the GIL, so busy Python code does not slow them.

use std::{
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use sumito::{Engine, Limits, Stop};

use crate::{
    convert::value_error,
    game::Game,
    search::{AnalysisParts, LimitArguments, analysis_parts, finished_game_parts},
    signals::SIGNAL_CHECK_INTERVAL,
};

struct Task {
    game: sumito::Game,
    /// If this is set, it overrides the rules of the engine's options.
    rules: Option<sumito::Rules>,
    limits: Limits,
    result: Sender<AnalysisParts>,
}

#[pyclass(frozen, module = "sumito._native")]
pub struct Pool {
    tasks: Sender<Option<Task>>,
    stop: Stop,
    jobs: usize,
}

#[pymethods]
impl Pool {
    #[new]
    fn new(py: Python<'_>, jobs: usize, options: Vec<(String, String)>) -> PyResult<Pool> {
        let engines = py.detach(|| engines_with(jobs, &options))?;
        let (tasks, queue) = mpsc::channel();
        let (queue, stop) = (Arc::new(Mutex::new(queue)), Stop::new());
        for engine in engines {
            let (queue, stop) = (queue.clone(), stop.clone());
            thread::Builder::new().spawn(move || work(engine, &queue, &stop))?;
        }
        Ok(Pool { tasks, stop, jobs })
    }

    fn submit(&self, game: &Game, use_its_rules: bool, limits: LimitArguments) -> Pending {
        let (result, receiver) = mpsc::channel();
        let (rules, limits) = (use_its_rules.then_some(game.rules), limits.limits());
        // If the pool is closed, the task is dropped, and waiting for it raises.
        let _ = self.tasks.send(Some(Task { game: game.game.clone(), rules, limits, result }));
        Pending(Mutex::new(receiver))
    }

    /// Stops the searches, and ends the threads.
    fn close(&self) {
        self.stop.stop();
        (0..self.jobs).for_each(|_| drop(self.tasks.send(None)));
    }
}

/// An engine with these options for each job.
pub fn engines_with(jobs: usize, options: &[(String, String)]) -> PyResult<Vec<Engine>> {
    let mut first = Engine::new();
    options.iter().try_for_each(|(name, value)| first.set_option(name, value)).map_err(value_error)?;
    let mut engines = (1..jobs).map(|_| first.twin()).collect::<Result<Vec<_>, _>>().map_err(value_error)?;
    engines.push(first);
    Ok(engines)
}

fn work(mut engine: Engine, queue: &Mutex<Receiver<Option<Task>>>, stop: &Stop) {
    let next_task = || queue.lock().ok()?.recv().ok().flatten().filter(|_| !stop.is_stopped());
    let rules_of_options = engine.rules();
    while let Some(Task { game, rules, limits, result }) = next_task() {
        engine.set_rules(rules.unwrap_or(rules_of_options));
        engine.new_game();
        // Like `sumito analyze`, and unlike the protocol, this does not search past a repetition or the length limit.
        let parts = match game.outcome(&engine.rules()) {
            Some(outcome) => finished_game_parts(outcome, game.position(), engine.shows_wdl()),
            None => analysis_parts(&engine.search_with(&game, &limits, stop), engine.notation(), engine.shows_wdl()),
        };
        // Nobody waits for the result if the caller has stopped early.
        let _ = result.send(parts);
    }
}

/// The result of one task, when it is ready.
#[pyclass(frozen, module = "sumito._native")]
pub struct Pending(Mutex<Receiver<AnalysisParts>>);

#[pymethods]
impl Pending {
    /// Returns `None` after `timeout` seconds. Ctrl-C ends the wait.
    fn wait(&self, py: Python<'_>, timeout: Option<f64>) -> PyResult<Option<AnalysisParts>> {
        let started = Instant::now();
        let receive = |time: Duration| self.0.lock().expect("receiving does not panic").recv_timeout(time);
        loop {
            match py.detach(|| receive(SIGNAL_CHECK_INTERVAL)) {
                Ok(parts) => return Ok(Some(parts)),
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the search has failed")),
                Err(_) if timeout.is_some_and(|seconds| started.elapsed().as_secs_f64() > seconds) => return Ok(None),
                Err(_) => py.check_signals()?,
            }
        }
    }
}

/// The cores that this process may use, which a container or a scheduler can limit.
#[pyfunction]
pub fn core_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}
