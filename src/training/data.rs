//! The file of self-play games. `docs/training.md` describes it.
//!
//! Games are appended whole, each with a checksum, so a writer that is killed costs at most the game it was writing.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use crate::{
    eval::Value,
    platform::append_file::AppendFile,
    rules::{Bitboards, Move},
};

const MAGIC: &[u8; 8] = b"SUMITOSP";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 20;
const GAME_HEAD_BYTES: usize = 29;
const PLY_BYTES: usize = 6;
/// No game in a file is longer.
pub(crate) const MAX_PLIES: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DataError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a file of Sumito's self-play games")]
    NotData,
    #[error("it has format version {0}, and this Sumito reads version {VERSION}")]
    Version(u32),
    #[error("it is damaged at byte {0}")]
    Damaged(u64),
    #[error("it was begun with seed {0}: give that seed to continue it, or name another file")]
    OtherSeed(u64),
    #[error("another process is writing to it")]
    Busy,
}

/// One searched position of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ply {
    pub best: Move,
    /// The best move, or now and then a random one.
    pub played: Move,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SelfPlayGame {
    /// With the file's seed, this decides every random choice in the game.
    pub number: u64,
    pub start: Bitboards,
    /// For the side that moves first: 0 lost, 1 drawn, 2 won.
    pub half_points: u8,
    pub plies: Vec<Ply>,
}

impl SelfPlayGame {
    /// The board before each ply.
    pub fn boards(&self) -> impl Iterator<Item = Bitboards> {
        self.plies.iter().scan(self.start, |board, ply| Some(std::mem::replace(board, board.after(ply.played))))
    }

    fn encode(&self) -> Vec<u8> {
        let mut bytes = (self.plies.len() as u16).to_le_bytes().to_vec();
        bytes.extend([self.number, self.start.own, self.start.foe].into_iter().flat_map(u64::to_le_bytes));
        bytes.extend([self.start.own_score as u8, self.start.foe_score as u8, self.half_points]);
        for ply in &self.plies {
            let numbers = [ply.best.action() as u16, ply.played.action() as u16, ply.value as u16];
            bytes.extend(numbers.into_iter().flat_map(u16::to_le_bytes));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<SelfPlayGame> {
        let (body, checksum) = bytes.split_last_chunk()?;
        let word = |at: usize| body[at..].first_chunk().copied().map(u64::from_le_bytes);
        let start =
            Bitboards { own: word(10)?, foe: word(18)?, own_score: body[26].into(), foe_score: body[27].into() };
        let is_sound = start.own & start.foe == 0 && (start.own | start.foe) >> 61 == 0 && body[28] <= 2;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) || !is_sound {
            return None;
        }
        let mut board = start;
        let mut plies = Vec::with_capacity(body.len() / PLY_BYTES);
        for ply in body[GAME_HEAD_BYTES..].chunks_exact(PLY_BYTES) {
            let [best, played, value] = [0, 2, 4].map(|at| u16::from_le_bytes([ply[at], ply[at + 1]]));
            let legal = |action: u16| board.move_for_action(action.into()).filter(|_| !board.is_decided());
            let best_move = legal(best)?;
            let played = if played == best { best_move } else { legal(played)? };
            plies.push(Ply { best: best_move, played, value: (value as i16).into() });
            board = board.after(played);
        }
        Some(SelfPlayGame { number: word(2)?, start, half_points: body[28], plies })
    }
}

/// Reads games up to the last whole one.
pub(crate) struct DataReader<R> {
    input: R,
    seed: u64,
    /// The end of the last whole game.
    offset: u64,
}

impl<R: Read> DataReader<R> {
    pub fn new(mut input: R) -> Result<Self, DataError> {
        let mut header = [0; HEADER_BYTES];
        if !fill(&mut input, &mut header)? || !header.starts_with(MAGIC) {
            return Err(DataError::NotData);
        }
        let [.., v0, v1, v2, v3, s0, s1, s2, s3, s4, s5, s6, s7] = header;
        match u32::from_le_bytes([v0, v1, v2, v3]) {
            VERSION => Ok(DataReader {
                input,
                seed: u64::from_le_bytes([s0, s1, s2, s3, s4, s5, s6, s7]),
                offset: HEADER_BYTES as u64,
            }),
            other => Err(DataError::Version(other)),
        }
    }

    pub fn next_game(&mut self) -> Result<Option<SelfPlayGame>, DataError> {
        let mut length = [0; 2];
        if !fill(&mut self.input, &mut length)? {
            return Ok(None);
        }
        let plies = usize::from(u16::from_le_bytes(length));
        if plies > MAX_PLIES {
            return Err(DataError::Damaged(self.offset));
        }
        let mut bytes = length.to_vec();
        bytes.resize(GAME_HEAD_BYTES + plies * PLY_BYTES + 4, 0);
        if !fill(&mut self.input, &mut bytes[2..])? {
            return Ok(None);
        }
        let game = SelfPlayGame::decode(&bytes).ok_or(DataError::Damaged(self.offset))?;
        self.offset += bytes.len() as u64;
        Ok(Some(game))
    }
}

/// False if the input ends first.
fn fill(input: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match input.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        other => other.map(|()| true),
    }
}

/// Appends to a new file, or to one that an earlier run left.
pub(crate) struct DataWriter {
    file: AppendFile,
    /// The numbers of the games that the file had when it was opened.
    pub earlier_games: HashSet<u64>,
    pub positions: u64,
}

impl DataWriter {
    pub fn open(path: &Path, seed: u64) -> Result<DataWriter, DataError> {
        let mut file = AppendFile::open(path)?.ok_or(DataError::Busy)?;
        if file.is_empty() {
            file.append(&[MAGIC.as_slice(), &VERSION.to_le_bytes(), &seed.to_le_bytes()].concat())?;
        }
        let mut reader = DataReader::new(BufReader::new(File::open(path)?))?;
        if reader.seed != seed {
            return Err(DataError::OtherSeed(reader.seed));
        }
        let (mut earlier_games, mut positions) = (HashSet::new(), 0);
        while let Some(game) = reader.next_game()? {
            earlier_games.insert(game.number);
            positions += game.plies.len() as u64;
        }
        file.continue_after(reader.offset)?;
        Ok(DataWriter { file, earlier_games, positions })
    }

    pub fn append(&mut self, game: &SelfPlayGame) -> io::Result<()> {
        self.file.append(&game.encode())?;
        self.positions += game.plies.len() as u64;
        Ok(())
    }
}
