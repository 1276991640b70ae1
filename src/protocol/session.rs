//! Runs commands in order, against one engine and one game.

use std::{
    io,
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    command::{Command, Query},
    dialect::Dialect,
    go::Go,
    help,
    inbox::{Inbox, Queued},
    jobs::{self, Perft},
    output::Output,
    reply,
};
use crate::{
    engine::Engine,
    notation::{Diagram, Quoted},
    rules::{Color, Game, Position},
    search::{Control, Limits},
};

/// Speaks the protocol on stdin and stdout, until `quit`, the end of the input, or stdout closes.
pub(crate) fn serve() -> io::Result<()> {
    let (inbox, output) = (Arc::new(Inbox::default()), Arc::new(Output::stdout()));
    let engine = Engine::new();
    let game = Some(Game::new(engine.options.layout.position()));
    let session = Session { engine, game, dialect: Dialect::Uci, inbox: inbox.clone(), output: output.clone() };
    let session = Arc::new(Mutex::new(session));
    let run = move |queued| session.lock().unwrap_or_else(PoisonError::into_inner).run(queued);

    let (reader_inbox, reader_output, run_now) = (inbox.clone(), output.clone(), run.clone());
    let read = move || reader_inbox.fill(io::stdin().lock(), &reader_output, run_now);
    // The reader is not joined: it may be blocked on stdin for ever.
    std::thread::Builder::new().name("input".into()).spawn(read)?;
    while !output.is_closed()
        && let Some(queued) = inbox.next()
    {
        run(queued);
    }
    Ok(())
}

struct Session {
    engine: Engine,
    /// `None` after a rejected `position`, so that nobody gets an answer about the one before.
    game: Option<Game>,
    dialect: Dialect,
    inbox: Arc<Inbox>,
    output: Arc<Output>,
}

/// The last lines of a reply, if it has any, or the cause of an error.
type Reply = Result<Option<String>, String>;

const NO_POSITION: &str =
    "there is no position, since the last one was rejected: expected position or a new game first";

/// The line that a caller is waiting for, even when its command fails.
fn closing_line(command: &Command) -> Option<String> {
    let keyword = match command {
        Command::Perft { depth, .. } => return Some(format!("perft {depth} nodes 0")),
        Command::Go(_) => "go",
        Command::LegalMoves => "legalmoves",
        Command::Actions => "actions",
        Command::Enumerate(_) => "enumerate",
        Command::Query(_) => "query",
        Command::Fen | Command::Diagram => "fen",
        Command::Eval => "eval",
        Command::Rejected { keyword, .. } => keyword,
        _ => return None,
    };
    let line = match keyword {
        "go" => "bestmove (none)",
        "legalmoves" | "movelist" => "legalmoves 0",
        "actions" => "actions 0",
        "enumerate" => "enumerateok",
        "query" => "response none",
        "fen" | "d" => "fen (none)",
        "eval" => "eval (none)",
        _ => return None,
    };
    Some(line.to_owned())
}

impl Session {
    fn run(&mut self, queued: Queued) {
        let reply = self.answer(&queued.command, queued.control.as_deref().unwrap_or(&Control::default()));
        // A job is over before its last line is written, so that whatever that line prompts finds the engine idle.
        if queued.control.is_some() {
            self.inbox.end_job();
        }
        match reply {
            Ok(None) => {}
            Ok(Some(lines)) => self.output.send(lines),
            Err(cause) => {
                let closing = closing_line(&queued.command).map_or_else(String::new, |line| format!("\n{line}"));
                self.output.send(format!("info string error: {cause}{closing}"));
            }
        }
    }

