//! The optimiser's state after an epoch, from which the same run can go on. `docs/training.md` describes the file.

use std::{fs, io, path::Path};

use super::optimiser::Parameter;
use crate::platform::atomic_file;

const MAGIC: &[u8; 8] = b"SUMITOCP";
const VERSION: u32 = 1;

fn header(run: u32) -> Vec<u8> {
    [MAGIC.as_slice(), &VERSION.to_le_bytes(), &run.to_le_bytes()].concat()
}

/// `run` is a checksum of all that decides the training.
pub(super) fn save(path: &Path, run: u32, epochs_done: u32, parameters: &[Parameter]) -> io::Result<()> {
    let mut bytes = header(run);
    bytes.extend(epochs_done.to_le_bytes());
    bytes.extend(bytemuck::cast_slice::<_, f32>(parameters).iter().flat_map(|number| number.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    atomic_file::write(path, &bytes)
}

/// The epochs that are done, which is 0 if there is no such file. Another run's file is refused, since it would be lost.
pub(super) fn load(path: &Path, run: u32, parameters: &mut [Parameter]) -> io::Result<u32> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
        other => other?,
    };
    let whole = bytes.split_last_chunk().filter(|&(body, &sum)| crc32fast::hash(body) == u32::from_le_bytes(sum));
    let (body, _) = whole.ok_or_else(|| io::Error::other("it is damaged: remove it to start afresh"))?;
    let numbers: &mut [f32] = bytemuck::cast_slice_mut(parameters);
    let words = body.strip_prefix(header(run).as_slice()).and_then(|words| words.as_chunks().0.split_first());
    let (&epochs_done, saved) = words.filter(|(_, saved)| saved.len() == numbers.len()).ok_or_else(|| {
        io::Error::other("it is of a run with other data or flags: give those, or remove it to start afresh")
    })?;
    numbers.iter_mut().zip(saved).for_each(|(number, &saved)| *number = f32::from_le_bytes(saved));
    Ok(u32::from_le_bytes(epochs_done))
}
