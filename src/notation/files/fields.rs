//! Splits a line into the cells of a table.

use csv::StringRecord;

use super::error::Cause;
use crate::rules::Color;

/// What spreadsheets and tables put between cells.
pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// A line's words, whichever separator, quotes and empty cells a spreadsheet has added.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| symbol.is_whitespace() || SEPARATORS.contains(&symbol) || symbol == '"')
        .filter(|field| !field.is_empty())
}

pub(super) fn dialect(separator: char) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false).flexible(true);
    builder
}

/// The cells of a row that has a line to itself.
pub(super) fn split_row(text: &str, separator: char) -> StringRecord {
    // Setting up a reader costs ten times as much as a row, and without quotes it would only split the line.
    if !text.contains('"') {
        return text.split(separator).collect();
    }
    let mut reader = dialect(separator).buffer_capacity(256).from_reader(text.as_bytes());
    reader.records().flatten().next().unwrap_or_default()
}

pub(super) fn side_named(word: &str) -> Result<Color, Cause> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(Cause::Field(word.to_owned(), "b or w for the side to move")),
    }
}