    fn answer(&mut self, command: &Command, control: &Control) -> Reply {
        match command {
            Command::Handshake(dialect) => {
                self.dialect = *dialect;
                Ok(Some(reply::handshake(*dialect)))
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
                self.set_position(None, "")
            }
            Command::Position { start, moves } => self.set_position(*start, moves),
            Command::Moves(moves) => play_all(self.game.as_mut().ok_or(NO_POSITION)?, moves)
                .map(|()| None)
                .map_err(|cause| format!("moves: {cause}")),
            Command::Undo(plies) => self.undo(*plies),
            Command::Go(go) => self.go(go, control),
            Command::LegalMoves => {
                let moves = self.position()?.legal_moves();
                let list = reply::move_list(&moves, self.engine.options.notation);
                Ok(Some(format!("legalmoves {} {list}", moves.len()).trim_end().to_owned()))
            }
            Command::Actions => {
                let (moves, notation) = (self.position()?.legal_moves(), self.engine.options.notation);
                let pairs: String =
                    moves.iter().map(|&next| format!(" {} {}", notation.write(next), next.action())).collect();
                Ok(Some(format!("actions {}{pairs}", moves.len())))
            }
            Command::Enumerate(limits) => self.enumerate(limits, control),
            Command::Eval => {
                let position = self.position()?;
                let own = self.engine.evaluate(position);
                Ok(Some(format!("eval cp {own} white {}", if position.side == Color::White { own } else { -own })))
            }
            Command::Fen => Ok(Some(format!("fen {}", self.position()?))),
            Command::Diagram => Ok(Some(format!("{}\nfen {}", Diagram(self.position()?), self.position()?))),
            Command::Query(query) => self.query(*query),
            Command::Perft { depth, divide } => {
                let options = &self.engine.options;
                let perft =
                    Perft { depth: *depth, threads: options.threads, divide: divide.then_some(options.notation) };
                perft.run(self.position()?, control).map(Some).map_err(|error| format!("perft: {error}"))
            }
            Command::Bench => {
                jobs::bench(control, &self.output).map(|()| None).map_err(|error| format!("bench: {error}"))
            }
            Command::Help(topic) => help::about(topic).map(Some),
            Command::Rejected { keyword, cause } => {
                if keyword == "position" {
                    self.game = None;
                }
                Err(cause.clone())
            }
            // The inbox acts on these as it reads them.
            Command::Stop | Command::PonderHit | Command::Quit => Ok(None),
        }
    }

    fn position(&self) -> Result<&Position, &'static str> {
        self.game.as_ref().map(Game::position).ok_or(NO_POSITION)
    }

    fn set_position(&mut self, start: Option<Position>, moves: &str) -> Reply {
        self.game = None;
        let mut game = Game::new(start.unwrap_or_else(|| self.engine.options.layout.position()));
        play_all(&mut game, moves).map_err(|cause| format!("position: {cause}"))?;
        self.game = Some(game);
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

    fn go(&mut self, go: &Go, control: &Control) -> Reply {
        let game = self.game.as_ref().ok_or(NO_POSITION)?;
        let (options, dialect, output) = (self.engine.options.clone(), self.dialect, &self.output);
        let limits = go.limits(game.position(), dialect)?;
        self.inbox.begin_search(output);
        let report = self.engine.search_with(game, &limits, control, &mut |report, fullness| {
            output.send(reply::info(report, fullness(), &options, dialect));
            if output.is_closed() {
                control.stop();
            }
        });
        let info = reply::info(&report, self.engine.table_fullness(), &options, dialect);
        Ok(Some(format!("{info}\n{}", reply::best_move(&report, &options))))
    }

    fn enumerate(&mut self, limits: &Limits, control: &Control) -> Reply {
        let game = self.game.as_ref().ok_or(NO_POSITION)?;
        let lines = self.engine.enumerate_with(game, limits, control);
        let moves = lines
            .iter()
            .map(|line| reply::move_line(game.position(), line, self.engine.options.notation, self.dialect));
        Ok(Some(reply::joined(moves.chain(["enumerateok".to_owned()]), "\n")))
    }

    fn query(&self, query: Query) -> Reply {
        let game = self.game.as_ref().ok_or(NO_POSITION)?;
        let outcome = game.outcome(&self.engine.rules());
        let response = match (query, outcome) {
            (Query::P1Turn, _) => (game.position().side == Color::Black).to_string(),
            (Query::GameOver, _) => outcome.is_some().to_string(),
            (Query::Result | Query::Reason, None) => "none".to_owned(),
            (Query::Result, Some(outcome)) => reply::result_word(outcome).to_owned(),
            (Query::Reason, Some(outcome)) => outcome.reason.to_string(),
        };
        Ok(Some(format!("response {response}")))
    }
}

/// Plays all of the moves or none.
fn play_all(game: &mut Game, moves: &str) -> Result<(), String> {
    let before = game.moves().len();
    for (nth, text) in moves.split_whitespace().enumerate() {
        if let Err(error) = game.position().parse_move(text).and_then(|next| Ok(game.play(next)?)) {
            game.truncate(before);
            return Err(format!("move {}, {}: {error}", nth + 1, Quoted(text).bare()));
        }
    }
    Ok(())
}
