//! What network files of every version have in common. `docs/file-layouts.md` describes them.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::value::{Calibration, Value};

const MAGIC: &[u8; 8] = b"SUMITONN";
/// The header holds the magic, the version and the calibration.
const HEADER_BYTES: usize = 24;
const WORD_BYTES: usize = 4;
/// Reading stops here, past the size of any network, so that a huge wrong file is refused quickly.
const MOST_BYTES: u64 = 16 << 20;

/// Why a network file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The system could not read the file or hold the network. It has the error's kind and its message.
    #[error("{1}")]
    Io(io::ErrorKind, String),
    /// It does not begin as a network file does.
    #[error("it is not a Sumito network file")]
    NotANetwork,
    /// It has this format version, which is from a later release.
    #[error("it has format version {0}, and this Sumito reads versions 1 to 3")]
    Version(u32),
    /// It names these widths of layers, which are from a later release.
    #[error("its layers have the widths {0:?}, which this Sumito cannot run")]
    Shape(Vec<u32>),
    /// It is cut short, or has something added.
    #[error("it is damaged: it should have {expected} bytes, and has {}", if found < expected { "fewer" } else { "more" })]
    Length {
        /// The bytes that such a file has.
        expected: usize,
        /// The bytes that were read, which stops at 16 MiB.
        found: usize,
    },
    /// Its bytes have changed since it was written.
    #[error("it is damaged: its checksum is wrong")]
    Checksum,
    /// The numbers that turn its values into scores make no sense.
    #[error("it is damaged: its score calibration is out of range")]
    Calibration,
}

impl From<io::Error> for NetworkError {
    fn from(error: io::Error) -> NetworkError {
        NetworkError::Io(error.kind(), error.to_string())
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, NetworkError> {
    // Opening a pipe or reading a terminal could wait for ever.
    if !std::fs::metadata(path)?.is_file() {
        return Err(NetworkError::NotANetwork);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Bytes that begin with a network's header.
pub(crate) struct NetworkFile<'a>(&'a [u8]);

impl NetworkFile<'_> {
    pub fn new(bytes: &[u8]) -> Result<NetworkFile<'_>, NetworkError> {
        let has_header = bytes.len() >= HEADER_BYTES && bytes.starts_with(MAGIC);
        if has_header { Ok(NetworkFile(bytes)) } else { Err(NetworkError::NotANetwork) }
    }

    pub fn version(&self) -> u32 {
        self.word(MAGIC.len())
    }

    pub fn checksum(&self) -> u32 {
        self.word(self.0.len() - WORD_BYTES)
    }

    /// The words after the header.
    pub(super) fn shape<const WORDS: usize>(&self) -> Result<[u32; WORDS], NetworkError> {
        if self.0.len() < HEADER_BYTES + WORDS * WORD_BYTES {
            return Err(NetworkError::NotANetwork);
        }
        Ok(std::array::from_fn(|nth| self.word(HEADER_BYTES + nth * WORD_BYTES)))
    }

    /// Checks the whole file, and reads the weights, which follow the header and `shape_words` words of shape.
    pub(super) fn read_weights(&self, shape_words: usize, weights: &mut [i16]) -> Result<Calibration, NetworkError> {
        let start = HEADER_BYTES + shape_words * WORD_BYTES;
        let end = start + size_of_val(weights);
        if self.0.len() != end + WORD_BYTES {
            return Err(NetworkError::Length { expected: end + WORD_BYTES, found: self.0.len() });
        } else if crc32fast::hash(&self.0[..end]) != self.checksum() {
            return Err(NetworkError::Checksum);
        }
        let [marble, even_odds, spread] = [12, 16, 20].map(|at| self.word(at) as Value);
        let calibration = Calibration { marble, even_odds, spread };
        if !calibration.is_sensible() {
            return Err(NetworkError::Calibration);
        }
        for (weight, &bytes) in weights.iter_mut().zip(self.0[start..].as_chunks().0) {
            *weight = i16::from_le_bytes(bytes);
        }
        Ok(calibration)
    }

    pub(super) fn encode(version: u32, calibration: Calibration, shape: &[u32], weights: &[i16]) -> Vec<u8> {
        let Calibration { marble, even_odds, spread } = calibration;
        let mut bytes = MAGIC.to_vec();
        let words = [version, marble as u32, even_odds as u32, spread as u32];
        bytes.extend(words.iter().chain(shape).flat_map(|word| word.to_le_bytes()));
        bytes.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn word(&self, at: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|nth| self.0[at + nth]))
    }
}
