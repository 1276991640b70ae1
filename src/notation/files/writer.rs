use std::fmt;

use super::{abalone95, apgn, bcit, format::OutputFormat, record::Record};
use crate::{
    notation::{
        cells,
        moves::Notation,
        tree::{NodeId, Step},
    },
    rules::{Color, Position},
};

/// Turns records into text.
///
/// ```
/// use sumito::records::{Dropped, OutputFormat, Record, Writer};
///
/// let record: Record = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 w".parse()?;
/// let writer = Writer::new(OutputFormat::Cells);
/// assert_eq!(writer.text(&record), "0e78_5e239\n");
/// assert_eq!(writer.drops(&record), [Dropped::SideToMove]);
/// # Ok::<(), sumito::records::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Writer {
    /// What to write.
    pub format: OutputFormat,
    /// How APGN's moves are written.
    pub notation: Notation,
    /// In a format for positions, write every position of the main line and not only the last.
    pub every_ply: bool,
}

/// Something in a record that a format cannot hold. It displays as a noun, such as "the score".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dropped {
    /// White is to move, and it will read back as Black.
    SideToMove,
    /// The score is not the number of marbles that are missing.
    Score,
    /// The moves.
    Moves,
    /// Variations, comments or marks.
    Notes,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["the side to move", "the score", "the moves", "the comments and variations"][*self as usize])
    }
}

impl Writer {
    /// A writer of this format, with moves in ABA-PRO and only a game's last position.
    pub fn new(format: OutputFormat) -> Writer {
        Writer { format, notation: Notation::AbaPro, every_ply: false }
    }

    /// A writer of APGN.
    pub fn apgn(notation: Notation) -> Writer {
        Writer { notation, ..Writer::new(OutputFormat::Apgn) }
    }

    /// The record's text, with its last line end. A file is its records' texts, one after another.
    pub fn text(&self, record: &Record) -> String {
        let each = |write: &dyn Fn(&Position) -> String| self.positions(record).iter().map(write).collect();
        match self.format {
            OutputFormat::Apgn => apgn::write(record, self.notation),
            OutputFormat::Fen => each(&|position| format!("{position}\n")),
            OutputFormat::Abalone95 => each(&|position| abalone95::write(position, record.colors())),
            OutputFormat::Bcit => each(&bcit::write),
            OutputFormat::BcitBoard => each(&bcit::write_successors),
            OutputFormat::Cells => each(&|position| cells::write(position) + "\n"),
        }
    }

    /// What the record has and its text will not.
    pub fn drops(&self, record: &Record) -> Vec<Dropped> {
        let all = [Dropped::SideToMove, Dropped::Score, Dropped::Moves, Dropped::Notes];
        all.into_iter().filter(|&part| self.would_drop(record, part)).collect()
    }

    pub(crate) fn would_drop(&self, record: &Record, part: Dropped) -> bool {
        let (mut positions, tree) = (self.positions(record).iter(), &record.tree);
        let is_more_than_a_move = |step| !matches!(step, Step::Move(node) if tree.notes(node).is_empty());
        match (part, self.format) {
            (_, OutputFormat::Apgn) => false,
            (Dropped::SideToMove, OutputFormat::Cells | OutputFormat::Abalone95) => {
                positions.any(|position| position.side == Color::White)
            }
            (Dropped::Score, OutputFormat::Bcit) => !positions.all(bcit::keeps_score),
            (Dropped::SideToMove | Dropped::Score, _) => false,
            (Dropped::Moves, _) => !record.game().moves().is_empty(),
            (Dropped::Notes, _) => !tree.notes(NodeId::ROOT).is_empty() || tree.walk().any(is_more_than_a_move),
        }
    }

    fn positions<'r>(&self, record: &'r Record) -> &'r [Position] {
        let positions = record.game().positions();
        if self.every_ply { positions } else { &positions[positions.len() - 1..] }
    }
}

/// Writes APGN in ABA-PRO.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Writer::apgn(Notation::AbaPro).text(self))
    }
}
