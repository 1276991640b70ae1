use std::time::Duration;

use crate::platform::Instant;

/// A running command's connection to the client: it takes the reply, and says whether `stop` or `ponderhit` has come.
pub(crate) trait Link: Sync {
    /// Takes one or more lines, given without the last line end.
    fn send(&self, lines: String);

    /// Whether the command is to stop.
    fn is_stopped(&self) -> bool;

    /// Whether the command is a `go ponder` that has had no `ponderhit`.
    fn is_pondering(&self) -> bool;

    /// Delays the `bestmove` of a search that ended before the client expects it to. A `stop` ends the wait.
    fn hold(&self, hold: Hold);
}

/// How long to delay a `bestmove`. It never comes while the engine is still pondering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    WhilePondering,
    /// Until the duration has passed since the instant, or since `ponderhit` if that came later.
    For(Duration, Instant),
    UntilStop,
}
