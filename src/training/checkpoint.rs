//! The optimiser's state after an epoch, from which the same run can go on. `docs/file-layouts.md` describes the file.

use std::{fs, io, path::Path};

use super::optimiser::{Optimiser, Parameter};
use crate::platform::atomic_file;

const MAGIC: &[u8; 8] = b"SUMITOCP";
const VERSION: u32 = 2;

fn header(version: u32, run: u32) -> Vec<u8> {
    [MAGIC.as_slice(), &version.to_le_bytes(), &run.to_le_bytes()].concat()
}

/// Checksums of a run's data and flags, which tell its checkpoint from another run's.
#[derive(Clone, Copy)]
pub(super) struct RunId {
    pub current: u32,
    /// What release 0.1.0 computed for the same command, when `built-in` named another network.
    pub in_version_1: u32,
}

pub(super) fn save(path: &Path, run: RunId, epochs_done: u32, parameters: &[Parameter]) -> io::Result<()> {
    let mut bytes = header(VERSION, run.current);
    bytes.extend(epochs_done.to_le_bytes());
    bytes.extend(bytemuck::cast_slice::<_, f32>(parameters).iter().flat_map(|number| number.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    atomic_file::write(path, &bytes)
}

/// Returns the number of epochs that are done, which is 0 if there is no such file. Another run's file is refused, since
/// this run would write over it.
pub(super) fn load(path: &Path, run: RunId, optimiser: &mut Optimiser) -> io::Result<u32> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
        other => other?,
    };
    let whole = bytes.split_last_chunk().filter(|&(body, &sum)| crc32fast::hash(body) == u32::from_le_bytes(sum));
    let (body, _) = whole.ok_or_else(|| io::Error::other("it is damaged: remove it to start afresh"))?;
    let after_header = |version, run| body.strip_prefix(header(version, run).as_slice());
    // Version 1 has the same parameters in the same order, without the heads' deltas, which start from zero.
    let (words, has_deltas) = match after_header(1, run.in_version_1) {
        Some(words) => (Some(words), false),
        None => (after_header(VERSION, run.current), true),
    };
    let parameters = optimiser.parameters_mut().filter(|(part, _)| has_deltas || !part.is_delta());
    let mut numbers: Vec<&mut f32> =
        parameters.flat_map(|(_, parameter)| bytemuck::cast_slice_mut(std::slice::from_mut(parameter))).collect();
    let words = words.and_then(|words| words.as_chunks().0.split_first());
    let (&epochs_done, saved) = words.filter(|(_, saved)| saved.len() == numbers.len()).ok_or_else(|| {
        io::Error::other("it is of a run with other data or flags: give those, or remove it to start afresh")
    })?;
    numbers.iter_mut().zip(saved).for_each(|(number, &saved)| **number = f32::from_le_bytes(saved));
    optimiser.fold();
    Ok(u32::from_le_bytes(epochs_done))
}
