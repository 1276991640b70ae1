//! A network's quantised weights, and the file that holds them. `docs/training.md` describes both.

use std::{
    fs::File,
    io::{self, Read},
    ops::Range,
    path::Path,
};

use bytemuck::Zeroable;

use super::{
    lines::{RUN_COUNT, RUN_PATTERNS, SCORE_PATTERNS},
    value::{Calibration, Value},
};
use crate::{
    platform::simd::{Block, DENSE_OUTPUTS},
    rules::{MOVE_SLOTS, Move},
};

/// First-layer units for each side's view.
pub(crate) const WIDTH: usize = 64;
pub(crate) const ROW_BLOCKS: usize = WIDTH / 32;
pub(crate) type Row = [Block; ROW_BLOCKS];
/// Second-layer units.
pub(crate) const HIDDEN: usize = DENSE_OUTPUTS;
/// Every move that fits on the board, with each number of foes that it could push.
pub(crate) const POLICY_MOVES: usize = 2346;

/// A run of rows of weights that share a purpose.
pub(crate) struct Section {
    pub rows: Range<usize>,
    /// The whole number that stands for 1.
    pub scale: i32,
    /// The greatest size that training gives a weight, so that no sum overflows.
    pub limit: f32,
}

impl Section {
    const fn then(&self, rows: usize, scale: i32, limit: f32) -> Section {
        Section { rows: self.rows.end..self.rows.end + rows, scale, limit }
    }
}

pub(crate) const RUNS: Section = Section { rows: 0..RUN_COUNT * RUN_PATTERNS, scale: 512, limit: 0.79 };
pub(crate) const SCORES: Section = RUNS.then(SCORE_PATTERNS, RUNS.scale, 3.9);
/// Two rows for each second-layer unit: the mover's view, then the other.
pub(crate) const DENSE: Section = SCORES.then(2 * HIDDEN, 1024, 7.9);
/// The second layer's biases, then the output's weights.
pub(crate) const OUTPUT: Section = DENSE.then(1, 1024, 7.9);
/// Two rows for each of [`policy_moves`].
pub(crate) const POLICY: Section = OUTPUT.then(2 * POLICY_MOVES, 1024, 7.9);
pub(crate) const POLICY_BIASES: Section = POLICY.then(POLICY_MOVES.div_ceil(WIDTH), 256, 31.0);
pub(crate) const SECTIONS: [Section; 6] = [RUNS, SCORES, DENSE, OUTPUT, POLICY, POLICY_BIASES];
pub(crate) const ROW_COUNT: usize = POLICY_BIASES.rows.end;

/// The mover's first unit also goes straight to the output, times this. It is a whole linear evaluation.
pub(crate) const SHORTCUT: i32 = 2;
/// Second-layer units are clipped to this.
pub(crate) const HIDDEN_LIMIT: i32 = 8;

/// The moves that have policy weights: by action number, and then by the number of foes pushed.
pub(crate) fn policy_moves() -> Vec<Move> {
    let mut moves: Vec<_> = (0..MOVE_SLOTS).map(Move::from_slot).filter(|found| found.exists()).collect();
    moves.sort_by_cached_key(|found| (found.action(), found.pushed().count()));
    moves
}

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
    #[error("it has format version {0}, and this Sumito reads version {VERSION}")]
    Version(u32),
    /// It is cut short, or has something added.
    #[error("it is damaged: it should have {expected} bytes, and has {}", if found < expected { "fewer" } else { "more" })]
    Length {
        /// The bytes that such a file has.
        expected: usize,
        /// The bytes that were read, which stops soon after those.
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

const MAGIC: &[u8; 8] = b"SUMITONN";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;
const FILE_BYTES: usize = HEADER_BYTES + ROW_COUNT * size_of::<Row>() + 4;

#[derive(Clone, PartialEq)]
pub(crate) struct Weights {
    /// [`ROW_COUNT`] of them, in [`SECTIONS`].
    pub rows: Vec<Row>,
    pub calibration: Calibration,
    /// That of the file which they came from, or else 0.
    pub checksum: u32,
}

impl Weights {
    pub fn load(path: &Path) -> Result<Weights, NetworkError> {
        // Opening a pipe or reading a terminal could wait for ever.
        if !std::fs::metadata(path)?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::with_capacity(FILE_BYTES + 1);
        File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Weights::decode(&bytes)
    }

    pub fn decode(bytes: &[u8]) -> Result<Weights, NetworkError> {
        if bytes.len() < HEADER_BYTES || !bytes.starts_with(MAGIC) {
            return Err(NetworkError::NotANetwork);
        }
        let word = |at: usize| u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        if word(8) != VERSION {
            return Err(NetworkError::Version(word(8)));
        }
        if bytes.len() != FILE_BYTES {
            return Err(NetworkError::Length { expected: FILE_BYTES, found: bytes.len() });
        }
        let body = &bytes[..FILE_BYTES - 4];
        if crc32fast::hash(body) != word(body.len()) {
            return Err(NetworkError::Checksum);
        }
        let [marble, even_odds, spread] = [12, 16, 20].map(|at| word(at) as Value);
        if !(50..=5000).contains(&marble) || !(0..=5000).contains(&even_odds) || !(1..=5000).contains(&spread) {
            return Err(NetworkError::Calibration);
        }
        let mut rows = vec![Row::zeroed(); ROW_COUNT];
        let numbers: &mut [i16] = bytemuck::cast_slice_mut(&mut rows);
        for (number, pair) in numbers.iter_mut().zip(body[HEADER_BYTES..].chunks_exact(2)) {
            *number = i16::from_le_bytes([pair[0], pair[1]]);
        }
        Ok(Weights { rows, calibration: Calibration { marble, even_odds, spread }, checksum: word(body.len()) })
    }

    pub fn encode(&self) -> Vec<u8> {
        let Calibration { marble, even_odds, spread } = self.calibration;
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, marble as u32, even_odds as u32, spread as u32].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(bytemuck::cast_slice::<_, i16>(&self.rows).iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn section(&self, section: &Section) -> &[Row] {
        &self.rows[section.rows.clone()]
    }

    pub fn numbers(&self, section: &Section) -> &[i16] {
        bytemuck::cast_slice(self.section(section))
    }
}
