use std::{ops::RangeInclusive, time::Duration};

use super::{
    level::Handicap,
    opening::play_from_book,
    puzzle::{Finder, Puzzle},
    setting::{CONTEMPT, ELO, HASH, LEVEL, MOVE_OVERHEAD, MULTI_PV, OptionError, THREADS, VARIETY},
};
use crate::{
    book::Book,
    eval::Evaluator,
    notation::Notation,
    platform::random_seed,
    rules::{Game, Layout, Move, Outcome, Position, Rules},
    search::{Limits, Line, Observer, Report, Searcher, Settings, Variety},
};

pub(crate) const ENGINE_NAME: &str = concat!("Sumito ", env!("CARGO_PKG_VERSION"));

/// The engine, with its options and what it has learnt from earlier searches.
///
/// ```
/// use sumito::{Engine, Game, Limits, Score};
///
/// let mut engine = Engine::new();
/// engine.set_multi_pv(2)?;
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
    setup: Setup,
    searcher: Searcher,
}

/// The values of all options.
#[derive(Clone)]
struct Setup {
    search: Settings,
    hash: usize,
    threads: usize,
    level: u8,
    limits_strength: bool,
    elo: u32,
    seed: u64,
    plays_from_book: bool,
    /// `None` stands for the built-in book, which is not read until it is needed.
    book: Option<Book>,
    preferences: Preferences,
}

/// The options that change only how a front end speaks, and no search.
#[derive(Clone, Copy)]
pub(crate) struct Preferences {
    pub layout: Layout,
    pub notation: Notation,
    pub ponder: bool,
    pub show_wdl: bool,
    pub show_points: bool,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Engine {
    /// An engine with the default options. If the system refuses the usual hash table, it has one of 1 MiB, which
    /// [`Engine::hash`] shows.
    ///
    /// # Panics
    /// If the system has no memory for the network and the smallest hash table.
    pub fn new() -> Engine {
        let mut setup = Setup {
            search: Settings::new(Evaluator::built_in()),
            hash: HASH.default as usize,
            threads: THREADS.default as usize,
            level: LEVEL.default as u8,
            limits_strength: false,
            elo: ELO.default as u32,
            seed: 0,
            plays_from_book: false,
            book: None,
            preferences: Preferences {
                layout: Layout::STANDARD,
                notation: Notation::default(),
                ponder: false,
                show_wdl: false,
                show_points: false,
            },
        };
        let searcher = Searcher::new(setup.hash).or_else(|cause| {
            log::warn!("{cause}; Hash is 1 MiB and not {}", setup.hash);
            setup.hash = 1;
            Searcher::new(setup.hash)
        });
        Engine { setup, searcher: searcher.expect("memory for a hash table") }
    }

    /// Another engine with the same options and an empty hash table, for work in parallel. They share the network.
    ///
    /// # Errors
    /// If the machine has no room for its table or its threads.
    pub fn twin(&self) -> Result<Engine, OptionError> {
        let searcher = Searcher::new(1).map_err(|cause| HASH.lacking(cause))?;
        let mut twin = Engine { setup: self.setup.clone(), searcher };
        twin.set_hash(self.setup.hash)?;
        twin.set_threads(self.setup.threads)?;
        Ok(twin)
    }

    /// Forgets everything learnt, so that a search by depth or nodes on one thread is repeatable.
    pub fn new_game(&mut self) {
        self.searcher.clear();
    }

    /// Does now what would otherwise slow the first timed search.
    pub fn warm_up(&mut self) {
        self.searcher.warm_up();
    }

    /// Searches the game's current position. With no limit at all, it runs to a depth of 100.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search_with(game, limits, ())
    }

