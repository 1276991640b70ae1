//! The protocol in WebAssembly, which can neither read input during a search nor sleep. Its host, in JavaScript, keeps
//! the queue of commands and does all the waiting.

use parking_lot::Mutex;

use super::{
    command::{Command, Request},
    link::{Hold, Link},
    session::Session,
    wire,
};

/// What a running command needs of the host.
pub trait Host: Sync {
    /// Takes one or more lines, given without the last line end.
    fn send(&self, lines: &str);
    /// Whether the command is to stop.
    fn is_stopped(&self) -> bool;
    /// Whether the command is a `go ponder` that has had no `ponderhit`.
    fn is_pondering(&self) -> bool;
}

/// A session, and the command that it has read.
pub struct Hosted {
    session: Session,
    request: Option<Request>,
}

impl Default for Hosted {
    fn default() -> Hosted {
        Hosted { session: Session::new(), request: None }
    }
}

impl Hosted {
    /// Parses the next command. Returns whether it is `go`, `go infinite`, `go ponder` and `quit`, in that order.
    pub fn read(&mut self, mut line: &[u8]) -> [bool; 4] {
        self.request = wire::read_line(&mut line).ok().flatten().and_then(|line| Request::parse(&line));
        match self.request.as_ref().map(|request| &request.command) {
            Some(Command::Go(go)) => [true, go.infinite, go.ponder, false],
            other => [false, false, false, matches!(other, Some(Command::Quit))],
        }
    }

    /// Runs the command that was read. Returns its last lines, and when the host is to send them, in milliseconds after
    /// the search's start or its `ponderhit`. A negative number means at once.
    pub fn run(&mut self, host: &dyn Host) -> (Option<String>, f64) {
        let link = HostLink { host, hold: Mutex::new(None) };
        let lines = self.request.take().and_then(|request| self.session.run(&request, &link));
        let milliseconds = match link.hold.into_inner() {
            None => -1.0,
            Some(Hold::WhilePondering) => 0.0,
            Some(Hold::For(time, _)) => time.as_secs_f64() * 1000.0,
            Some(Hold::UntilStop) => f64::INFINITY,
        };
        (lines, milliseconds)
    }
}

struct HostLink<'a> {
    host: &'a dyn Host,
    hold: Mutex<Option<Hold>>,
}

impl Link for HostLink<'_> {
    fn send(&self, lines: String) {
        self.host.send(&lines);
    }

    fn is_stopped(&self) -> bool {
        self.host.is_stopped()
    }

    fn is_pondering(&self) -> bool {
        self.host.is_pondering()
    }

    fn hold(&self, hold: Hold) {
        *self.hold.lock() = Some(hold);
    }
}
