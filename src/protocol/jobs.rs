//! `perft` and `bench`, which the protocol and the command line print alike.

use std::time::Instant;

use super::reply::{joined, per_second};
pub(crate) use super::{command::MAX_PERFT_DEPTH, output::Output};
use crate::{
    engine::bench,
    notation::Notation,
    platform::simd::Path,
    rules::{Position, divide},
    search::{Control, ResourceError},
};

pub(crate) struct Perft {
    pub depth: u32,
    pub threads: usize,
    /// With a notation, each first move's count is listed too.
    pub divide: Option<Notation>,
}

impl Perft {
    pub fn run(&self, position: &Position, control: &Control) -> Result<String, ResourceError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        let started = Instant::now();
        let counts = match self.depth {
            0 => Some(Vec::new()),
            depth => pool.install(|| divide(position, depth, control.stop_flag())),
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

pub(crate) fn bench(control: &Control, output: &Output) -> Result<(), ResourceError> {
    output.send(format!("info string bench on the {} path", Path::chosen().name()));
    let totals = bench::run(control, |position, report| {
        output.send(format!("info string {:>9} nodes in {position}", report.nodes));
    })?;
    if control.is_stopped() {
        output.send("info string bench was stopped, so its count is partial");
    }
    output.send(format!("{} nodes {} nps", totals.nodes, per_second(totals.nodes, totals.elapsed)));
    Ok(())
}
