//! Parses a line into a [`Command`]. Moves stay text here, since only a position can tell what they mean.

use std::borrow::Cow;

use super::{
    dialect::Dialect,
    go::{self, Go},
    wire::{self, WireLine},
    words::{expected, split_at_keyword, split_word},
};
use crate::{
    notation::{ParsePositionError, Quoted},
    rules::{Layout, Position},
    search::Limits,
};

/// A perft this deep would never end, and a deeper one would need more stack.
pub(crate) const MAX_PERFT_DEPTH: u32 = 64;
/// The commands that may end with a position of their own.
const QUERIES: &str = "legalmoves movelist actions enumerate eval fen d query book";

/// A command that asks about a position, and changes nothing.
#[derive(Clone, Copy, Debug)]
pub(super) enum Query {
    LegalMoves,
    Actions,
    Book,
    /// `enumerate` with no limit and a position of its own.
    Enumerate,
    Eval,
    Fen,
    Diagram,
    P1Turn,
    GameOver,
    Result,
    Reason,
}

/// What follows the word `position`.
#[derive(Debug, Default)]
pub(super) struct Setup {
    /// If this is `None`, the game starts from the layout that the `Layout` option names.
    pub start: Option<Position>,
    pub moves: String,
}

#[derive(Debug)]
pub(super) enum Command {
    Handshake(Dialect),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    Position(Setup),
    Moves(String),
    Undo(usize),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Enumerate(Box<Limits>),
    /// Without a setup, it asks about the session's position.
    Query(Query, Option<Setup>),
    Perft {
        depth: u32,
        divide: bool,
    },
    Puzzle,
    Bench,
    Help(String),
    /// UCI's `debug` and `register`, which mean nothing here.
    Ignored,
    /// A line that could not be read.
    Rejected(String),
}

/// A parsed line of input.
#[derive(Debug)]
pub(super) struct Request {
    pub command: Command,
    /// An `info string` line that names the unknown words which were skipped.
    pub notice: Option<String>,
    /// The reply's last line if the command fails, so that a client which waits for it does not hang.
    pub closing_line: Option<Cow<'static, str>>,
    /// Whether this is a `position` command. If one fails, there is no position until the next good one.
    pub sets_position: bool,
    /// Whether this is a query that ends with `position ...`. It need not wait for a search, even if it is rejected.
    pub has_own_position: bool,
}

impl Request {
    /// Returns `None` for a blank line.
    pub fn parse(line: &WireLine) -> Option<Request> {
        let line = match line {
            WireLine::Text(text) => text,
            WireLine::TooLong(start) => return Some(Request::new(start, Command::Rejected(wire::too_long()))),
        };
        let (unknown, line) = split_before_command(line);
        let (word, rest) = Some(split_word(line)).filter(|(word, _)| !word.is_empty())?;
        let mut skipped: Vec<_> = unknown.split_whitespace().collect();
        Some(match Command::parse(word, rest.trim_end(), &mut skipped) {
            Err(cause) => Request::new(line, Command::Rejected(cause)),
            Ok(command) if skipped.is_empty() => Request::new(line, command),
            Ok(command) => {
                let (keyword, words) = (word.to_ascii_lowercase(), skipped.join(" "));
                let notice = format!("info string {keyword}: skipped {}, which is not known", Quoted(&words));
                Request { notice: Some(notice), ..Request::new(line, command) }
            }
        })
    }

    fn new(line: &str, command: Command) -> Request {
        let (word, rest) = split_word(line);
        let sets_position = word.eq_ignore_ascii_case("position");
        let has_own_position = is_in(QUERIES, word) && split_at_keyword(rest, "position").1.is_some();
        Request { command, notice: None, closing_line: closing_line(line), sets_position, has_own_position }
    }

