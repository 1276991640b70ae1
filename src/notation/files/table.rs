//! Tables with a position or a game in each row.

use std::io::{self, Cursor, Read};

use csv::StringRecord;

use super::{
    columns::{Columns, boards, fen_across_cells},
    error::{Cause, ReadError},
    fields::{dialect, split_row},
    game_text::GameText,
    games::GameParser,
    header::{is_comment, trim_cell},
    limit::Limit,
    lines::{LineOrError, Lines, TextLine},
    options::{Purpose, ReadOptions},
    record::Record,
    unused_cells::Unstated,
    warning::{Doubt, Warnings},
};
use crate::{
    notation::{moves::Spelling, position::parse_position},
    rules::Position,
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
        let is_wanted = |line: &LineOrError| !line.as_ref().is_ok_and(|line| line.text().is_empty());
        let Some(line) = self.lines.find(is_wanted).transpose()? else {
            return self.row.map_or(Ok(None), |(line, _)| Err(ReadError::at(line, Cause::Unclosed('"'))));
        };
        let (first_line, bytes) = self.row.get_or_insert((line.number, 0));
        *bytes += line.text().len();
        if *bytes > Limit::LineBytes.most() {
            return Err(ReadError::at(*first_line, Cause::Unclosed('"')));
        }
        Ok(Some("\t".repeat(line.indent) + line.text() + "\n"))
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
    options: ReadOptions,
    games: GameParser,
    has_stopped: bool,
}

impl<'a> CsvTable<'a> {
    pub fn new(lines: Lines<'a>, separator: char, options: ReadOptions, purpose: Purpose) -> CsvTable<'a> {
        let feed = LineFeeder { lines, line: Cursor::default(), row: None, error: None };
        let rows = dialect(separator).from_reader(feed);
        let games = GameParser::new(options, purpose, Spelling::Usual);
        CsvTable {
            rows,
            row: StringRecord::new(),
            columns: None,
            unknown_header: None,
            options,
            games,
            has_stopped: false,
        }
    }

    /// The next position or game.
    pub fn read(&mut self, warnings: &mut Warnings) -> Option<Result<Record, ReadError>> {
        while !self.has_stopped {
            let found = match self.next_row().transpose()? {
                Ok(line) => match self.is_data_row() {
                    Ok(false) => continue,
                    Ok(true) => self.record(line, warnings),
                    Err(cause) => Err(ReadError::at(line, cause)),
                },
                Err(error) => Err(error),
            };
            self.has_stopped = found.as_ref().is_err_and(ReadError::stops_reading);
            return Some(found);
        }
        None
    }

    pub fn last_row(&self) -> Option<TableRow<'_>> {
        Some(TableRow { columns: self.columns.as_ref()?, cells: &self.row })
    }

    /// Reads a row, and returns the line on which it begins.
    fn next_row(&mut self) -> Result<Option<u64>, ReadError> {
        let found = self.rows.read_record(&mut self.row);
        let feed = self.rows.get_mut();
        let line = feed.row.take().map_or(0, |(line, _)| line);
        feed.error.take().map_or(Ok(()), Err)?;
        Ok(found.map_err(|error| ReadError::at(line, Cause::Io(error.to_string())))?.then_some(line))
    }

    /// False for a comment, a total, an empty row, or a header, which it takes note of.
    fn is_data_row(&mut self) -> Result<bool, Cause> {
        let row = &self.row;
        // Markdown rules off its header with dashes.
        if row.iter().all(|cell| cell.chars().all(|symbol| symbol.is_whitespace() || "-:=+".contains(symbol))) {
            return Ok(false);
        }
        let may_be_header =
            self.columns.as_ref().map_or_else(|| boards(row).is_empty(), |known| known.is_repeated_in(row));
        if let Some(columns) = may_be_header.then(|| Columns::of(row)).flatten().transpose()? {
            self.unknown_header = columns.has_only_moves().then(|| row.clone());
            self.columns = Some(columns);
            return Ok(false);
        } else if self.columns.is_none() && self.unknown_header.is_none() {
            self.unknown_header = Some(row.clone());
            return Ok(false);
        }
        if let Some(columns) = self.unknown_header.as_ref().and_then(|header| Columns::by_example(header, row)) {
            (self.columns, self.unknown_header) = (Some(columns), None);
        }
        Ok(self
            .columns
            .as_ref()
            .map_or(!is_comment(&row[0]), |columns| !columns.is_comment(row) && !columns.is_total(row)))
    }

