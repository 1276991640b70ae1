//! One self-play game, and its record in a file. `docs/training.md` describes the record.

use crate::{
    eval::{Value, expected_points},
    rules::{Bitboards, Color, Move, Position},
};

const GAME_HEAD_BYTES: usize = 29;
const PLY_BYTES: usize = 6;
const CHECKSUM_BYTES: usize = 4;
/// No game in a file is longer.
const MAX_PLIES: usize = 1000;
pub(super) const LONGEST_RECORD: usize = GAME_HEAD_BYTES + MAX_PLIES * PLY_BYTES + CHECKSUM_BYTES;

/// One searched position of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move that the search found.
    pub best: Move,
    /// The best move, or now and then a random one.
    pub played: Move,
    pub(super) value: Value,
}

impl Ply {
    /// The search's value for the mover, in 256ths of a logit. A win in n plies is 30,000 - n.
    pub fn value(&self) -> i32 {
        self.value
    }

    /// The points, from 0 to 1, that the search expected for the mover.
    pub fn expected_points(&self) -> f32 {
        expected_points(self.value)
    }
}

/// A game of the engine against itself. The file names no colours, so the side that moves first is Black.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelfPlayGame {
    pub(super) number: u64,
    pub(super) start: Bitboards,
    /// For the side that moves first: 0 lost, 1 drawn, 2 won.
    pub(super) half_points: u8,
    pub(super) plies: Vec<Ply>,
}

/// The length of the record that begins these bytes, if one could.
pub(super) fn record_length(bytes: &[u8]) -> Option<usize> {
    let plies = usize::from(u16::from_le_bytes(*bytes.first_chunk()?));
    (plies <= MAX_PLIES).then_some(GAME_HEAD_BYTES + plies * PLY_BYTES + CHECKSUM_BYTES)
}

impl SelfPlayGame {
    /// With the file's seed, this decides every random choice in the game.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// `None` for a draw. A game may have been given up, or called a draw, before the rules ended it.
    pub fn winner(&self) -> Option<Color> {
        [Some(Color::White), None, Some(Color::Black)][usize::from(self.half_points)]
    }

    /// The moves, with what the search found.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The position before each ply.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let start = Position { board: self.start, side: Color::Black, quiet_plies: 0, move_number: 1 };
        self.plies.iter().scan(start, |position, ply| Some(std::mem::replace(position, position.after(ply.played))))
    }

    /// The board before each ply.
    pub(super) fn boards(&self) -> impl Iterator<Item = Bitboards> {
        self.positions().map(|position| position.board)
    }

    pub(super) fn encode(&self) -> Vec<u8> {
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

    /// Takes as many bytes as [`record_length`] gave.
    pub(super) fn decode(bytes: &[u8]) -> Option<SelfPlayGame> {
        let (body, checksum) = bytes.split_last_chunk()?;
        let word = |at: usize| body[at..].first_chunk().copied().map(u64::from_le_bytes);
        let start =
            Bitboards { own: word(10)?, foe: word(18)?, own_score: body[26].into(), foe_score: body[27].into() };
        let is_sound = start.own & start.foe == 0 && (start.own | start.foe) >> 61 == 0 && body[28] <= 2;
        if !is_sound || crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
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
