use super::{moves::ParseCellError, quote::Quoted};
use crate::rules::{Cell, Layout};

/// Why text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParsePositionError {
    /// A layout's name was wanted, and this is none.
    #[error("unknown layout {}: {}", Quoted(.0), suggestion(.0, ""))]
    UnknownLayout(String),
    /// It is no layout's name, and has the shape of no other form.
    #[error("unknown layout {}: {}", Quoted(.0), suggestion(.0, "a FEN or "))]
    Unrecognised(String),
    /// It names or draws the larger board.
    #[error("Grand Abalone is not supported: Sumito plays only on the board of 61 cells")]
    GrandAbalone,
    /// The board does not have nine rows.
    #[error("{} has {} rows: expected a FEN with 9", Quoted(.0), .0.split('/').count())]
    RowCount(String),
    /// A row has too many cells or too few.
    #[error("row {row} of the FEN, {}, has {found} cells: expected {expected}", Quoted(text))]
    #[non_exhaustive]
    RowLength {
        /// Its letter.
        row: char,
        /// What was written for it.
        text: String,
        /// How many cells that makes.
        found: usize,
        /// How many the row has.
        expected: usize,
    },
    /// A row has something that is neither a marble nor a count of empty cells.
    #[error("{} in row {row} of the FEN: expected {}, {} or a digit from 1 to 9", Quoted(&symbol.to_string()), marbles[0], marbles[1])]
    #[non_exhaustive]
    Symbol {
        /// The row's letter.
        row: char,
        /// What was found.
        symbol: char,
        /// The letters for Black and White in this form.
        marbles: [char; 2],
    },
    /// A field is missing. This says what was expected.
    #[error("the FEN ends early: expected {0}")]
    EndsEarly(&'static str),
    /// A field is wrong: its text, and what was expected.
    #[error("{} in the FEN: expected {expected}", Quoted(.0), expected = .1)]
    Field(String, &'static str),
    /// This text follows the last field.
    #[error("{} after the FEN: expected at most six fields", Quoted(.0))]
    ExtraField(String),
    /// A part of the `cells` form or of APGN's is wrong: its text, and what was expected.
    #[error("{}: expected {expected}", Quoted(.0), expected = .1)]
    Part(String, &'static str),
    /// It names a cell that the board does not have.
    #[error(transparent)]
    NoSuchCell(#[from] ParseCellError),
    /// It puts two marbles on this cell.
    #[error("{0} is listed for both colours")]
    BothColors(Cell),
}

/// The names that are nearest to a wrong one.
fn suggestion(wrong: &str, other_forms: &str) -> String {
    const ALIKE: f64 = 0.8;
    let wrong: String = wrong.trim().chars().take(40).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| {
        strsim::jaro_winkler(&wrong, name)
            .max(strsim::jaro_winkler(&wrong, name.trim_start_matches("the-").trim_end_matches("-daisy")))
    };
    let mut near: Vec<_> = Layout::ALL.iter().map(|layout| (likeness(layout.name()), layout.name())).collect();
    near.retain(|&(likeness, _)| likeness >= ALIKE);
    near.sort_by(|one, other| other.0.total_cmp(&one.0));
    let names: Vec<_> = near.into_iter().take(3).map(|(_, name)| name).collect();
    if names.is_empty() {
        format!("expected {other_forms}a name such as standard or belgian-daisy")
    } else {
        format!("did you mean {}?", names.join(" or "))
    }
}
