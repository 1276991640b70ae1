//! Lazy SMP: every thread searches the same tree, and they help each other only through the table.

use std::{
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    clock::Allowance,
    control::Control,
    draws::Endings,
    limits::Limits,
    params::Params,
    report::{Line, Report},
    table::TranspositionTable,
    value::is_decisive,
    worker::{Memory, Progress, Task, Worker},
};
use crate::{
    eval::Evaluator,
    platform::simd::with_simd,
    rules::{Game, Move, Rules},
};

pub(crate) const MAX_THREADS: usize = 256;

/// What a search depends on besides the game and its limits.
#[derive(Clone)]
pub(crate) struct Settings {
    pub evaluator: Evaluator,
    pub rules: Rules,
    /// How many best lines to find.
    pub line_count: usize,
    /// In centi-marbles.
    pub contempt: i32,
    /// Kept back from a clock, for the time that a move takes to reach it.
    pub move_overhead: Duration,
    pub params: Params,
}

impl Settings {
    pub fn new(evaluator: Evaluator) -> Settings {
        Settings {
            evaluator,
            rules: Rules::default(),
            line_count: 1,
            contempt: 0,
            move_overhead: Duration::from_millis(10),
            params: Params::DEFAULT,
        }
    }
}

/// The machine cannot supply what was asked for.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ResourceError {
    #[error("a hash table of {wanted} MiB does not fit in the {available} MiB of memory that is available")]
    TooLittleMemory { wanted: usize, available: u64 },
    #[error("cannot allocate a hash table: {0}")]
    Table(#[from] std::io::Error),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// The table, and threads that persist from move to move. The caller's thread is the first of them.
pub(crate) struct Searcher {
    table: TranspositionTable,
    main: Box<Memory>,
    helpers: Option<Helpers>,
}

struct Helpers {
    pool: ThreadPool,
    memories: Vec<Box<Memory>>,
}

impl Searcher {
    pub const MAX_HASH: usize = TranspositionTable::MAX_MEBIBYTES;

    pub fn new(mebibytes: usize) -> Result<Searcher, ResourceError> {
        Ok(Searcher { table: TranspositionTable::new(mebibytes)?, main: Memory::new(), helpers: None })
    }

    /// Replaces the table with an empty one, or keeps it on failure.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), ResourceError> {
        // The system promises more memory than it has, and kills the process that then uses it.
        if let Some(available) = available_mebibytes().filter(|&available| mebibytes as u64 > available) {
            return Err(ResourceError::TooLittleMemory { wanted: mebibytes, available });
        }
        self.table = TranspositionTable::new(mebibytes)?;
        Ok(())
    }

    /// Keeps the threads that it has on failure.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.helpers = match threads - 1 {
            0 => None,
            count => {
                let pool = ThreadPoolBuilder::new().num_threads(count).thread_name(|nth| format!("helper-{nth}"));
                Some(Helpers { pool: pool.build()?, memories: (0..count).map(|_| Memory::new()).collect() })
            }
        };
        Ok(())
    }

    /// Does now what would otherwise slow the first timed search.
    pub fn warm_up(&mut self) {
        self.table.commit();
    }

    /// Forgets everything learnt.
    pub fn clear(&mut self) {
        self.table.clear();
        for memory in self.helpers.iter_mut().flat_map(|helpers| &mut helpers.memories).chain([&mut self.main]) {
            memory.forget();
        }
    }

    /// The share of the table that the last search wrote, per mille.
    pub fn fullness(&self) -> u32 {
        self.table.fullness()
    }

    /// Searches to a limit, with nobody to stop it or watch it.
    pub fn search(&mut self, game: &Game, settings: &Settings, limits: &Limits) -> Report {
        self.search_with(game, settings, limits, &Control::default(), &mut |_, _| {})
    }

    /// Searches the game's current position. Every iteration but the last goes to `on_iteration`, with the table's
    /// fullness on request.
    pub fn search_with(
        &mut self,
        game: &Game,
        settings: &Settings,
        limits: &Limits,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report, &dyn Fn() -> u32),
    ) -> Report {
        self.table.begin_search();
        let task = Task::new(game, settings, limits, control, &self.table);
        let moves = if limits.moves.is_empty() { game.position().legal_moves() } else { limits.moves.clone() };
        let mut report = if moves.is_empty() {
            let winner = game.outcome(&settings.rules).and_then(|outcome| outcome.winner);
            Report::of_finished_game(winner.map(|winner| winner == task.root.side))
        } else {
            let mut on_iteration = |report: &Report| on_iteration(report, &|| task.table.fullness());
            let mut lead = || {
                let report =
                    with_simd!(|simd| Worker::new(simd, &task, &mut self.main).deepen(&moves, Some(&mut on_iteration)));
                task.progress.finished.store(true, Relaxed);
                report
            };
            match &mut self.helpers {
                None => lead(),
                Some(helpers) => helpers.assist(&task, &moves, lead),
            }
        };
        task.hold(&report);
        (report.nodes, report.elapsed) = (task.progress.nodes.load(Relaxed), task.started.elapsed());
        report
    }

    /// Every legal move, best first by the static evaluation after it. A move that ends the game scores as that end.
    pub fn glance(&mut self, game: &Game, settings: &Settings) -> Vec<Line> {
        let (limits, control) = (Limits::default(), Control::default());
        let task = Task { line_count: usize::MAX, ..Task::new(game, settings, &limits, &control, &self.table) };
        let moves = game.position().legal_moves();
        with_simd!(|simd| Worker::new(simd, &task, &mut self.main).report_glance(&moves)).lines
    }
}

