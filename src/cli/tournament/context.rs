use std::path::Path;

use anyhow::{Context, Result};

use crate::{client::TrafficLog, tournament::player::RunContext};

/// Opens the log, and makes Ctrl-C and other requests to terminate cancel the run.
pub(super) fn open(log: Option<&Path>) -> Result<RunContext> {
    let context = RunContext { log: log.map(TrafficLog::open).transpose()?, ..RunContext::default() };
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, context.cancelled.clone()).context("cannot catch Ctrl-C")?;
    }
    Ok(context)
}
