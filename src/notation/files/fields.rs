/// What spreadsheets and tables put between cells.
pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// A line's words, whichever separator, quotes and empty cells a spreadsheet has added.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| symbol.is_whitespace() || SEPARATORS.contains(&symbol) || symbol == '"')
        .filter(|field| !field.is_empty())
}
