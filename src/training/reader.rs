//! Reading a file of self-play games, past any damage. `docs/file-layouts.md` describes the file.

use std::{
    io::{self, Read},
    ops::Range,
};

use super::game::{LONGEST_RECORD, SelfPlayGame, record_length};

const MAGIC: &[u8; 8] = b"SUMITOSP";
/// Every record of version 1 is also one of version 2, so one reader serves both.
const VERSION: u32 = 2;
const HEADER_BYTES: usize = 20;
const BUFFER_BYTES: usize = 1 << 18;

/// Why a file of self-play games cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not begin as such a file does.
    #[error("it is not a file of Sumito's self-play games")]
    NotData,
    /// It has this format version, which is from a later release.
    #[error("it has format version {0}, and this Sumito reads versions 1 to {VERSION}")]
    Version(u32),
}

pub(super) fn header(seed: u64) -> Vec<u8> {
    [MAGIC.as_slice(), &VERSION.to_le_bytes(), &seed.to_le_bytes()].concat()
}

/// The games of a file, in order. It skips what is damaged, and a last game that was cut short.
pub struct GameReader<R> {
    input: R,
    seed: u64,
    buffer: Vec<u8>,
    /// How much of the buffer has been dealt with, and where that is in the file.
    used: usize,
    offset: u64,
    input_has_ended: bool,
    damage: Vec<Range<u64>>,
    /// The end of the last whole game.
    pub(super) whole_length: u64,
}

impl<R: Read> GameReader<R> {
    /// Reads the header. The input needs no buffering.
    ///
    /// # Errors
    /// If it cannot be read, or is not such a file.
    pub fn new(mut input: R) -> Result<Self, DataError> {
        let mut header = Vec::new();
        input.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        let fields = header.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let Some((&version, Ok(seed))) = fields.map(|(version, seed)| (version, seed.try_into())) else {
            return Err(DataError::NotData);
        };
        match u32::from_le_bytes(version) {
            1..=VERSION => Ok(GameReader {
                input,
                seed: u64::from_le_bytes(seed),
                buffer: Vec::new(),
                used: 0,
                offset: HEADER_BYTES as u64,
                input_has_ended: false,
                damage: Vec::new(),
                whole_length: HEADER_BYTES as u64,
            }),
            other => Err(DataError::Version(other)),
        }
    }

    /// The `--seed` that the games were played with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The bytes that have been skipped so far, because they hold no sound game.
    pub fn damage(&self) -> &[Range<u64>] {
        &self.damage
    }

    /// Logs the damage, if there is any.
    pub(crate) fn warn_of_damage(&self, name: impl std::fmt::Display) {
        let (places, bytes) = (self.damage.len(), self.damage.iter().map(|part| part.end - part.start).sum::<u64>());
        if let Some(first) = self.damage.first() {
            let others = if places > 1 { format!(" and in {} later places", places - 1) } else { String::new() };
            log::warn!("{name} is damaged at byte {}{others}: {bytes} bytes are skipped", first.start);
        }
    }

    fn next_game(&mut self) -> io::Result<Option<SelfPlayGame>> {
        let start = self.offset;
        self.fill()?;
        let rest = &self.buffer[self.used..];
        let is_cut_short = rest.len() < 2 || record_length(rest).is_some_and(|length| length > rest.len());
        // Each record has a checksum, so after damage the next one is found by trying every byte.
        while self.used < self.buffer.len() {
            let rest = &self.buffer[self.used..];
            let record = record_length(rest).and_then(|length| rest.get(..length));
            let (game, length) = (record.and_then(SelfPlayGame::decode), record.map_or(0, <[u8]>::len));
            if game.is_some() {
                self.damage.extend(Some(start..self.offset).filter(|skipped| !skipped.is_empty()));
                self.advance(length);
                self.whole_length = self.offset;
                return Ok(game);
            }
            self.advance(1);
            self.fill()?;
        }
        self.damage.extend((!is_cut_short).then_some(start..self.offset));
        Ok(None)
    }

    fn advance(&mut self, bytes: usize) {
        self.used += bytes;
        self.offset += bytes as u64;
    }

    /// Makes sure that the buffer holds the next record, if the input does.
    fn fill(&mut self) -> io::Result<()> {
        if self.buffer.len() - self.used < LONGEST_RECORD && !self.input_has_ended {
            self.buffer.drain(..std::mem::take(&mut self.used));
            let read = self.input.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut self.buffer);
            self.input_has_ended = !matches!(read, Ok(BUFFER_BYTES));
            read?;
        }
        Ok(())
    }
}

impl<R: Read> Iterator for GameReader<R> {
    type Item = Result<SelfPlayGame, DataError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().map_err(DataError::Io).transpose()
    }
}
