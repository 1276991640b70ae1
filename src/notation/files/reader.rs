//! Streams the records of a file in any format.

use std::{
    io::{self, Read},
    str::FromStr,
};

use super::{
    abalone95, bcit,
    detect::{Detection, detect},
    error::{Cause, Hint, ReadError},
    format::InputFormat,
    games::GameParser,
    lines::Lines,
    options::{Purpose, ReadOptions},
    position_list::{self, Listed},
    record::Record,
    table::{CsvTable, TableRow},
    warning::{Warning, Warnings},
};
use crate::notation::moves::Spelling;

/// How lines are read.
enum Mode {
    Undecided,
    Games(Box<GameParser>),
    List,
    /// The lines are about to be handed to a table with this separator.
    Table(char),
    Bcit,
    Abalone95,
}

enum Source<'a> {
    Lines(Lines<'a>, Mode),
    Table(Box<CsvTable<'a>>),
    Ended,
}

/// The games or positions of a file, in order. One that is wrong gives an error in its place, and the rest follow.
///
/// It takes UTF-8, UTF-16 and Windows-1252, and holds one record at a time.
///
/// ```
/// use sumito::records::{ReadOptions, Reader};
///
/// let file = "name,fen\nfirst,belgian-daisy\nsecond,\nthird,5/6/7/8/1ss3SSs/8/7/6/5 5 0 b\n";
/// let mut reader = Reader::new(file.as_bytes(), ReadOptions::default())?;
/// assert_eq!(reader.next().unwrap()?.game().position().legal_moves().len(), 52);
/// assert_eq!(reader.next().unwrap().unwrap_err().to_string(), "line 3: the cell in the column \"fen\" is empty");
/// assert_eq!(reader.next().unwrap()?.line, 4);
/// assert!(reader.next().is_none() && reader.take_warnings().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<'a> {
    source: Source<'a>,
    options: ReadOptions,
    purpose: Purpose,
    warnings: Warnings,
}

impl<'a> Reader<'a> {
    /// A reader of a file, of bytes, or of any other input. It does its own buffering.
    ///
    /// # Errors
    /// If the first bytes cannot be read.
    pub fn new(input: impl Read + Send + 'a, options: ReadOptions) -> io::Result<Reader<'a>> {
        let source = Source::Lines(Lines::new(input)?, Mode::Undecided);
        Ok(Reader { source, options, purpose: Purpose::Games, warnings: Warnings::default() })
    }

    /// Reads the input as a book of openings, in which a line of moves with no numbers or tags is a whole game.
    #[must_use]
    pub fn with_one_game_per_line(self) -> Reader<'a> {
        Reader { purpose: Purpose::Book, ..self }
    }

    /// Reads the input for its players and results. A game that names no start, or has no moves, gets the first layout
    /// that fits, with no error or warning, so its positions cannot be relied on.
    #[must_use]
    pub fn with_any_start(self) -> Reader<'a> {
        Reader { purpose: Purpose::Results, ..self }
    }

    /// The warnings since the last call, or the first 1,000 of them. Call it after each record, and after the end.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.waiting)
    }

    /// The format that was named or, once a record has been read, detected.
    pub(crate) fn format(&self) -> Option<InputFormat> {
        self.options.format
    }

    /// Whether the records are games and not positions. It is known once the first has been read.
    pub(crate) fn has_games(&self) -> bool {
        matches!(self.source, Source::Lines(_, Mode::Games(_))) || self.table_row().is_some_and(|row| row.is_game())
    }

    /// The row of the last record, if the input is a table with a header.
    pub(crate) fn table_row(&self) -> Option<TableRow<'_>> {
        if let Source::Table(table) = &self.source { table.last_row() } else { None }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let side = self.options.side_or_black();
        loop {
            let (lines, mode) = match &mut self.source {
                Source::Lines(lines, mode) => (lines, mode),
                Source::Table(table) => return table.read(&mut self.warnings),
                Source::Ended => return None,
            };
            if matches!(mode, Mode::Undecided) {
                match self.options.format.map_or_else(|| detect(lines), Detection::Format) {
                    Detection::Format(format) => {
                        self.options.format = Some(format);
                        *mode = begin(format, lines, self.options, self.purpose);
                    }
                    Detection::Undecided => {}
                    Detection::Unknown(line) => {
                        self.source = Source::Ended;
                        return Some(Err(ReadError::at(line, Cause::UnknownFormat).with_hint(Hint::Format)));
                    }
                }
            }
            let separator = match mode {
                Mode::Games(games) => return games.read(lines, &mut self.warnings),
                Mode::Table(separator) => *separator,
                Mode::Bcit => return bcit::read(lines, self.options.side),
                Mode::Abalone95 => {
                    let record = abalone95::read(lines, side);
                    self.source = Source::Ended;
                    return Some(record);
                }
                Mode::List | Mode::Undecided => match position_list::read(lines, &self.options, &mut self.warnings)? {
                    Listed::Position(record) => return Some(record),
                    Listed::Table(separator) => separator,
                },
            };
            if let Source::Lines(lines, _) = std::mem::replace(&mut self.source, Source::Ended) {
                self.source = Source::Table(Box::new(CsvTable::new(lines, separator, self.options, self.purpose)));
            }
        }
    }
}

fn begin(format: InputFormat, lines: &mut Lines, options: ReadOptions, purpose: Purpose) -> Mode {
    match format {
        InputFormat::Apgn | InputFormat::Moves => {
            Mode::Games(Box::new(GameParser::new(options, purpose, Spelling::Usual)))
        }
        InputFormat::PlayStrategy2025 => Mode::Games(Box::new(GameParser::new(options, purpose, Spelling::Swapped))),
        InputFormat::Fen | InputFormat::Cells => position_list::find_table(lines).map_or(Mode::List, Mode::Table),
        InputFormat::Bcit => Mode::Bcit,
        InputFormat::Abalone95 => Mode::Abalone95,
    }
}

/// Reads the first game or position of a text in any format. Warnings are not given.
impl FromStr for Record {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Record, ReadError> {
        let reader = Reader::new(text.as_bytes(), ReadOptions::default());
        let first = reader.map_err(|error| ReadError::at(1, Cause::Io(error.to_string())))?.next();
        first.unwrap_or_else(|| Err(ReadError::at(1, Cause::Empty)))
    }
}
