//! What the lines above a game's moves say about its start.

use super::{
    drawing::{self, Drawing},
    warning::{Doubt, Excerpt, Warnings},
    words,
};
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
/// A line of only these words and numbers, such as `Game 3` or the titles of a table of moves, cannot name a start.
const NEUTRAL_WORDS: [&str; 11] = ["game", "round", "move", "moves", "ply", "turn", "no", "black", "white", "b", "w"];
/// A longer line is a paragraph, which may mention any layout.
const MAX_HEADING_BYTES: usize = 200;

/// A line, or a drawn board, that gives a start.
#[derive(Clone)]
pub(super) struct Heading {
    pub source: Excerpt,
    pub start: Result<Position, ParsePositionError>,
}

/// Everything above a game's moves that has a bearing on its start.
#[derive(Default)]
pub(super) struct Headings {
    /// The last start that was given.
    pub named: Option<Heading>,
    /// A line above that one, or the same line, that gives a different start.
    pub rival: Option<Excerpt>,
    /// The first line since then that was not understood. It may name a start in words that the reader does not know.
    pub unread: Option<Excerpt>,
    drawing: Drawing,
}

impl Headings {
    /// Reads a line of prose, and returns whether it gave a start or a part of one. `side` moves if it does not say.
    pub fn read(&mut self, text: &str, line: u64, side: Color, warnings: &mut Warnings) -> bool {
        let source = Excerpt::new(text, line);
        if drawing::is_row(text) {
            if let Some((source, start)) = self.drawing.add_row(source, side, warnings) {
                self.name(Heading { source, start: Ok(start) }, warnings);
            }
            return true;
        }
        self.finish(warnings);
        if let Some(Heading { start: Ok(start), source }) = &mut self.named
            && drawing::is_row(&source.text)
            && let Some(captioned) = drawing::with_caption(start, text)
        {
            *start = captioned;
            return true;
        }
        let starts = starts_named_in(&words::without_invisible(text), side);
        let is_heading = !starts.is_empty();
        for start in starts.into_iter().rev() {
            self.name(Heading { source: source.clone(), start }, warnings);
        }
        if !is_heading && !is_neutral(text) {
            self.unread.get_or_insert(source);
        }
        is_heading
    }

    /// Warns of a drawing that has not been completed.
    pub fn finish(&mut self, warnings: &mut Warnings) {
        self.drawing.discard(warnings);
    }

    /// Moves on to the next game, which has the lines `own` above it. A start holds until another is given.
    pub fn update(&mut self, own: Headings) {
        match own.named {
            Some(_) => *self = own,
            None => self.unread = own.unread.or(self.unread.take()),
        }
    }

    /// Warns if the last heading draws a position, which is lost because no game follows it.
    pub fn discard(&mut self, warnings: &mut Warnings) {
        let Some(Heading { source, .. }) = self.named.take() else { return };
        if (resembles_board(&source.text) || drawing::is_row(&source.text)) && !source.text.starts_with('#') {
            warnings.add(source.line, Doubt::Skipped(source.text));
        }
    }

    fn name(&mut self, heading: Heading, warnings: &mut Warnings) {
        if let Some(earlier) = self.named.as_ref().filter(|earlier| !earlier.gives_same_start_as(&heading)) {
            self.rival = Some(earlier.source.clone());
            self.discard(warnings);
        }
        (self.named, self.unread) = (Some(heading), None);
    }
}

impl Heading {
    fn gives_same_start_as(&self, other: &Heading) -> bool {
        matches!((&self.start, &other.start), (Ok(one), Ok(other)) if one.repeats(other))
    }
}

/// Whether the text has nothing that could be a layout's name in any language.
pub(super) fn is_neutral(text: &str) -> bool {
    let mut words = text.split(|symbol: char| !symbol.is_alphabetic()).filter(|word| !word.is_empty());
    words.all(|word| NEUTRAL_WORDS.iter().any(|neutral| neutral.eq_ignore_ascii_case(word)))
}

/// Each start that the line names, the most certain first.
///
/// Many layouts have everyday names, so a name counts only if punctuation sets it apart from the rest of the line, as in
/// `Game 3: Alien`, or if it is a daisy.
fn starts_named_in(text: &str, side: Color) -> Vec<Result<Position, ParsePositionError>> {
    if text.len() > MAX_HEADING_BYTES {
        return Vec::new();
    }
    // The comma in the `cells` form is no punctuation.
    let whole =
        |word: &str| if is_board(word) && !word.contains('/') { word.replace(',', "_") } else { word.to_owned() };
    let parted = text.split(' ').map(whole).collect::<Vec<_>>().join(" ").replace(" - ", ":");
    let parts: Vec<_> = parted.split(|symbol| ":,;|\t()[]=#*\"–—".contains(symbol)).map(without_labels).collect();
    let set_apart = parts.iter().filter_map(|part| match parse_position(part, side) {
        Err(error) if error != ParsePositionError::GrandAbalone && !is_board(part) => None,
        start => Some(start),
    });
    let mut starts: Vec<_> = set_apart.chain(daisies(text).into_iter().map(|layout| Ok(layout.position()))).collect();
    if starts.is_empty() {
        let is_daisy = |part: &&String| part.split_once(' ').is_some_and(|it| it.1.eq_ignore_ascii_case("daisy"));
        starts.extend(parts.iter().find(is_daisy).map(|name| Err(ParsePositionError::UnknownLayout(name.clone()))));
    }
    starts
}

/// A file's name such as `1v1_2024` has the shape of the `cells` form, but not its length.
fn is_board(part: &str) -> bool {
    part.len() >= 17 && resembles_board(part)
}

fn without_labels(part: &str) -> String {
    let words = part.trim().trim_end_matches('.').split_whitespace();
    words.filter(|word| !LABELS.iter().any(|label| label.eq_ignore_ascii_case(word))).collect::<Vec<_>>().join(" ")
}

fn daisies(text: &str) -> Vec<Layout> {
    let words: Vec<_> = text.split(|symbol: char| !symbol.is_alphanumeric()).collect();
    let pairs = words.windows(2).filter(|pair| pair[1].eq_ignore_ascii_case("daisy"));
    pairs.filter_map(|pair| Layout::named(pair[0])).filter(|layout| layout.name().ends_with("daisy")).collect()
}
