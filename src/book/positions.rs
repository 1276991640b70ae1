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

    /// Adds a position from [`Book::next_positions`], with the best lines of its search.
    pub(crate) fn insert(&mut self, position: &Position, lines: &[Line]) {
        let children = position.board.canonical_children();
        let mut entry = Entry { depth: lines[0].depth as u8, moves: Vec::new() };
        for line in lines {
            let board = position.board.after(line.moves[0]).canonical();
            let child = children.iter().find(|child| child.board == board && entry.value_of(child.played).is_none());
            entry.moves.extend(child.map(|child| (child.played, line.value)));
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
