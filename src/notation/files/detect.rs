//! Tells a file's format from its first lines.

use super::{
    abalone95, bcit,
    format::InputFormat,
    header::{games_separator, header_separator, is_comment},
    lines::Lines,
    position_list, tags,
    words::{self, WordCounts},
};

/// How far to look for a line that shows the format.
const MAX_LINES: usize = 2000;
const MAX_BYTES: usize = 1 << 20;

pub(super) enum Detection {
    Format(InputFormat),
    /// Nothing resembles a game or a position. This is the first line with text.
    Unknown(u64),
    /// The input paused before any line showed its format. The next line is read as a position, and detection runs again.
    Undecided,
}

/// What the lines so far suggest.
#[derive(Default)]
struct Evidence {
    /// The first two lines with text, run together.
    opening: String,
    first_line: u64,
    text_lines: usize,
    /// One position may be the start of the moves under it, so it takes more to be sure of a list.
    positions: usize,
    has_title: bool,
    /// The separator of a table's header, and how often it occurs there.
    header: Option<(char, usize)>,
    /// The last line with text, which may be the header of a table of games.
    previous: String,
    has_side_line: bool,
    numeric_lines: usize,
    digits: usize,
}

/// Reads ahead until the format is clear, and then puts the lines back.
pub(super) fn detect(lines: &mut Lines) -> Detection {
    let (mut evidence, mut seen, mut bytes) = (Evidence::default(), Vec::new(), 0);
    let mut detection = None;
    while detection.is_none() && seen.len() < MAX_LINES && bytes < MAX_BYTES {
        let Some(line) = (if evidence.text_lines == 0 { lines.next() } else { lines.next_if_ready() }) else { break };
        if let Ok(line) = &line {
            bytes += line.text().len();
            detection = evidence.observe(line.text(), line.number);
        }
        seen.push(line);
        if evidence.text_lines == 0 && (seen.len() == MAX_LINES || bytes >= MAX_BYTES) && seen.iter().all(Result::is_ok)
        {
            // Blank lines and comments mean nothing in any format, however many they are.
            (seen, bytes) = (Vec::new(), 0);
        }
    }
    lines.put_back(seen);
    detection.unwrap_or_else(|| evidence.best_guess(lines.is_paused()))
}

impl Evidence {
    /// Takes note of a line, and returns the format if that line settles it.
    fn observe(&mut self, text: &str, line: u64) -> Option<Detection> {
        let separator = header_separator(text);
        if text.is_empty() || text.starts_with('%') || (is_comment(text) && separator.is_none()) {
            return None;
        }
        self.text_lines += 1;
        if self.text_lines <= 2 {
            self.first_line = if self.text_lines == 1 { line } else { self.first_line };
            self.opening.extend(text.chars().filter(|symbol| !symbol.is_whitespace()).take(200));
            if is_structured_data(&self.opening) {
                return Some(Detection::Unknown(self.first_line));
            }
        }
        if games_separator(&self.previous, text).is_some() {
            return Some(Detection::Format(InputFormat::Fen));
        } else if text.contains(char::is_alphanumeric) {
            text.clone_into(&mut self.previous);
        }
        let text = &text[words::bullet_length(text)..];
        let has_label = words::after_label(text).is_some();
        let format = if tags::split_name(text).is_some() {
            InputFormat::Apgn
        } else if position_list::resembles(text) && !has_label {
            self.positions += 1;
            (self.positions >= 3 || self.is_row(text)).then_some(InputFormat::Fen)?
        } else if bcit::is_marble_line(text) {
            InputFormat::Bcit
        } else if has_label || WordCounts::of(text).is_moves() {
            if self.positions <= 1 && !self.is_row(text) { InputFormat::Moves } else { InputFormat::Fen }
        } else if let Some(digits) = abalone95::capacity(text) {
            (self.numeric_lines, self.digits) = (self.numeric_lines + 1, self.digits + digits);
            (self.digits >= 65 && self.numeric_lines == self.text_lines).then_some(InputFormat::Abalone95)?
        } else {
            // A heading such as "Variant, Alien" is no header.
            let is_header =
                |&separator: &char| text.contains(separator) && !text.split(separator).any(position_list::resembles);
            self.header = separator
                .filter(is_header)
                .map(|separator| (separator, text.matches(separator).count()))
                .or(self.header);
            self.has_title |= separator.is_some();
            self.has_side_line |= bcit::side_line(text).is_some();
            return None;
        };
        Some(Detection::Format(format))
    }

    fn is_row(&self, text: &str) -> bool {
        self.header.is_some_and(|(separator, count)| text.matches(separator).count() >= count)
    }

    fn best_guess(&self, is_paused: bool) -> Detection {
        Detection::Format(if self.positions > 0 {
            InputFormat::Fen
        } else if self.has_side_line {
            InputFormat::Bcit
        } else if self.digits > 4 && 2 * self.numeric_lines > self.text_lines {
            InputFormat::Abalone95
        } else if is_paused || self.text_lines == 0 {
            return Detection::Undecided;
        } else if self.text_lines == 1 || self.has_title {
            // For a single line, the error of the position parser helps more than "unknown format".
            InputFormat::Fen
        } else {
            return Detection::Unknown(self.first_line);
        })
    }
}

/// Whether text without its white space begins as JSON, XML or HTML does. Moves and positions inside these are not read.
fn is_structured_data(opening: &str) -> bool {
    let object = opening.trim_start_matches('[').strip_prefix("{\"");
    let is_json = object.and_then(|rest| rest.split_once('"')).is_some_and(|(_, after)| after.starts_with(':'));
    let lower = opening.to_ascii_lowercase();
    is_json
        || opening.starts_with("[\"")
        || ["<?xml", "<!doctype", "<html", "<svg", "{\\rtf"].iter().any(|start| lower.starts_with(start))
}