    fn record(&mut self, line: u64, warnings: &mut Warnings) -> Result<Record, ReadError> {
        let (row, at_line) = (&self.row, |cause| ReadError::at(line, cause));
        let Some(columns) = &self.columns else {
            let position = read_without_header(row, line, &self.options, warnings).map_err(at_line)?;
            return Ok(Record::of_position(position, line));
        };
        let mut position = || columns.position(row, &self.options, |doubt| warnings.add_once(line, doubt));
        let Some(moves) = columns.moves(row).map_err(at_line)? else {
            return Ok(Record::of_position(position().map_err(at_line)?, line));
        };
        let start = (!columns.has_only_moves()).then(position).transpose().map_err(at_line)?;
        self.games.parse(GameText::of_row(moves, columns.tags(row), start, line), warnings)
    }
}

/// A table's row with its header, for a caller that copies its cells.
pub(crate) struct TableRow<'t> {
    columns: &'t Columns,
    cells: &'t StringRecord,
}

impl<'t> TableRow<'t> {
    pub fn is_game(&self) -> bool {
        self.columns.moves.is_some()
    }

    /// False if the row has more cells than the header, so that they cannot be matched to the titles.
    pub fn is_aligned(&self) -> bool {
        self.cells.iter().skip(self.columns.titles.len()).all(|cell| cell.trim().is_empty())
    }

    /// The index and title of each column, apart from `fen` and a game's moves, which the record itself holds.
    pub fn own_columns(&self) -> impl Iterator<Item = (usize, &'t str)> {
        let titles = self.columns.titles.iter().map(str::trim).enumerate();
        titles.filter(|&(at, title)| Some(at) != self.columns.moves && !title.eq_ignore_ascii_case("fen"))
    }

    /// The cell under `title`, which is looked for at `index` first, because two columns may have one title.
    pub fn cell(&self, index: usize, title: &str) -> Option<&'t str> {
        let has_title = |&at: &usize| self.columns.titles.get(at).map(str::trim) == Some(title);
        let at = [index].into_iter().chain(0..self.columns.titles.len()).find(has_title)?;
        self.cells.get(at).filter(|_| self.is_aligned()).map(str::trim)
    }
}

/// Reads a row that has no header above it, and so cannot run on to another line.
pub(super) fn read_lone_row(
    line: &TextLine,
    separator: char,
    options: &ReadOptions,
    warnings: &mut Warnings,
) -> Result<Position, Cause> {
    read_without_header(&split_row(line.text(), separator), line.number, options, warnings)
}

fn read_without_header(
    row: &StringRecord,
    line: u64,
    options: &ReadOptions,
    warnings: &mut Warnings,
) -> Result<Position, Cause> {
    let (places, side) = (boards(row), options.side_or_black());
    let Some(&at) = places.first() else {
        return Ok(parse_position(trim_cell(&row.iter().collect::<Vec<_>>().join(",")), side)?);
    };
    if places.len() > 1 {
        warnings.add(line, Doubt::SeveralPositions);
    }
    let cell = trim_cell(&row[at]);
    // Numbers beside a bare board may be the rest of its FEN, and then must be all of it.
    let has_more_fields = cell.contains('/')
        && !cell.contains(' ')
        && row.get(at + 1).is_some_and(|next| next.trim().parse::<u32>().is_ok());
    let (position, unstated) = match fen_across_cells(row, at) {
        Some(position) => (position, Unstated::default()),
        None if has_more_fields => {
            (parse_position(&row.iter().skip(at).collect::<Vec<_>>().join(" "), side)?, Unstated::default())
        }
        None => (parse_position(cell, side)?, Unstated::of(cell)),
    };
    for (other, cell) in row.iter().enumerate().filter(|&(other, _)| other != at) {
        // A number in the first column is the row's own.
        let unstated = Unstated { score: unstated.score && other > 0, ..unstated };
        if let Some(doubt) = unstated.doubt(cell, || (other + 1).to_string(), options) {
            warnings.add_once(line, doubt);
        }
    }
    Ok(position)
}