impl Helpers {
    /// Searches alongside `lead`, and returns the report of the thread that saw furthest.
    fn assist(&mut self, task: &Task, moves: &[Move], lead: impl FnOnce() -> Report) -> Report {
        let mut reports = vec![None; self.memories.len()];
        let main = self.pool.in_place_scope(|scope| {
            for (memory, report) in self.memories.iter_mut().zip(&mut reports) {
                scope.spawn(move |_| {
                    if !task.progress.finished.load(Relaxed) {
                        *report = Some(with_simd!(|simd| Worker::new(simd, task, memory).deepen(moves, None)));
                    }
                });
            }
            lead()
        });
        reports.into_iter().flatten().fold(main, |chosen, other| {
            let (old, new) = (chosen.best(), other.best());
            let sees_further = if is_decisive(old.value) { new.value > old.value.abs() } else { new.depth > old.depth };
            if sees_further && task.line_count == 1 { other } else { chosen }
        })
    }
}

impl<'a> Task<'a> {
    fn new(
        game: &Game,
        settings: &'a Settings,
        limits: &'a Limits,
        control: &'a Control,
        table: &'a TranspositionTable,
    ) -> Self {
        Task {
            started: Instant::now(),
            root: *game.position(),
            limits,
            line_count: settings.line_count,
            endings: Endings::new(game, settings.rules, settings.evaluator.calibration().value(settings.contempt)),
            table,
            evaluator: &settings.evaluator,
            params: &settings.params,
            control,
            allowance: limits.clock.map(|clock| Allowance::new(&clock, settings.move_overhead)),
            progress: Progress::default(),
        }
    }

    /// Sleeps for as long as a search that ran out of things to do is expected to go on.
    fn hold(&self, report: &Report) {
        let (limits, control) = (self.limits, self.control);
        if limits.infinite {
            control.sleep(Duration::MAX, || false);
        } else if limits.ponder {
            control.sleep(Duration::MAX, || control.ponder_hit_at().is_some());
        }
        let only_movetime = !Limits { movetime: None, moves: Vec::new(), ..*limits }.is_bounded();
        if let Some(movetime) = limits.movetime.filter(|_| only_movetime && report.best_move().is_some()) {
            // A sleep can overrun by more than is allowed, so the last of the time is spent awake.
            let left = movetime.saturating_sub(self.time_used().unwrap_or_default());
            control.sleep(left.saturating_sub(Duration::from_micros(500)), || false);
            while !control.is_stopped() && !self.is_out_of_time() {
                std::thread::yield_now();
            }
        }
    }
}

fn available_mebibytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.available_memory().min(in_container) >> 20).filter(|&mebibytes| mebibytes > 0)
}
