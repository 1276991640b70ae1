//! Runs commands in order, against one engine and one game.

use std::ops::ControlFlow;

use super::{
    command::{Command, Request, Setup},
    dialect::Dialect,
    go::Go,
    help,
    jobs::{self, Perft},
    link::{Hold, Link},
    puzzle::PuzzleDescription,
    queries::{QueryOptions, play_all},
    reply,
};
use crate::{
    engine::{Engine, Preferences, puzzle},
    platform::Instant,
    rules::{Game, Position},
    search::{Heartbeat, Limits, Observer, Progress},
};

pub(super) struct Session {
    engine: Engine,
    /// This is `None` after a rejected `position`, so that no later reply is about the previous position by mistake.
    game: Option<Game>,
    dialect: Dialect,
    /// The size of the hash table that the engine started with, in MiB.
    first_hash: usize,
    /// Whether the client has ever sent `go ponder`.
    has_pondered: bool,
}

/// The last lines of a reply, if it has any, or the cause of an error.
type Reply = Result<Option<String>, String>;

const NO_POSITION: &str =
    "there is no position, since the last one was rejected: expected position or a new game first";

/// Passes a link's `stop` and `ponderhit` on to a search.
struct LinkObserver<'a>(&'a dyn Link);

impl Observer for LinkObserver<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.is_stopped()
    }

    fn is_pondering(&mut self) -> bool {
        self.0.is_pondering()
    }
}

/// Sends a search's progress as `info` lines.
struct InfoSender<'a>(&'a dyn Link, Preferences);

impl Observer for InfoSender<'_> {
    fn on_iteration(&mut self, progress: &Progress) -> ControlFlow<()> {
        self.0.send(reply::info(progress, progress.hash_fullness(), self.1));
        ControlFlow::Continue(())
    }

    fn on_heartbeat(&mut self, heartbeat: &Heartbeat) {
        self.0.send(reply::heartbeat(heartbeat, self.1.notation));
    }
}

impl Session {
    pub fn new() -> Session {
        let engine = Engine::new();
        Session {
            game: Some(Game::new(engine.preferences().layout.position())),
            first_hash: engine.hash(),
            engine,
            dialect: Dialect::Uci,
            has_pondered: false,
        }
    }

    /// Runs one command. Progress lines go to `link`. The reply's last lines are returned instead, so that the caller can
    /// get ready for the next command before the client sees them.
    pub fn run(&mut self, request: &Request, link: &dyn Link) -> Option<String> {
        if request.has_own_position {
            return Some(self.query_options().reply(request));
        }
        request.notice.iter().for_each(|notice| link.send(notice.clone()));
        if request.sets_position {
            self.game = None;
        }
        self.answer(&request.command, link).unwrap_or_else(|cause| Some(request.error_reply(&cause)))
    }

    pub fn query_options(&self) -> QueryOptions {
        QueryOptions::of(&self.engine)
    }

    fn answer(&mut self, command: &Command, link: &dyn Link) -> Reply {
        match command {
            Command::Handshake(dialect) => {
                self.dialect = *dialect;
                Ok(Some(reply::handshake(*dialect, self.first_hash)))
            }
            Command::IsReady => {
                self.engine.warm_up();
                Ok(Some("readyok".to_owned()))
            }
            Command::SetOption { name, value } => {
                self.engine.set_option(name, value).map(|()| None).map_err(|error| error.to_string())
            }
            Command::NewGame => {
                self.engine.new_game();
                self.set_position(&Setup::default())
            }
            Command::Position(setup) => self.set_position(setup),
            Command::Moves(moves) => play_all(self.game.as_mut().ok_or(NO_POSITION)?, moves)
                .map(|()| None)
                .map_err(|cause| format!("moves: {cause}")),
            Command::Undo(plies) => self.undo(*plies),
            Command::Go(go) => self.go(go, link),
            Command::Enumerate(limits) => self.enumerate(limits, link),
            Command::Query(query, _) => {
                self.query_options().answer(*query, self.game.as_ref().ok_or(NO_POSITION)?).map(Some)
            }
            Command::Perft { depth, divide } => {
                let divide = divide.then_some(self.engine.preferences().notation);
                let perft = Perft { depth: *depth, threads: self.engine.threads(), divide };
                perft.run(self.position()?, &|| link.is_stopped()).map(Some).map_err(|error| format!("perft: {error}"))
            }
            Command::Puzzle => {
                let (position, notation) = (*self.position()?, self.engine.notation());
                let found = self.engine.puzzle(&position, puzzle::DEFAULT_NODES, LinkObserver(link));
                let described = found.map(|puzzle| PuzzleDescription::new(&position, &puzzle, notation).to_string());
                Ok(described.or(Some("puzzle none".to_owned())))
            }
            Command::Bench => jobs::bench(&mut LinkObserver(link), |line| link.send(line))
                .map(Some)
                .map_err(|error| format!("bench: {error}")),
            Command::Help(topic) => help::about(topic).map(Some),
            Command::Rejected(cause) => Err(cause.clone()),
            // The link passes these on to the commands that they are meant for.
            Command::Stop | Command::PonderHit | Command::Quit | Command::Ignored => Ok(None),
        }
    }

    fn position(&self) -> Result<&Position, &'static str> {
        self.game.as_ref().map(Game::position).ok_or(NO_POSITION)
    }

    fn set_position(&mut self, setup: &Setup) -> Reply {
        self.game = Some(self.query_options().game(setup)?);
        Ok(None)
    }

    fn undo(&mut self, plies: usize) -> Reply {
        let game = self.game.as_mut().ok_or(NO_POSITION)?;
        let played = game.moves().len();
        let kept = played.checked_sub(plies);
        game.truncate(
            kept.ok_or_else(|| format!("undo: expected at most the {played} plies that were played, not {plies}"))?,
        );
        Ok(None)
    }

    fn go(&mut self, go: &Go, link: &dyn Link) -> Reply {
        let game = self.game.as_ref().ok_or(NO_POSITION)?;
        let (preferences, started) = (self.engine.preferences(), Instant::now());
        let limits = go.limits(&if go.threat { game.position().passed() } else { *game.position() })?;
        let observer = (InfoSender(link, preferences), LinkObserver(link));
        let mut report = match go.threat {
            true => self.engine.threat(game.position(), &limits, observer),
            false => self.engine.search_with(game, &limits, observer),
        };
        let info = |report: &_| reply::info(report, self.engine.hash_fullness(), preferences);

        if (go.infinite || link.is_pondering()) && !link.is_stopped() {
            link.send(info(&report));
        }
        let is_thinking = self.engine.is_at_full_strength() && !report.is_from_book && report.best_move().is_some();
        link.hold(match go.exact_movetime(&limits).filter(|_| is_thinking) {
            _ if go.infinite => Hold::UntilStop,
            Some(time) => Hold::For(time, started),
            None => Hold::WhilePondering,
        });
        // Some UGI runners set the option `Ponder`, and then hang on a `bestmove` with more than one move.
        self.has_pondered |= go.ponder;
        let with_ponder = preferences.ponder && (self.dialect == Dialect::Uci || self.has_pondered);
        report.elapsed = started.elapsed();
        Ok(Some(format!("{}\n{}", info(&report), reply::best_move(&report, preferences.notation, with_ponder))))
    }

    fn enumerate(&mut self, limits: &Limits, link: &dyn Link) -> Reply {
        let game = self.game.as_ref().ok_or(NO_POSITION)?;
        let lines = self.engine.enumerate_with(game, limits, LinkObserver(link));
        Ok(Some(reply::enumeration(game.position(), &lines, self.engine.preferences().notation)))
    }
}
