use anyhow::Result;

use crate::{
    protocol::jobs::{self, Output},
    search::Control,
};

/// Runs the fixed search benchmark.
///
/// The node count is the same on every run and every processor.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito bench")]
pub(super) struct Arguments {}

impl Arguments {
    pub fn run(self) -> Result<()> {
        Ok(jobs::bench(&Control::default(), &Output::stdout())?)
    }
}
