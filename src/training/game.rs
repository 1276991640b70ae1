//! One self-play game, and its record in a file. `docs/file-layouts.md` describes the record.

use crate::{
    eval::{Value, expected_points},
    rules::{AtMaxPlies, Bitboards, Color, Move, NoMoves, Position, Repetition, Rules},
};

const GAME_HEAD_BYTES: usize = 29;
/// This bit of the ply count marks a record of version 2, in which the rules and the opponent follow the head.
const HAS_RULES: u16 = 1 << 15;
const RULES_BYTES: usize = 6;
const PLY_BYTES: usize = 6;
const CHECKSUM_BYTES: usize = 4;
/// No game in a file is longer.
pub(super) const MAX_PLIES: usize = 1000;
pub(super) const LONGEST_RECORD: usize = GAME_HEAD_BYTES + RULES_BYTES + MAX_PLIES * PLY_BYTES + CHECKSUM_BYTES;

/// One searched position of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move that the search found.
    pub best: Move,
    /// The best move, or another one that the game explored.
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
    pub(super) rules: Rules,
    pub(super) opponent: Option<Color>,
    /// For the side that moves first: 0 lost, 1 drawn, 2 won.
    pub(super) half_points: u8,
    pub(super) plies: Vec<Ply>,
}

/// The length of the record that begins these bytes, if they could begin one.
pub(super) fn record_length(bytes: &[u8]) -> Option<usize> {
    let count = u16::from_le_bytes(*bytes.first_chunk()?);
    let plies = usize::from(count & !HAS_RULES);
    (plies <= MAX_PLIES).then_some(first_ply_offset(count) + plies * PLY_BYTES + CHECKSUM_BYTES)
}

fn first_ply_offset(count: u16) -> usize {
    GAME_HEAD_BYTES + if count & HAS_RULES == 0 { 0 } else { RULES_BYTES }
}

impl SelfPlayGame {
    /// With the file's seed, this decides every random choice in the game.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The rules that it was played by. Their length limit counts from the game's first position.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The side that another evaluation played, if any. The values and best moves of that side's plies are its own.
    pub fn opponent(&self) -> Option<Color> {
        self.opponent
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
        let start = first_position(self.start);
        self.plies.iter().scan(start, |position, ply| Some(std::mem::replace(position, position.after(ply.played))))
    }

    /// Whether the game was played all the way to its length limit.
    pub(super) fn reached_length_limit(&self) -> bool {
        self.plies.len() == self.rules.max_plies as usize
    }

    /// The board before each ply.
    pub(super) fn boards(&self) -> impl Iterator<Item = Bitboards> {
        self.positions().map(|position| position.board)
    }

    /// A game with the default rules and no opponent needs no more than a record of version 1, and gets one.
    pub(super) fn encode(&self) -> Vec<u8> {
        let has_rules = self.rules != Rules::default() || self.opponent.is_some();
        let mut bytes = (self.plies.len() as u16 | if has_rules { HAS_RULES } else { 0 }).to_le_bytes().to_vec();
        bytes.extend([self.number, self.start.own, self.start.foe].into_iter().flat_map(u64::to_le_bytes));
        bytes.extend([self.start.own_score as u8, self.start.foe_score as u8, self.half_points]);
        if has_rules {
            bytes.extend(encode_rules(&self.rules, self.opponent));
        }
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
        let (head, ply_bytes) = body.split_at(first_ply_offset(u16::from_le_bytes(*body.first_chunk()?)));
        let (rules, opponent) = match head[GAME_HEAD_BYTES..].first_chunk() {
            Some(&bytes) => decode_rules(bytes)?,
            None => (Rules::default(), None),
        };
        let mut board = start;
        let mut plies = Vec::with_capacity(ply_bytes.len() / PLY_BYTES);
        for ply in ply_bytes.chunks_exact(PLY_BYTES) {
            let [best, played, value] = [0, 2, 4].map(|at| u16::from_le_bytes([ply[at], ply[at + 1]]));
            let legal = |action: u16| board.move_for_action(action.into()).filter(|_| !board.is_decided());
            let best_move = legal(best)?;
            let played = if played == best { best_move } else { legal(played)? };
            plies.push(Ply { best: best_move, played, value: (value as i16).into() });
            board = board.after(played);
        }
        Some(SelfPlayGame { number: word(2)?, start, rules, opponent, half_points: body[28], plies })
    }
}

/// A record has only the board, so each game starts at move 1 with Black to move.
pub(super) fn first_position(board: Bitboards) -> Position {
    Position { board, side: Color::Black, quiet_plies: 0, move_number: 1 }
}

fn encode_rules(rules: &Rules, opponent: Option<Color>) -> [u8; RULES_BYTES] {
    let flags = u8::from(rules.at_max_plies == AtMaxPlies::Lead)
        | u8::from(rules.repetition == Repetition::None) << 1
        | u8::from(rules.no_moves == NoMoves::Draw) << 2;
    let [a, b, c, d] = rules.max_plies.to_le_bytes();
    [a, b, c, d, flags, opponent.map_or(0, |side| side.index() as u8 + 1)]
}

fn decode_rules([max_plies @ .., flags, opponent]: [u8; RULES_BYTES]) -> Option<(Rules, Option<Color>)> {
    let rules = Rules {
        max_plies: u32::from_le_bytes(max_plies),
        at_max_plies: if flags & 1 == 0 { AtMaxPlies::Draw } else { AtMaxPlies::Lead },
        repetition: if flags & 2 == 0 { Repetition::Draw } else { Repetition::None },
        no_moves: if flags & 4 == 0 { NoMoves::Loss } else { NoMoves::Draw },
    };
    Some((rules, *[None, Some(Color::Black), Some(Color::White)].get(usize::from(opponent))?))
}
