use std::{path::Path, sync::atomic::Ordering};

use anyhow::{Context, Result};

use crate::{client::TrafficLog, tournament::player::Venue};

/// A venue that Ctrl-C calls off, so that no engine is left running.
pub(super) fn open(log: Option<&Path>) -> Result<Venue> {
    let venue = Venue { log: log.map(TrafficLog::open).transpose()?, ..Venue::default() };
    let called_off = venue.called_off.clone();
    ctrlc::set_handler(move || called_off.store(true, Ordering::Relaxed)).context("cannot catch Ctrl-C")?;
    Ok(venue)
}
