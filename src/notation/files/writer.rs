use super::{abalone95, apgn, bcit, cells, record::Record};
use crate::{notation::Notation, rules::Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum OutputFormat {
    /// One FEN a line
    Fen,
    /// Games, with their tags and comments
    Apgn,
    /// A saved game of Abalone V1.1 for Windows; it holds one position
    Abalone95,
    /// The test input of BCIT's course
    Bcit,
    /// The course's expected output: the board after each legal move
    BcitBoard,
    /// One position a line, as on KAAH and AbalOnline
    Cells,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Writer {
    pub format: OutputFormat,
    pub notation: Notation,
    /// In a format for positions, write every position of a game and not only the last.
    pub every_ply: bool,
}

impl Writer {
    pub fn apgn(notation: Notation) -> Writer {
        Writer { format: OutputFormat::Apgn, notation, every_ply: false }
    }

    /// The record's text, with its last line end.
    pub fn text(&self, record: &Record) -> String {
        let positions = record.game.positions();
        let positions = if self.every_ply { positions } else { &positions[positions.len() - 1..] };
        let each = |write: &dyn Fn(&Position) -> String| positions.iter().map(write).collect();
        match self.format {
            OutputFormat::Apgn => apgn::write(record, self.notation),
            OutputFormat::Fen => each(&|position| format!("{position}\n")),
            OutputFormat::Abalone95 => each(&|position| abalone95::write(position, record.colors())),
            OutputFormat::Bcit => each(&bcit::write),
            OutputFormat::BcitBoard => each(&bcit::write_successors),
            OutputFormat::Cells => each(&|position| cells::write(position) + "\n"),
        }
    }
}
