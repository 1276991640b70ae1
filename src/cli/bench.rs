use std::io::{self, Write};

use anyhow::Result;

use crate::protocol::jobs;

/// Runs the fixed search benchmark.
///
/// The node count is the same on every run and every processor.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito bench")]
pub(super) struct Arguments {}

impl Arguments {
    pub fn run(self) -> Result<()> {
        // If stdout has failed, the last write says so.
        let total = jobs::bench(&mut (), |line| drop(writeln!(io::stdout(), "{line}")))?;
        Ok(writeln!(io::stdout(), "{total}")?)
    }
}
