//! Lazy SMP: every thread searches the same tree, and they help each other only through the table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{
    endings::Endings,
    limits::Limits,
    observer::Observer,
    orientation::Orientation,
    report::{Line, Report},
    settings::Settings,
    table::TranspositionTable,
    time_budget::TimeBudget,
    variety::Variety,
    vote,
    worker::{SharedCounters, Task, ThreadData, Worker},
};
use crate::{
    eval::Horizon,
    platform::{Instant, ResourceError, ThreadPool, ensure_room, simd::with_simd, thread_pool},
    rules::Game,
};

/// The table, and threads that persist from move to move. The caller's thread is the first of them.
pub(crate) struct Searcher {
    table: TranspositionTable,
    main: Box<ThreadData>,
    helpers: Option<Helpers>,
    /// The horizon of the last search, for which the threads learnt their histories.
    horizon: Horizon,
}

struct Helpers {
    pool: ThreadPool,
    threads: Vec<Box<ThreadData>>,
}

impl Searcher {
    pub const MAX_HASH: usize = TranspositionTable::MAX_MEBIBYTES;

    pub fn new(mebibytes: usize) -> Result<Searcher, ResourceError> {
        let main = ThreadData::new().map_err(|error| ResourceError::Allocation(error.to_string()))?;
        Ok(Searcher { table: TranspositionTable::new(mebibytes)?, main, helpers: None, horizon: Horizon::OPEN })
    }

    /// Replaces the table with an empty one, or keeps it on failure.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), ResourceError> {
        ensure_room((mebibytes as u64) << 20, self.table.bytes())?;
        self.table = TranspositionTable::new(mebibytes)?;
        Ok(())
    }

    /// If the new threads cannot start, the old ones stay.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.helpers = match threads - 1 {
            0 => None,
            count => {
                let threads = (0..count).map(|_| ThreadData::new()).collect::<Result<_, _>>();
                let threads = threads.map_err(|error| ResourceError::Threads(error.to_string()))?;
                Some(Helpers { pool: thread_pool(count)?, threads })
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
        self.clear_histories();
    }

    fn clear_histories(&mut self) {
        for thread in self.helpers.iter_mut().flat_map(|helpers| &mut helpers.threads).chain([&mut self.main]) {
            thread.forget();
        }
    }

    /// The share of the table that the last search wrote, per mille.
    pub fn fullness(&self) -> u32 {
        self.table.fullness()
    }

    /// Searches to a limit, with nobody to stop it or watch it.
    pub fn search(&mut self, game: &Game, settings: &Settings, limits: &Limits) -> Report {
        self.search_with(game, settings, limits, &mut ())
    }

    /// Searches the game's current position.
    pub fn search_with(
        &mut self,
        game: &Game,
        settings: &Settings,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Report {
        let horizon = Horizon::of(&settings.rules, game.position());
        if std::mem::replace(&mut self.horizon, horizon) != horizon {
            self.clear_histories();
        }
        self.table.begin_search(self.helpers.is_some());
        let mut task = Task::new(game, settings, limits, &self.table);
        if settings.is_analysis {
            task.turn_to_least_image();
        }
        if task.first_moves.is_empty() {
            let winner = game.outcome(&settings.rules).and_then(|outcome| outcome.winner);
            return Report::of_finished_game(winner.map(|winner| winner == task.root.side));
        }
        let mut lead = || {
            // However the main thread leaves, even by an observer's panic, the helpers must stop.
            let _finished = SetOnDrop(&task.shared.finished);
            with_simd!(|simd| Worker::new(simd, &task, &mut self.main, Some(&mut *observer)).iterative_deepening())
        };
        let mut report = match &mut self.helpers {
            None => lead(),
            Some(helpers) => helpers.search_alongside(&task, lead),
        };
        (report.nodes, report.elapsed) = (task.shared.nodes.load(Relaxed), task.started.elapsed());
        report
    }

    /// The moves that `limits` allows, best first by the static evaluation after each. One that ends the game scores as
    /// that end.
    pub fn score_statically(&mut self, game: &Game, settings: &Settings, limits: &Limits) -> Vec<Line> {
        let settings = Settings { line_count: usize::MAX, is_analysis: true, ..settings.clone() };
        let task = Task::new(game, &settings, limits, &self.table);
        with_simd!(|simd| Worker::new(simd, &task, &mut self.main, None).report_static()).lines
    }
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Helpers {
    /// Searches alongside `lead`, and returns the report that the threads vote for.
    fn search_alongside(&mut self, task: &Task, lead: impl FnOnce() -> Report) -> Report {
        let mut reports = vec![None; self.threads.len()];
        let main = self.pool.in_place_scope(|scope| {
            for (thread, report) in self.threads.iter_mut().zip(&mut reports) {
                scope.spawn(move |_| {
                    if !task.shared.finished.load(Relaxed) {
                        *report = Some(with_simd!(|simd| Worker::new(simd, task, thread, None).iterative_deepening()));
                    }
                });
            }
            lead()
        });
        // Several lines from one thread were compared with each other, and those of different threads were not.
        if task.line_count == 1 { vote::choose(main, reports.into_iter().flatten().collect()) } else { main }
    }
}

impl<'a> Task<'a> {
    fn turn_to_least_image(&mut self) {
        let orientation = Orientation::new(&self.root, &self.first_moves, self.endings.has_repeats());
        (self.root, self.first_moves) = (orientation.symmetry.of_position(&self.root), orientation.searched_moves());
        self.orientation = Some(orientation);
    }

    fn new(game: &Game, settings: &'a Settings, limits: &'a Limits, table: &'a TranspositionTable) -> Self {
        Task {
            started: Instant::now(),
            root: *game.position(),
            first_moves: limits.first_moves(game.position()),
            orientation: None,
            limits,
            line_count: settings.line_count.max(settings.candidate_count),
            shown_lines: settings.line_count,
            merges_mirrors: settings.merges_mirrors,
            variety: if settings.is_analysis { Variety::default() } else { settings.variety },
            endings: Endings::new(game, limits.repeats.as_ref(), settings),
            table,
            evaluator: &settings.evaluator,
            params: &settings.params,
            budget: limits.clock.map(|clock| {
                let root = game.position();
                TimeBudget::new(&clock, settings.move_overhead, root.plies_played(), settings.rules.plies_left(root))
            }),
            shared: SharedCounters::default(),
        }
    }
}
