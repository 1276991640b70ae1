//! A book's file, which `docs/file-layouts.md` describes.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::{Arc, LazyLock},
};

use serde::{Deserialize, Serialize};

use super::positions::{Book, Entry, Origin, Start};
use crate::rules::{Bitboards, CELL_COUNT};

pub(crate) const MAGIC: &[u8; 8] = b"SUMITOBK";
const VERSION: u32 = 1;
/// Some 25 million positions, which would take years of one core to search.
const MOST_BYTES: u64 = 1 << 30;
/// A side's marbles take the low bits of a word, and its score the three that are left.
const MARBLES: u64 = (1 << CELL_COUNT) - 1;

/// Why a book file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The system could not read the file. It has the error's kind and its message.
    #[error("{1}")]
    Io(io::ErrorKind, String),
    /// It does not begin as a book file does.
    #[error("it is not a Sumito book file, such as `sumito book build` writes")]
    NotABook,
    /// It has this format version, which is from a later release.
    #[error("it has format version {0}, and this Sumito reads version {VERSION}")]
    Version(u32),
    /// It is larger than 1 GiB.
    #[error("it is larger than the limit of 1 GiB")]
    TooLarge,
    /// It has been cut short or changed since it was written.
    #[error("it is damaged or cut short: its checksum is wrong")]
    Checksum,
    /// Its checksum is right, but this part of it makes no sense.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

impl From<io::Error> for BookError {
    fn from(error: io::Error) -> BookError {
        BookError::Io(error.kind(), error.to_string())
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    origin: Origin,
    /// Each start's FEN and weight.
    starts: Vec<(String, u32)>,
}

impl Book {
    /// What `BookFile` calls the built-in book.
    pub(crate) const BUILT_IN_NAME: &str = "<built-in>";

    /// The book that comes with the engine. It is read when it is first asked for.
    pub fn built_in() -> Book {
        static BOOK: LazyLock<Book> =
            LazyLock::new(|| Book::from_bytes(include_bytes!("sumito.book")).expect("the built-in book"));
        BOOK.clone()
    }

    /// What the `BookFile` option means by a name: `<built-in>`, or else the path of a book file.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a whole book of a known version.
    pub fn named(name: &str) -> Result<Book, BookError> {
        match name.to_ascii_lowercase().as_str() {
            "" | "<empty>" | "built-in" | Book::BUILT_IN_NAME => Ok(Book::built_in()),
            _ => Book::read(Path::new(name)),
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Book, BookError> {
        let (metadata, mut start) = (fs::metadata(path)?, [0; MAGIC.len()]);
        // Opening a pipe could wait for ever, and a large file of another kind need not be read.
        if !metadata.is_file() || File::open(path)?.read_exact(&mut start).is_err() || start != *MAGIC {
            return Err(BookError::NotABook);
        } else if metadata.len() > MOST_BYTES {
            return Err(BookError::TooLarge);
        }
        Book::from_bytes(&fs::read(path)?)
    }

    /// The book whose file has these bytes.
    ///
    /// # Errors
    /// If they are not a whole book of a known version, or if any of its moves is not legal.
    pub fn from_bytes(bytes: &[u8]) -> Result<Book, BookError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(BookError::NotABook)?;
        match take(&mut rest).map(u32::from_le_bytes).ok_or(BookError::Checksum)? {
            VERSION => {}
            other => return Err(BookError::Version(other)),
        }
        let (mut rest, &checksum) = rest.split_last_chunk().ok_or(BookError::Checksum)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(checksum) {
            return Err(BookError::Checksum);
        }
        let (origin, starts) = take_header(&mut rest).ok_or(BookError::Damaged("its header cannot be read"))?;
        let mut entries = HashMap::new();
        while !rest.is_empty() {
            entries.extend([take_entry(&mut rest).ok_or(BookError::Damaged("a position or a move is not legal"))?]);
        }
        Ok(Book { origin, starts, entries: Arc::new(entries) })
    }

    /// The bytes of its file. Equal books have equal files.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let starts = self.starts.iter().map(|start| (start.position.to_string(), start.weight)).collect();
        let header = serde_json::to_vec(&Header { origin: self.origin.clone(), starts }).expect("plain data");
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &(header.len() as u32).to_le_bytes(), &header].concat();
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|&(board, _)| board);
        for (board, Entry { depth, moves, quick_moves }) in entries {
            for (marbles, score) in [(board.own, board.own_score), (board.foe, board.foe_score)] {
                bytes.extend((marbles | u64::from(score) << CELL_COUNT).to_le_bytes());
            }
            let count = u8::try_from(moves.len()).unwrap_or(u8::MAX);
            bytes.extend([*depth, count, quick_moves.len() as u8]);
            for &(played, value) in &moves[..count.into()] {
                bytes.extend([(played.action() as u16).to_le_bytes(), (value as i16).to_le_bytes()].as_flattened());
            }
            for &(played, times) in quick_moves {
                bytes.extend((played.action() as u16).to_le_bytes().into_iter().chain([times]));
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn take_header(bytes: &mut &[u8]) -> Option<(Origin, Vec<Start>)> {
    let length = u32::from_le_bytes(take(bytes)?) as usize;
    let Header { origin, starts } = serde_json::from_slice(bytes.split_off(..length)?).ok()?;
    let starts = starts.into_iter().map(|(fen, weight)| Some(Start { position: fen.parse().ok()?, weight }));
    origin.calibration.is_sensible().then_some((origin, starts.collect::<Option<_>>()?))
}

fn take_entry(bytes: &mut &[u8]) -> Option<(Bitboards, Entry)> {
    let (own, foe) = (u64::from_le_bytes(take(bytes)?), u64::from_le_bytes(take(bytes)?));
    let [own_score, foe_score] = [own, foe].map(|word| (word >> CELL_COUNT) as u32);
    let board = Bitboards { own: own & MARBLES, foe: foe & MARBLES, own_score, foe_score };
    let [depth, count, quick_count] = take(bytes)?;
    if board.own & board.foe != 0 || board.is_decided() || count == 0 {
        return None;
    }
    let take_move = |bytes: &mut &[u8]| board.move_for_action(u16::from_le_bytes(take(bytes)?).into());
    let moves = (0..count).map(|_| Some((take_move(bytes)?, i16::from_le_bytes(take(bytes)?).into())));
    let moves = moves.collect::<Option<_>>()?;
    let quick_moves = (0..quick_count).map(|_| Some((take_move(bytes)?, u8::from_le_bytes(take(bytes)?))));
    Some((board, Entry { depth, moves, quick_moves: quick_moves.collect::<Option<_>>()? }))
}
