//! What a front end holds: the options, and the search that they set up.

pub(crate) mod bench;
mod level;
pub(crate) mod options;
mod shard;

pub use options::OptionError;
use options::{Change, Options};
pub(crate) use shard::Shard;

use crate::{
    eval::MAX_EVAL,
    rules::{Game, Outcome, Position, Rules},
    search::{Control, Limits, Line, Report, ResourceError, Searcher, Settings},
};

/// The engine, with its options and what it has learnt from earlier searches.
///
/// ```
/// use sumito::{Engine, Game, Limits, Score};
///
/// let mut engine = Engine::new();
/// engine.set_option("MultiPV", "2")?;
///
/// // Black has ejected five marbles, and can push a sixth off at e9.
/// let game = Game::new("5/6/7/8/1ss3SSs/8/7/6/5 5 0 b".parse()?);
/// let report = engine.search(&game, &Limits::depth(4));
/// assert_eq!(report.best().score, Score::Win(1));
/// assert_eq!(report.best_move(), Some(game.position().parse_move("e7e8")?));
/// assert_eq!(report.lines().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(crate) options: Options,
    searcher: Searcher,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Engine {
    /// An engine with the default options.
    ///
    /// # Panics
    /// If the system has no memory for the network and the smallest hash table.
    pub fn new() -> Engine {
        let searcher = Searcher::new(options::DEFAULT_HASH).or_else(|_| Searcher::new(1));
        Engine { options: Options::default(), searcher: searcher.expect("memory for a hash table") }
    }

    /// Sets one of the protocol's options, by its name in any letter case.
    ///
    /// # Errors
    /// If there is no such option, or it cannot take the value. Nothing has changed then.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(name, value, |change| match change {
            Change::Hash(mebibytes) => self.searcher.set_hash(mebibytes),
            Change::Threads(threads) => self.searcher.set_threads(threads),
            Change::Forget => {
                self.searcher.clear();
                Ok(())
            }
        })
    }

    /// The rules that the options choose, and that the search plays by.
    pub fn rules(&self) -> Rules {
        self.options.search.rules
    }

    /// Forgets everything learnt, so that a search by depth or nodes on one thread is repeatable.
    pub fn new_game(&mut self) {
        self.searcher.clear();
    }

    /// Searches the game's current position. With no limit at all, it runs to a depth of 100.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search_with(game, limits, &Control::default(), &mut |_, _| {})
    }

    /// Every legal move with its score, best first: by a search, or with no limit by the static evaluation after it.
    ///
    /// ```
    /// use sumito::{Engine, Game, Layout, Limits};
    ///
    /// let game = Game::new(Layout::STANDARD.position());
    /// assert_eq!(Engine::new().enumerate(&game, &Limits::default()).len(), 44);
    /// ```
    pub fn enumerate(&mut self, game: &Game, limits: &Limits) -> Vec<Line> {
        self.enumerate_with(game, limits, &Control::default())
    }

    /// The static evaluation for the side to move, where 100 is about one marble.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let (evaluator, board) = (&self.options.search.evaluator, &position.board);
        let lead = board.own_score.cmp(&board.foe_score) as i32;
        evaluator.calibration().centi_marbles(if board.is_decided() {
            lead * MAX_EVAL
        } else {
            evaluator.evaluate(board)
        })
    }

    /// As [`Engine::search`]. Every iteration but the last goes to `on_iteration`, with a way to ask how full the table is.
    pub(crate) fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_iteration: &mut dyn FnMut(&Report, &dyn Fn() -> u32),
    ) -> Report {
        match level::Handicap::at(self.options.level) {
            None => self.searcher.search_with(game, &self.options.search, limits, control, on_iteration),
            Some(handicap) => handicap.search(&mut self.searcher, &self.options, game, limits, control),
        }
    }

    /// As [`Engine::search`], but from a clean state and whatever the `Level`.
    pub(crate) fn analyse(&mut self, game: &Game, limits: &Limits) -> Report {
        self.new_game();
        self.searcher.search(game, &self.options.search, limits)
    }

    pub(crate) fn enumerate_with(&mut self, game: &Game, limits: &Limits, control: &Control) -> Vec<Line> {
        if !limits.is_bounded() {
            return self.searcher.glance(game, &self.options.search);
        }
        let settings = Settings { line_count: usize::MAX, ..self.options.search.clone() };
        let mut lines = self.searcher.search_with(game, &settings, limits, control, &mut |_, _| {}).lines;
        lines.retain(|line| !line.moves.is_empty());
        lines
    }

    /// The report for a game that is over, where there is nothing to search.
    pub(crate) fn report_outcome(&self, position: &Position, outcome: Outcome) -> Report {
        Report::of_finished_game(outcome.winner.map(|winner| winner == position.side))
    }

    /// Another engine with the same options.
    pub(crate) fn twin(&self) -> Result<Engine, ResourceError> {
        let mut searcher = Searcher::new(1)?;
        searcher.set_hash(self.options.hash)?;
        searcher.set_threads(self.options.threads)?;
        Ok(Engine { options: self.options.clone(), searcher })
    }

    pub(crate) fn table_fullness(&self) -> u32 {
        self.searcher.fullness()
    }

    /// Does now what would otherwise slow the first timed search.
    pub(crate) fn warm_up(&mut self) {
        self.searcher.warm_up();
    }
}
