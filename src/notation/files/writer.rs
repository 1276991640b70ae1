use std::fmt;

use super::{abalone95, apgn, bcit, error::Cause, format::OutputFormat, limit::Limit, record::Record, tags};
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
    /// A note reads back differently. In APGN, for example, a line break in a comment becomes a space.
    ExactNotes,
    /// A tag reads back differently. In APGN, for example, a line break in its value becomes a space.
    ExactTags,
    /// Variations are nested past [`Limit::Nesting`], and the deeper ones will read back as text.
    DeepVariations,
    /// The record is past another [`Limit`], so the reader will refuse its text.
    Everything,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Dropped::SideToMove => "the side to move",
            Dropped::Score => "the score",
            Dropped::Moves => "the moves",
            Dropped::Notes => "the comments and variations",
            Dropped::ExactNotes => "the exact text of a comment or mark",
            Dropped::ExactTags => "the exact text of a tag",
            Dropped::DeepVariations => "the moves of the most deeply nested variations",
            Dropped::Everything => "the whole game, which is past a limit of the reader",
        })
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
        self.checked_text(record).map_or_else(|_| vec![Dropped::Everything], |(_, dropped)| dropped)
    }

    /// The record's [text](Writer::text), and what it [drops](Writer::drops).
    ///
    /// # Errors
    /// If the reader would refuse the text, because the record is past a [`Limit`].
    pub fn checked_text(&self, record: &Record) -> Result<(String, Vec<Dropped>), Cause> {
        let (text, tree, positions) = (self.text(record), &record.tree, self.positions(record));
        let is_more_than_a_move = |step| !matches!(step, Step::Move(node) if tree.notes(node).is_empty());
        let has_notes = !tree.notes(NodeId::ROOT).is_empty() || tree.walk().any(is_more_than_a_move);
        let losses = match self.format {
            OutputFormat::Apgn if !has_notes && tags::are_ordinary(record) => Vec::new(),
            // Reading the text back finds every change, with no second list of the format's rules to keep up.
            OutputFormat::Apgn => {
                let read_back = text.parse::<Record>().map_err(|error| error.cause)?;
                let is_too_deep = tree.nesting() > Limit::Nesting.most();
                vec![
                    (if is_too_deep { Dropped::DeepVariations } else { Dropped::ExactNotes }, read_back.tree != *tree),
                    (Dropped::ExactTags, !tags::are_kept(record, &read_back)),
                ]
            }
            format => {
                let lacks_side = matches!(format, OutputFormat::Cells | OutputFormat::Abalone95);
                vec![
                    (Dropped::SideToMove, lacks_side && positions.iter().any(|it| it.side == Color::White)),
                    (Dropped::Score, format == OutputFormat::Bcit && !positions.iter().all(bcit::keeps_score)),
                    (Dropped::Moves, !record.game().moves().is_empty()),
                    (Dropped::Notes, has_notes),
                ]
            }
        };
        Ok((text, losses.into_iter().filter_map(|(part, is_lost)| is_lost.then_some(part)).collect()))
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
