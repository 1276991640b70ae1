//! What `match` and `check` set up before they start an engine: the logs, and stopping by a signal.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{
    cli::files::{FileKind, check_output},
    client::TrafficLog,
    tournament::{folder::Folder, player::RunContext, spec::EngineSpec},
};

/// Fails if adding to one of the `logs` would damage one of the `inputs`, an engine's file, games or a network.
pub(super) fn check_logs(
    logs: impl IntoIterator<Item = PathBuf>,
    engines: &[EngineSpec],
    mut inputs: Vec<PathBuf>,
) -> Result<()> {
    inputs.extend(engines.iter().flat_map(EngineSpec::files).map(|(_, path)| path));
    logs.into_iter().try_for_each(|log| {
        // A new match has not written these files yet, so they are known only by name.
        let is_reserved = Folder::FILES.iter().any(|name| log.ends_with(name));
        ensure!(!is_reserved, "cannot write {}: a match's folder uses that name, so choose another", log.display());
        check_output(&log, FileKind::Other, &inputs)
    })
}

/// Opens the log, and makes Ctrl-C and other requests to terminate cancel the run.
pub(super) fn open(log: Option<&Path>) -> Result<RunContext> {
    let context = RunContext { log: log.map(TrafficLog::open).transpose()?, ..RunContext::default() };
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, context.cancelled.clone()).context("cannot catch Ctrl-C")?;
    }
    Ok(context)
}
