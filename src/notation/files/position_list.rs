//! One position a line, in any form, until a header shows that the file is a table.

use super::{
    error::ReadError,
    fields::SEPARATORS,
    header::{games_separator, has_board, header_separator, is_comment, trim_cell},
    lines::Lines,
    options::ReadOptions,
    record::Record,
    table,
    warning::Warnings,
    words,
};
use crate::{
    notation::position::{parse_position, resembles_board},
    rules::Position,
};

/// How many lines may stand above a table's header.
const MAX_TITLE_LINES: usize = 50;

pub(super) enum Listed {
    Position(Result<Record, ReadError>),
    /// The rest of the lines are a table with this separator.
    Table(char),
}

/// Whether the line is a position, or draws one in a cell.
pub(super) fn resembles(line: &str) -> bool {
    has_board(line) || trim_cell(line).parse::<Position>().is_ok()
}

/// If the first lines are a table's, skips those above its header, such as a title, and returns its separator.
pub(super) fn find_table(lines: &mut Lines) -> Option<char> {
    let (mut seen, mut found) = (Vec::new(), None);
    // The last line with text, if there is one yet.
    let mut above: Option<(usize, String)> = None;
    while found.is_none() && seen.len() < MAX_TITLE_LINES {
        let Some(line) = (if above.is_none() { lines.next() } else { lines.next_if_ready() }) else { break };
        let text = line.as_ref().map_or_else(|_| String::new(), |line| line.text().to_owned());
        seen.push(line);
        if let Some(separator) = certain_header_separator(&text).filter(|&separator| text.contains(separator)) {
            found = Some((seen.len() - 1, separator));
        } else if !trim_cell(&text).is_empty() || !is_comment(&text) && has_board(&text) {
            found = above.as_ref().and_then(|(at, header)| Some((*at, header_separator_above(header, &text)?)));
            if resembles(&text) {
                break;
            }
            // Markdown's rule under a header is not the header.
            above = if text.contains(char::is_alphanumeric) { Some((seen.len() - 1, text)) } else { above };
        }
    }
    lines.put_back(seen.into_iter().skip(found.map_or(0, |(at, _)| at)));
    found.map(|(_, separator)| separator)
}

/// The separator of a line that can only be a header, since a title has the word "fen" or "position".
fn certain_header_separator(line: &str) -> Option<char> {
    let is_remark = line.strip_prefix('#').is_some_and(|rest| !rest.starts_with(SEPARATORS) && rest.contains(", "));
    let has_word = || ["fen", "position"].iter().any(|word| line.to_lowercase().contains(word));
    header_separator(line).filter(|_| !is_remark && has_word())
}

/// If `above` is a header for `row`, their separator. A header has as many cells as the row, and no position.
fn header_separator_above(above: &str, row: &str) -> Option<char> {
    if let Some(separator) = games_separator(above, row) {
        return Some(separator);
    }
    let is_alike = |&separator: &char| {
        let cells = row.split(separator).count();
        cells > 1 && cells == above.split(separator).count() && row.split(separator).any(resembles)
    };
    let may_be_header = !above.contains('/') && !above.split(SEPARATORS).any(resembles);
    SEPARATORS.into_iter().find(is_alike).filter(|_| may_be_header && trim_cell(row).parse::<Position>().is_err())
}

/// Each line with text gives one answer, unless it is a comment or a header.
pub(super) fn read(lines: &mut Lines, options: &ReadOptions, warnings: &mut Warnings) -> Option<Listed> {
    loop {
        let line = match lines.next()? {
            Ok(line) => line,
            Err(error) => return Some(Listed::Position(Err(error))),
        };
        if let Some(position) = in_plain_row(line.text()) {
            return Some(Listed::Position(Ok(Record::of_position(position, line.number))));
        }
        let text = without_label(trim_cell(line.text()));
        let parsed = parse_position(text, options.side_or_black());
        // A `#` in a row's name must not hide the position beside it.
        let position = if parsed.is_ok() && (text.len() == line.text().len() || resembles_board(text)) {
            parsed.map_err(Into::into)
        } else if let Some(separator) = separator_beside_board(line.text()).filter(|_| !is_comment(line.text())) {
            table::read_lone_row(&line, separator, options, warnings)
        } else if let Some(separator) = certain_header_separator(line.text()) {
            if !line.text().contains(separator) {
                continue;
            }
            lines.put_back([Ok(line)]);
            return Some(Listed::Table(separator));
        } else if text.is_empty() {
            continue;
        } else {
            parsed.map_err(Into::into)
        };
        let record = position.map(|position| Record::of_position(position, line.number));
        return Some(Listed::Position(record.map_err(|cause| ReadError::at(line.number, cause))));
    }
}

/// A short cut for the usual row of a table with no header: a FEN with its side, among cells that are plain words.
fn in_plain_row(line: &str) -> Option<Position> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b' ');
    let mut unusual =
        line.split(',').map(str::trim).filter(|cell| !cell.bytes().all(is_plain) || words::holds_moves(cell, 1));
    let fen = unusual.next().filter(|cell| cell.len() < line.len() && cell.contains('/') && cell.contains(' '))?;
    fen.parse().ok().filter(|_| unusual.next().is_none())
}

/// A position without its number in a list, as in `3.`, or the word `fen` that the protocol puts before it.
fn without_label(text: &str) -> &str {
    let is_label = |word: &str| {
        word.trim_end_matches(['.', ')', ':']).parse::<u32>().is_ok()
            || word.trim_end_matches(':').eq_ignore_ascii_case("fen")
    };
    text.split_once(' ').filter(|(word, rest)| is_label(word) && resembles_board(rest)).map_or(text, |(_, rest)| rest)
}

/// The separator that parts a position from the other cells of its row.
fn separator_beside_board(line: &str) -> Option<char> {
    let is_board = |cell: &str| resembles_board(cell) && !(cell.contains('/') && cell.contains(SEPARATORS));
    let parts_a_board =
        |&separator: &char| line.contains(separator) && line.split(separator).map(trim_cell).any(is_board);
    SEPARATORS.into_iter().find(parts_a_board)
}