    /// As [`Engine::search`], with an observer that hears of its progress and can stop it. However soon that is, the
    /// report has a score and a legal move.
    pub fn search_with(&mut self, game: &Game, limits: &Limits, mut observer: impl Observer) -> Report {
        let mut settings = self.search_settings();
        settings.variety.seed = if self.setup.seed == 0 { random_seed() } else { self.setup.seed };
        if self.setup.plays_from_book
            && let Some(report) = play_from_book(&self.book(), game, &settings, limits)
        {
            return report;
        }
        match self.handicap() {
            None => self.searcher.search_with(game, &settings, limits, &mut observer),
            Some(handicap) => handicap.search(&mut self.searcher, &settings, game, limits, &mut observer),
        }
    }

    /// Searches at full strength for what the foe would do if the side to move passed. The lines begin with the foe's
    /// move, and their scores are for the foe.
    pub fn threat(&mut self, position: &Position, limits: &Limits, mut observer: impl Observer) -> Report {
        let settings = Settings { is_analysis: true, ..self.search_settings() };
        self.searcher.search_with(&Game::new(position.passed()), &settings, limits, &mut observer)
    }

    /// As [`Engine::search`], but from a clean state, in [analysis mode](Engine::set_analysis_mode), and at full strength.
    pub fn analyse(&mut self, game: &Game, limits: &Limits) -> Report {
        self.analyse_with(game, limits, self.multi_pv(), ())
    }

    pub(crate) fn analyse_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        line_count: usize,
        mut observer: impl Observer,
    ) -> Report {
        self.new_game();
        let settings = Settings { is_analysis: true, line_count, ..self.search_settings() };
        self.searcher.search_with(game, &settings, limits, &mut observer)
    }

    /// The move that the engine would play from a clean state, at full strength, and with this variety.
    pub(crate) fn play_afresh(&mut self, game: &Game, limits: &Limits, variety: Variety) -> Option<Move> {
        self.new_game();
        let settings = Settings { is_analysis: false, line_count: 1, variety, ..self.search_settings() };
        self.searcher.search_with(game, &settings, limits, &mut ()).best_move()
    }

    /// The position's puzzle, if it has one. Each of the solution's moves is checked with a search of `nodes`.
    pub(crate) fn puzzle(&mut self, position: &Position, nodes: u64, mut observer: impl Observer) -> Option<Puzzle> {
        let settings = Settings { is_analysis: true, line_count: 1, merges_mirrors: false, ..self.search_settings() };
        Finder { searcher: &mut self.searcher, settings, nodes, observer: &mut observer }.find(position)
    }

    /// The version and the network's checksum, which say what made a result.
    pub fn label(&self) -> String {
        format!("{ENGINE_NAME} {}", self.evaluator().fingerprint())
    }

    /// Every legal move with its score, best first: by a search like that of [`Engine::analyse`], or with no limit by the
    /// static evaluation after it.
    ///
    /// ```
    /// use sumito::{Engine, Game, Layout, Limits};
    ///
    /// let game = Game::new(Layout::STANDARD.position());
    /// assert_eq!(Engine::new().enumerate(&game, &Limits::default()).len(), 44);
    /// ```
    pub fn enumerate(&mut self, game: &Game, limits: &Limits) -> Vec<Line> {
        self.enumerate_with(game, limits, ())
    }

    /// As [`Engine::enumerate`], with an observer. After a stop, every move is still listed, with its latest score.
    pub fn enumerate_with(&mut self, game: &Game, limits: &Limits, mut observer: impl Observer) -> Vec<Line> {
        if !limits.is_bounded() {
            return self.searcher.score_statically(game, &self.setup.search, limits);
        }
        self.new_game();
        let settings =
            Settings { line_count: usize::MAX, is_analysis: true, merges_mirrors: false, ..self.search_settings() };
        let mut lines = self.searcher.search_with(game, &settings, limits, &mut observer).lines;
        lines.retain(|line| !line.moves.is_empty());
        lines
    }

    /// The static evaluation for the side to move under the engine's [rules](Engine::rules), where 100 is about one marble.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.evaluator().evaluate_with_rules(position, &self.rules())
    }

    /// The share of the hash table that the last search wrote, per mille.
    pub fn hash_fullness(&self) -> u32 {
        self.searcher.fullness()
    }

    /// The report for a game that is over, where there is nothing to search.
    pub(crate) fn report_outcome(&self, position: &Position, outcome: Outcome) -> Report {
        Report::of_finished_game(outcome.winner.map(|winner| winner == position.side))
    }
}

