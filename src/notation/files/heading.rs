//! The start that a line above a game's moves names.

use crate::{
    notation::{
        position::{parse_position, resembles_board},
        position_error::ParsePositionError,
    },
    rules::{Color, Layout, Position},
};

/// Words that may stand beside a start's name.
const LABELS: [&str; 10] =
    ["moves", "layout", "variant", "start", "starting", "position", "setup", "opening", "from", "fen"];
/// A longer line is a paragraph, which may mention any layout.
const LONGEST: usize = 200;

#[derive(Clone)]
pub(super) struct Heading {
    pub text: String,
    pub line: u64,
    pub start: Result<Position, ParsePositionError>,
}

impl Heading {
    /// `None` if the line names no start.
    ///
    /// Many layouts have everyday names, so a name counts only if punctuation parts it from the rest of the line, as in
    /// `Game 3: Alien`, or if it is a daisy.
    pub fn of(text: &str, line: u64, side: Color) -> Option<Heading> {
        if text.len() > LONGEST {
            return None;
        }
        // The comma in the `cells` form parts nothing.
        let whole =
            |word: &str| if is_board(word) && !word.contains('/') { word.replace(',', "_") } else { word.to_owned() };
        let parted = text.split(' ').map(whole).collect::<Vec<_>>().join(" ").replace(" - ", ":");
        let mut parts = parted.split(|symbol| ":,;|\t()[]=#*\"–—".contains(symbol)).map(without_labels);
        let start = parts.find_map(|part| match parse_position(&part, side) {
            Err(error) if error != ParsePositionError::GrandAbalone && !is_board(&part) => None,
            start => Some(start),
        });
        let start = start.or_else(|| daisy(text).map(|layout| Ok(layout.position())))?;
        Some(Heading { text: text.to_owned(), line, start })
    }
}

/// A file's name such as `1v1_2024` has the shape of the `cells` form, but not its length.
fn is_board(part: &str) -> bool {
    part.len() >= 17 && resembles_board(part)
}

fn without_labels(part: &str) -> String {
    let words = part.trim().trim_end_matches('.').split_whitespace();
    words.filter(|word| !LABELS.iter().any(|label| label.eq_ignore_ascii_case(word))).collect::<Vec<_>>().join(" ")
}

fn daisy(text: &str) -> Option<Layout> {
    let words: Vec<_> = text.split(|symbol: char| !symbol.is_alphanumeric()).collect();
    let is_daisy = |pair: &&[&str]| pair[1].eq_ignore_ascii_case("daisy");
    words
        .windows(2)
        .filter(is_daisy)
        .find_map(|pair| Layout::named(pair[0]).filter(|layout| layout.name().ends_with("daisy")))
}
