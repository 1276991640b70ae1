//! `perft` and `bench`, which the protocol and the command line print alike.

use super::reply::{joined, per_second};
use crate::{
    engine::{bench, perft::divide},
    notation::Notation,
    platform::{Instant, ResourceError, simd::Path},
    rules::Position,
    search::Observer,
};

pub(crate) struct Perft {
    pub depth: u32,
    pub threads: usize,
    /// If this is set, each first move is listed in this notation with its own count.
    pub divide: Option<Notation>,
}

impl Perft {
    pub fn run(&self, position: &Position, stop: &(dyn Fn() -> bool + Sync)) -> Result<String, ResourceError> {
        let started = Instant::now();
        let counts = match self.depth {
            0 => Some(Vec::new()),
            depth => divide(position, depth, self.threads, stop)?,
        };
        let elapsed = started.elapsed();
        let mut lines = Vec::new();
        let nodes = match (&counts, self.depth) {
            (None, _) => {
                lines.push("info string perft was stopped, so there is no count".to_owned());
                0
            }
            (_, 0) => 1,
            (Some(counts), _) => counts.iter().map(|&(_, count)| count).sum(),
        };
        if let Some(notation) = self.divide {
            lines.extend(
                counts.into_iter().flatten().map(|(first, count)| format!("{}: {count}", notation.write(first))),
            );
        }
        let (time, speed) = (elapsed.as_millis(), per_second(nodes, elapsed));
        lines.push(format!("perft {} nodes {nodes} time {time} nps {speed}", self.depth));
        Ok(joined(lines, "\n"))
    }
}

/// Sends a line for each position, and returns the last lines.
pub(crate) fn bench(observer: &mut dyn Observer, send: impl Fn(String)) -> Result<String, ResourceError> {
    send(format!("info string bench on the {} path", Path::chosen().name()));
    let totals = bench::run(observer, |position, report| {
        send(format!("info string {:>9} nodes in {position}", report.nodes));
    })?;
    let caveat = if observer.should_stop() { "info string bench was stopped, so its count is partial\n" } else { "" };
    Ok(format!("{caveat}{} nodes {} nps", totals.nodes, per_second(totals.nodes, totals.elapsed)))
}
