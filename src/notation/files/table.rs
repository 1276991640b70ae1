//! Positions in a column of a table.

use std::io::{self, Cursor, Read};

use csv::StringRecord;

use super::{
    columns::{Columns, boards, fen_across_cells, is_comment, trim_cell},
    error::{Cause, ReadError},
    limit::Limit,
    lines::{LineOrError, Lines, TextLine},
    record::Record,
    warning::{Doubt, Warnings},
};
use crate::{
    notation::position::parse_position,
    rules::{Color, Position},
};

/// Hands the CSV reader one line at a time, so that it never waits for more than its row.
struct LineFeeder<'a> {
    lines: Lines<'a>,
    line: Cursor<String>,
    /// The line on which the current row began, and the row's bytes so far.
    row: Option<(u64, usize)>,
    /// Why the input ended before its row did.
    error: Option<ReadError>,
}

impl LineFeeder<'_> {
    fn next_line(&mut self) -> Result<Option<String>, ReadError> {
        let is_wanted = |line: &LineOrError| !line.as_ref().is_ok_and(|line| line.text.is_empty());
        let Some(line) = self.lines.find(is_wanted).transpose()? else {
            return self.row.map_or(Ok(None), |(line, _)| Err(ReadError::at(line, Cause::Unclosed('"'))));
        };
        let (first_line, bytes) = self.row.get_or_insert((line.number, 0));
        *bytes += line.text.len();
        if *bytes > Limit::LineBytes.most() {
            return Err(ReadError::at(*first_line, Cause::Unclosed('"')));
        }
        Ok(Some("\t".repeat(line.indent) + &line.text + "\n"))
    }
}

impl Read for LineFeeder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 && self.error.is_none() {
            match self.next_line() {
                Ok(line) => self.line = Cursor::new(line.unwrap_or_default()),
                Err(error) => self.error = Some(error),
            }
        }
        self.line.read(buffer)
    }
}

pub(super) struct CsvTable<'a> {
    rows: csv::Reader<LineFeeder<'a>>,
    row: StringRecord,
    columns: Option<Columns>,
    /// The first row, if its titles name no column of positions.
    unknown_header: Option<StringRecord>,
    has_stopped: bool,
}

impl<'a> CsvTable<'a> {
    pub fn new(lines: Lines<'a>, separator: char) -> CsvTable<'a> {
        let feed = LineFeeder { lines, line: Cursor::default(), row: None, error: None };
        let rows = dialect(separator).from_reader(feed);
        CsvTable { rows, row: StringRecord::new(), columns: None, unknown_header: None, has_stopped: false }
    }

    /// The next position. `side` is to move if neither it nor a column says.
    pub fn read(&mut self, side: Color, warnings: &mut Warnings) -> Option<Result<Record, ReadError>> {
        while !self.has_stopped {
            let found = match self.next_row().transpose()? {
                Ok(line) => match self.take_row(side, line, warnings) {
                    None => continue,
                    Some(Ok(position)) => Ok(Record::of_position(position, line)),
                    Some(Err(cause)) => Err(ReadError::at(line, cause)),
                },
                Err(error) => Err(error),
            };
            self.has_stopped = found.as_ref().is_err_and(ReadError::stops_reading);
            return Some(found);
        }
        None
    }

    /// Reads a row, and returns the line on which it begins.
    fn next_row(&mut self) -> Result<Option<u64>, ReadError> {
        let found = self.rows.read_record(&mut self.row);
        let feed = self.rows.get_mut();
        let line = feed.row.take().map_or(0, |(line, _)| line);
        feed.error.take().map_or(Ok(()), Err)?;
        Ok(found.map_err(|error| ReadError::at(line, Cause::Io(error.to_string())))?.then_some(line))
    }

    /// `None` for a header, a comment, a total or an empty row.
    fn take_row(&mut self, side: Color, line: u64, warnings: &mut Warnings) -> Option<Result<Position, Cause>> {
        let row = &self.row;
        // Markdown rules off its header with dashes.
        if row.iter().all(|cell| cell.chars().all(|symbol| symbol.is_whitespace() || "-:=+".contains(symbol))) {
            return None;
        }
        let may_be_header =
            self.columns.as_ref().map_or_else(|| boards(row).is_empty(), |known| known.is_repeated_in(row));
        if let Some(columns) = may_be_header.then(|| Columns::of(row)).flatten() {
            return columns.map(|columns| self.columns = Some(columns)).err().map(Err);
        }
        if self.columns.is_none() {
            let Some(header) = &self.unknown_header else {
                self.unknown_header = Some(row.clone());
                return None;
            };
            self.columns = Columns::by_example(header, row);
        }
        match &self.columns {
            Some(columns) => (!columns.is_comment(row) && !columns.is_total(row)).then(|| columns.read(row, side)),
            None if is_comment(&row[0]) => None,
            None => Some(read_without_header(row, side, || warnings.add(line, Doubt::SeveralPositions))),
        }
    }
}

/// Reads a row that has no header above it, and so cannot run on to another line.
pub(super) fn read_lone_row(
    line: &TextLine,
    separator: char,
    side: Color,
    warnings: &mut Warnings,
) -> Result<Position, Cause> {
    let mut row = StringRecord::with_capacity(line.text.len(), 8);
    // Setting up a reader costs ten times as much as a row, and without quotes it would only split the line.
    if line.text.contains('"') {
        let read = dialect(separator).buffer_capacity(256).from_reader(line.text.as_bytes()).read_record(&mut row);
        read.map_err(|error| Cause::Io(error.to_string()))?;
    } else {
        row.extend(line.text.split(separator));
    }
    read_without_header(&row, side, || warnings.add(line.number, Doubt::SeveralPositions))
}

fn dialect(separator: char) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false).flexible(true);
    builder
}

fn read_without_header(row: &StringRecord, side: Color, on_several: impl FnOnce()) -> Result<Position, Cause> {
    let places = boards(row);
    let Some(&at) = places.first() else {
        return Ok(parse_position(trim_cell(&row.iter().collect::<Vec<_>>().join(",")), side)?);
    };
    if places.len() > 1 {
        on_several();
    }
    let cell = trim_cell(&row[at]);
    // Numbers beside a bare board may be the rest of its FEN, and then must be all of it.
    let has_more_fields = cell.contains('/')
        && !cell.contains(' ')
        && row.get(at + 1).is_some_and(|next| next.trim().parse::<u32>().is_ok());
    match fen_across_cells(row, at) {
        Some(position) => Ok(position),
        None if has_more_fields => Ok(parse_position(&row.iter().skip(at).collect::<Vec<_>>().join(" "), side)?),
        None => Ok(parse_position(cell, side)?),
    }
}
