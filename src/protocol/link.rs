use std::time::Duration;

use crate::platform::Instant;

/// What a running command needs of whoever sent it: a sink for lines, and word of `stop` and `ponderhit`.
pub(crate) trait Link: Sync {
    /// Takes one or more lines, given without the last line end.
    fn send(&self, lines: String);

    /// Whether the command is to stop.
    fn is_stopped(&self) -> bool;

    /// Whether the command is a `go ponder` that has had no `ponderhit`.
    fn is_pondering(&self) -> bool {
        false
    }

    /// Keeps back the result of a search that ended before the front end expects it to. A `stop` ends the wait.
    fn hold(&self, _: Hold) {}
}

/// How long to keep back a result, once pondering is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    NoLonger,
    /// So long from this start, or from a `ponderhit` after it.
    For(Duration, Instant),
    UntilStop,
}