    pub fn error_reply(&self, cause: &str) -> String {
        let closing = self.closing_line.as_ref().map_or_else(String::new, |line| format!("\n{line}"));
        format!("info string error: {cause}{closing}")
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// UCI tells an engine to skip unknown words at the start of a line. Returns those words, and the rest of the line.
///
/// Only UCI's own commands are looked for, or the misspelt `postion startpos moves a1b2` would be taken for `moves a1b2`.
/// `quit` is left out, since a garbled line must not end a game.
fn split_before_command(line: &str) -> (&str, &str) {
    const UCI_COMMANDS: &str =
        "uci ugi debug isready setoption register ucinewgame uginewgame position go stop ponderhit";
    const OTHER_COMMANDS: &str = "quit moves undo perft split puzzle bench help";
    let mut rest = line;
    while let (word, after) = split_word(rest)
        && !word.is_empty()
        && !is_in(QUERIES, word)
        && !is_in(OTHER_COMMANDS, word)
    {
        if is_in(UCI_COMMANDS, word) {
            return line.split_at(line.len() - rest.len());
        }
        rest = after;
    }
    ("", line)
}

fn closing_line(line: &str) -> Option<Cow<'static, str>> {
    let (word, rest) = split_word(line);
    let closing = match word.to_ascii_lowercase().as_str() {
        "go" if split_word(rest).0.eq_ignore_ascii_case("perft") => return closing_line(rest),
        "perft" | "split" => {
            return Some(format!("perft {} nodes 0", split_word(rest).0.parse::<u64>().unwrap_or(0)).into());
        }
        "go" => "bestmove (none)",
        "legalmoves" | "movelist" => "legalmoves 0",
        "actions" => "actions 0",
        "book" => "book 0",
        "enumerate" => "enumerateok",
        "puzzle" => "puzzle none",
        "query" => "response none",
        "fen" | "d" => "fen (none)",
        "eval" => "eval (none)",
        _ => return None,
    };
    Some(closing.into())
}

impl Command {
    fn parse<'a>(word: &str, rest: &'a str, skipped: &mut Vec<&'a str>) -> Result<Command, String> {
        let keyword = word.to_ascii_lowercase();
        let without_arguments =
            |command| if rest.is_empty() { Ok(command) } else { Err(expected("nothing after it", rest)) };
        // UCI tells an engine to skip unknown words, and a client would wait for ever if these commands were refused.
        let mut skipping_arguments = |command| {
            skipped.extend(rest.split_whitespace());
            Ok(command)
        };
        match keyword.as_str() {
            "uci" => skipping_arguments(Command::Handshake(Dialect::Uci)),
            "ugi" => skipping_arguments(Command::Handshake(Dialect::Ugi)),
            "isready" => skipping_arguments(Command::IsReady),
            "ucinewgame" | "uginewgame" => skipping_arguments(Command::NewGame),
            "stop" => skipping_arguments(Command::Stop),
            "ponderhit" => skipping_arguments(Command::PonderHit),
            // A garbled line must not end a game.
            "quit" => without_arguments(Command::Quit),
            "debug" | "register" => Ok(Command::Ignored),
            "setoption" => set_option(rest),
            "position" => setup(rest).map(Command::Position),
            "moves" => Ok(Command::Moves(rest.to_owned())),
            "undo" if rest.is_empty() => Ok(Command::Undo(1)),
            "undo" => rest.parse().map(Command::Undo).map_err(|_| expected("a number of plies", rest)),
            "go" => match split_word(rest) {
                (word, depth) if word.eq_ignore_ascii_case("perft") => perft(depth, true),
                _ => Go::parse(rest, skipped).map(|go| Command::Go(Box::new(go))),
            },
            "enumerate" if split_at_keyword(rest, "position").1.is_none() => {
                go::parse_enumerate(rest, skipped).map(|limits| Command::Enumerate(Box::new(limits)))
            }
            _ if is_in(QUERIES, word) => query(&keyword, rest),
            "perft" => perft(rest, false),
            "split" => perft(rest, true),
            "puzzle" => without_arguments(Command::Puzzle),
            "bench" => without_arguments(Command::Bench),
            "help" => Ok(Command::Help(rest.to_ascii_lowercase())),
            _ => return Err(format!("unknown command {}: expected one of those that `help` lists", Quoted(word))),
        }
        .map_err(|cause| format!("{keyword}: {cause}"))
    }
}

fn set_option(text: &str) -> Result<Command, String> {
    let (word, rest) = split_word(text);
    if !word.eq_ignore_ascii_case("name") {
        return Err(expected("name NAME value VALUE", word));
    }
    let (name, value) = split_at_keyword(rest, "value");
    Ok(Command::SetOption { name: name.to_owned(), value: value.unwrap_or_default().to_owned() })
}

fn setup(text: &str) -> Result<Setup, String> {
    let (start, moves) = split_at_keyword(text, "moves");
    let (word, rest) = split_word(start);
    let start = match word.to_ascii_lowercase().as_str() {
        "startpos" if rest.is_empty() => None,
        "startpos" => return Err(expected("moves after startpos", split_word(rest).0)),
        "layout" => Some(rest.parse::<Layout>().map_err(|error| error.to_string())?.position()),
        // A UGI runner sends this if its opening book has the line `startpos`.
        "fen" if rest.eq_ignore_ascii_case("startpos") => None,
        "fen" => Some(rest.parse().map_err(|error: ParsePositionError| error.to_string())?),
        _ => return Err(expected("startpos, layout or fen", word)),
    };
    Ok(Setup { start, moves: moves.unwrap_or_default().to_owned() })
}

fn query(keyword: &str, text: &str) -> Result<Command, String> {
    let (argument, position) = split_at_keyword(text, "position");
    let query = match (keyword, argument.to_ascii_lowercase().as_str()) {
        ("legalmoves" | "movelist", "") => Query::LegalMoves,
        ("actions", "") => Query::Actions,
        ("book", "") => Query::Book,
        ("enumerate", "") => Query::Enumerate,
        ("eval", "") => Query::Eval,
        ("fen", "") => Query::Fen,
        ("d", "") => Query::Diagram,
        ("query", "p1turn") => Query::P1Turn,
        ("query", "gameover") => Query::GameOver,
        ("query", "result") => Query::Result,
        ("query", "reason") => Query::Reason,
        ("query", _) => return Err(expected("p1turn, gameover, result or reason", argument)),
        ("enumerate", _) => return Err(expected("no limit with a position of its own", argument)),
        _ => return Err(expected("nothing after it, or position", argument)),
    };
    Ok(Command::Query(query, position.map(setup).transpose()?))
}

fn perft(text: &str, divide: bool) -> Result<Command, String> {
    let depth = text.parse().ok().filter(|&depth| depth <= MAX_PERFT_DEPTH);
    let depth = depth.ok_or_else(|| expected(&format!("a depth from 0 to {MAX_PERFT_DEPTH}"), text))?;
    Ok(Command::Perft { depth, divide })
}
