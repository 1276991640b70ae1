//! Tells whether a file still has the content that it had.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Checksum {
    bytes: u64,
    crc32: u32,
}

impl Checksum {
    /// `None` unless the path is that of a regular file that can be read.
    pub fn of_file(path: &Path) -> Option<Checksum> {
        let mut file = BufReader::with_capacity(1 << 16, path.is_file().then(|| File::open(path))?.ok()?);
        let (mut bytes, mut hasher) = (0, crc32fast::Hasher::new());
        while let chunk @ [_, ..] = file.fill_buf().ok()? {
            let length = chunk.len();
            hasher.update(chunk);
            file.consume(length);
            bytes += length as u64;
        }
        Some(Checksum { bytes, crc32: hasher.finalize() })
    }
}
