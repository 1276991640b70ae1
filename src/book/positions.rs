//! A book's positions, and looking one up.

use std::{cmp::Reverse, collections::HashMap, fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    eval::{Calibration, Value},
    notation::stored_rules,
    rules::{Bitboards, Move, Position, Rules, Symmetry},
    search::Line,
};

/// The most plies of a line that [`Book::moves`] gives.
const LONGEST_LINE: usize = 24;

/// An opening book. Clones share its positions.
///
/// A position is found however it was reached, whichever way round the board is, and with the colours swapped too.
///
/// ```
/// use sumito::{Book, Layout};
///
/// let lines = Book::built_in().moves(&Layout::BELGIAN_DAISY.position());
/// assert!(lines[0].score >= lines[1].score && lines[0].moves.len() > 4);
/// ```
#[derive(Clone, PartialEq)]
pub struct Book {
    pub(crate) origin: Origin,
    pub(crate) starts: Vec<Start>,
    /// Each board is its own [canonical image](Bitboards::canonical).
    pub(super) entries: Arc<HashMap<Bitboards, Entry>>,
}

/// How a book's positions were searched. Values can be compared only if all of this is the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The checksum of the network's file, or `classic`.
    pub network: String,
    pub nodes: u64,
    #[serde(with = "stored_rules")]
    pub rules: Rules,
    pub calibration: Calibration,
}

/// A position from which the book grows. It gets a share of the book in proportion to its weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Start {
    pub position: Position,
    pub weight: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    /// The depth that the position's search reached.
    pub depth: u8,
    /// The best move comes first. Of several moves that mirror each other, there is only one.
    pub moves: Vec<(Move, Value)>,
    /// The moves that quick searches chose, and how often. They stand for a foe who searches less than the book did.
    pub quick_moves: Vec<(Move, u8)>,
}

impl Entry {
    pub fn sort(&mut self) {
        self.moves.sort_by_key(|&(played, value)| (Reverse(value), played.action()));
    }

    pub fn value(&self) -> Value {
        self.moves[0].1
    }

    pub fn value_of(&self, wanted: Move) -> Option<Value> {
        self.moves.iter().find(|&&(played, _)| played == wanted).map(|&(_, value)| value)
    }

    /// The share of the quick searches that chose the move.
    pub fn quick_share(&self, wanted: Move) -> f64 {
        let total: f64 = self.quick_moves.iter().map(|&(_, count)| f64::from(count)).sum();
        let found = self.quick_moves.iter().find(|&&(played, _)| played == wanted);
        found.map_or(0.0, |&(_, count)| f64::from(count) / total.max(1.0))
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Book({} positions)", self.len())
    }
}

impl Book {
    pub(crate) fn new(origin: Origin) -> Book {
        Book { origin, starts: Vec::new(), entries: Arc::default() }
    }

    /// How many positions it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no position.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The position's book moves, best first, each with its score and the book's best line after it. There are none if
    /// the position is not in the book.
    pub fn moves(&self, position: &Position) -> Vec<Line> {
        let (depth, moves) = self.look_up(position).unwrap_or_default();
        let line = |(first, value)| Line::new(self.line_after(position, first), value, depth, self.origin.calibration);
        moves.into_iter().map(line).collect()
    }

    /// The depth of the position's search, and its moves with their values. Moves that mirror each other are neighbours.
    pub(super) fn look_up(&self, position: &Position) -> Option<(u32, Vec<(Move, Value)>)> {
        let canonical = position.board.canonical();
        let entry = self.entries.get(&canonical)?;
        let ways_back: Vec<_> = Symmetry::all().filter(|back| back.board(&canonical) == position.board).collect();
        let mut moves = Vec::new();
        for &(stored, value) in &entry.moves {
            let mut images: Vec<_> = ways_back.iter().map(|back| back.of_move(stored)).collect();
            images.sort_by_cached_key(Move::to_string);
            images.dedup();
            moves.extend(images.into_iter().filter(|&image| position.play(image).is_ok()).map(|image| (image, value)));
        }
        Some((entry.depth.into(), moves))
    }

    /// `first`, and then the book's best moves until it ends or comes back to a position.
    fn line_after(&self, start: &Position, first: Move) -> Vec<Move> {
        let (mut line, mut boards, mut position) = (vec![first], vec![start.board], start.after(first));
        while line.len() < LONGEST_LINE
            && !boards.contains(&position.board)
            && let Some(&(best, _)) = self.look_up(&position).as_ref().and_then(|(_, moves)| moves.first())
        {
            boards.push(position.board);
            line.push(best);
            position = position.after(best);
        }
        line
    }

    /// Adds a position from [`Book::next_positions`], with the best lines of its search and the move of each quick one.
    pub(crate) fn insert(&mut self, position: &Position, lines: &[Line], quick_moves: &[Move]) {
        let mut entry = Entry { depth: lines[0].depth as u8, moves: Vec::new(), quick_moves: Vec::new() };
        for child in position.board.canonical_children() {
            let leads_there = |played: Move| position.board.after(played).canonical() == child.board;
            let line = lines.iter().find(|line| leads_there(line.moves[0]));
            entry.moves.extend(line.map(|line| (child.played, line.value)));
            let count = quick_moves.iter().filter(|&&played| leads_there(played)).count();
            entry.quick_moves.extend((count > 0).then_some((child.played, count as u8)));
        }
        entry.sort();
        Arc::make_mut(&mut self.entries).insert(position.board, entry);
    }

    /// Adds the starts and the positions that this book lacks. Values are not backed up.
    pub(crate) fn absorb(&mut self, other: &Book) {
        other.starts.iter().for_each(|&start| self.add_start(start));
        let entries = Arc::make_mut(&mut self.entries);
        for (board, entry) in other.entries.iter() {
            entries.entry(*board).or_insert_with(|| entry.clone());
        }
    }

    /// Adds a start, unless the book has it.
    pub(crate) fn add_start(&mut self, start: Start) {
        if self.starts.iter().all(|known| known.position.board != start.position.board) {
            self.starts.push(start);
        }
    }
}