/// The settings. A setter that fails changes nothing. One that changes what scores mean also clears the hash table.
impl Engine {
    /// The size of the hash table, in MiB.
    pub fn hash(&self) -> usize {
        self.setup.hash
    }

    /// Replaces the hash table with an empty one of this size.
    ///
    /// # Errors
    /// If that is not from 1 to 131,072, or does not fit in memory.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), OptionError> {
        self.searcher.set_hash(HASH.check(mebibytes)?).map_err(|cause| HASH.lacking(cause))?;
        self.setup.hash = mebibytes;
        Ok(())
    }

    /// How many threads search, the caller's included.
    pub fn threads(&self) -> usize {
        self.setup.threads
    }

    /// Sets [`Engine::threads`].
    ///
    /// # Errors
    /// If that is not from 1 to 256, or the system refuses them.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), OptionError> {
        self.searcher.set_threads(THREADS.check(threads)?).map_err(|cause| THREADS.lacking(cause))?;
        self.setup.threads = threads;
        Ok(())
    }

    /// How many best lines a search reports.
    pub fn multi_pv(&self) -> usize {
        self.setup.search.line_count
    }

    /// Sets [`Engine::multi_pv`].
    ///
    /// # Errors
    /// If that is not from 1 to 867, which no position's moves exceed.
    pub fn set_multi_pv(&mut self, lines: usize) -> Result<(), OptionError> {
        self.setup.search.line_count = MULTI_PV.check(lines)?;
        Ok(())
    }

    /// Plays at a level from 1 to 10. Below 10, a search looks only a little way ahead, and errs.
    ///
    /// # Errors
    /// If there is no such level.
    pub fn set_level(&mut self, level: u8) -> Result<(), OptionError> {
        // A low level would otherwise see as far as the searches before it did.
        self.change(LEVEL.check(level)?, |setup| &mut setup.level);
        Ok(())
    }

    /// Plays at the strength of [`Engine::set_elo`], in place of the level.
    pub fn set_limit_strength(&mut self, on: bool) {
        self.change(on, |setup| &mut setup.limits_strength);
    }

    /// Sets the strength for [`Engine::set_limit_strength`], on Sumito's own Elo scale.
    ///
    /// # Errors
    /// If that is outside [`Engine::ELO_RANGE`].
    pub fn set_elo(&mut self, elo: u32) -> Result<(), OptionError> {
        self.change(ELO.check(elo)?, |setup| &mut setup.elo);
        Ok(())
    }

    /// The values that [`Engine::set_elo`] takes.
    pub const ELO_RANGE: RangeInclusive<u32> = *ELO.range.start() as u32..=*ELO.range.end() as u32;

    /// Lets [`Engine::search`] answer from the [book](Engine::book) with no search, except in analysis mode, with no
    /// limit, or with [`Limits::root_moves`] or [`Limits::mate_plies`].
    pub fn set_own_book(&mut self, on: bool) {
        self.setup.plays_from_book = on;
        if on {
            // The book is read now, so that the first move on the clock does not pay for that.
            self.book();
        }
    }

    /// The opening book: the built-in one, unless another has been set.
    pub fn book(&self) -> Book {
        self.setup.book.clone().unwrap_or_else(Book::built_in)
    }

    /// Sets [`Engine::book`].
    pub fn set_book(&mut self, book: Book) {
        self.setup.book = Some(book);
    }

    /// Lets a search or the book choose at random among the moves that are within this margin of the best. After the
    /// game's first eight plies, the margin shrinks.
    ///
    /// # Errors
    /// If that is not from 0 to 1,000.
    pub fn set_variety(&mut self, centi_marbles: i32) -> Result<(), OptionError> {
        self.setup.search.variety.margin = VARIETY.check(centi_marbles)?;
        Ok(())
    }

    /// In analysis, gives moves that mirror each other one of the [best lines](Engine::multi_pv) between them.
    pub fn set_merge_mirrors(&mut self, on: bool) {
        self.setup.search.merges_mirrors = on;
    }

    /// In analysis mode the engine is at full strength, and scores belong to the position. Its 12 images get one score, and so do moves that mirror each
    /// other, and the plies since the last ejection change nothing.
    pub fn set_analysis_mode(&mut self, on: bool) {
        self.change(on, |setup| &mut setup.search.is_analysis);
    }

    /// Fixes the random choices of limited strength and of [variety](Engine::set_variety). With 0 they differ each time.
    pub fn set_seed(&mut self, seed: u64) {
        self.setup.seed = seed;
    }

    /// Sets how much the engine gives up to avoid a draw.
    ///
    /// # Errors
    /// If that is not from -1,000 to 1,000.
    pub fn set_contempt(&mut self, centi_marbles: i32) -> Result<(), OptionError> {
        self.change(CONTEMPT.check(centi_marbles)?, |setup| &mut setup.search.contempt);
        Ok(())
    }

    /// Sets the time that a move takes to reach the clock, which the engine keeps in reserve.
    ///
    /// # Errors
    /// If that is more than a minute.
    pub fn set_move_overhead(&mut self, overhead: Duration) -> Result<(), OptionError> {
        MOVE_OVERHEAD.check(overhead.as_millis())?;
        self.setup.search.move_overhead = overhead;
        Ok(())
    }

    /// The rules that the options choose, and that the search plays by.
    pub fn rules(&self) -> Rules {
        self.setup.search.rules
    }

    /// Sets [`Engine::rules`].
    pub fn set_rules(&mut self, rules: Rules) {
        self.change(rules, |setup| &mut setup.search.rules);
    }

    /// The evaluation that the search uses, which also gives the policy.
    pub fn evaluator(&self) -> &Evaluator {
        &self.setup.search.evaluator
    }

    /// Sets [`Engine::evaluator`].
    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.setup.search.evaluator = evaluator;
        self.new_game();
    }

    /// The notation that the `Notation` option asks a front end to write moves in.
    pub fn notation(&self) -> Notation {
        self.setup.preferences.notation
    }

    /// Whether the `UCI_ShowWDL` option asks a front end to show [`Line::wdl`].
    pub fn shows_wdl(&self) -> bool {
        self.setup.preferences.show_wdl
    }

    pub(crate) fn is_at_full_strength(&self) -> bool {
        self.handicap().is_none()
    }

    fn handicap(&self) -> Option<Handicap> {
        let Setup { level, limits_strength, elo, .. } = self.setup;
        let handicap = if limits_strength { Some(Handicap::at_elo(elo)) } else { Handicap::at(level) };
        handicap.filter(|_| !self.setup.search.is_analysis)
    }

    /// The book that has been set in place of the built-in one.
    pub(crate) fn chosen_book(&self) -> Option<Book> {
        self.setup.book.clone()
    }

    pub(crate) fn preferences(&self) -> Preferences {
        self.setup.preferences
    }

    pub(super) fn preferences_mut(&mut self) -> &mut Preferences {
        &mut self.setup.preferences
    }

    /// The settings, for a caller such as self-play that runs searchers of its own.
    pub(crate) fn search_settings(&self) -> Settings {
        self.setup.search.clone()
    }

    #[cfg(feature = "tune")]
    pub(super) fn params_mut(&mut self) -> &mut crate::search::params::Params {
        &mut self.setup.search.params
    }

    /// Changes a setting that scores depend on, and so also clears the hash table and the histories.
    fn change<T: PartialEq>(&mut self, value: T, setting: fn(&mut Setup) -> &mut T) {
        if *setting(&mut self.setup) != value {
            *setting(&mut self.setup) = value;
            self.new_game();
        }
    }
}
