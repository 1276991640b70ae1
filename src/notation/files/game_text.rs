//! Splits APGN, or a bare list of moves, into games of tags, moves and notes. The moves stay text.

use std::{borrow::Cow, ops::Range};

use super::{
    lines::{Lines, TextLine},
    record::{GameResult, Note, ReadError},
};
use crate::{notation::Quoted, rules::MAX_GAME_PLIES};

const MAX_COMMENT_BYTES: usize = 1 << 20;
const MAX_GAME_BYTES: usize = 16 << 20;
const MAX_TAGS: usize = 1000;

#[derive(Default)]
pub(super) struct GameText {
    pub first_line: u64,
    /// Each with its line.
    pub tags: Vec<(String, String, u64)>,
    /// All the moves' text, run together.
    text: String,
    moves: Vec<(Range<usize>, u64)>,
    pub notes: Vec<(usize, Note)>,
    /// With its line.
    pub result: Option<(GameResult, u64)>,
    /// The first thing that was wrong. The rest of the game is then only skipped.
    pub error: Option<ReadError>,
    bytes: usize,
    /// A blank line has followed the tags, so a further tag begins the next game.
    tags_closed: bool,
    open: Option<OpenNote>,
}

/// A comment or variation that has not ended yet.
struct OpenNote {
    text: String,
    line: u64,
    /// Parentheses that are open; 0 in a plain comment.
    depth: usize,
    in_braces: bool,
}

pub(super) fn is_tag_line(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('[') else { return false };
    let value = rest.trim_start().trim_start_matches(is_tag_letter);
    value.len() < rest.trim_start().len() && value.trim_start().starts_with(is_quote)
}

fn is_tag_letter(symbol: char) -> bool {
    symbol.is_alphanumeric() || matches!(symbol, '_' | '-')
}

/// Word processors curl quotes.
fn is_quote(symbol: char) -> bool {
    matches!(symbol, '"' | '“' | '”' | '„')
}

/// A word without its move number, and that number.
pub(super) fn strip_move_number(word: &str) -> (&str, Option<&str>) {
    let digits = word.len() - word.trim_start_matches(|symbol: char| symbol.is_ascii_digit()).len();
    let rest = word[digits..].trim_start_matches(['.', '…', ')', ':']);
    let is_number = rest.len() < word.len() - digits || rest.is_empty();
    if is_number { (rest.trim_start_matches('-'), Some(&word[..word.len() - rest.len()])) } else { (word, None) }
}

impl GameText {
    /// The next game, or `None` at the end of the input. With `needs_tags`, text before a game's tags is skipped.
    pub fn read(lines: &mut Lines, needs_tags: bool) -> Option<GameText> {
        let mut game = GameText::default();
        while game.result.is_none() {
            let line = match lines.next() {
                None => break,
                Some(Ok(line)) => line,
                Some(Err(error)) => {
                    game.error = Some(error);
                    break;
                }
            };
            let is_tag = is_tag_line(&line.text);
            if needs_tags && game.is_empty() && !is_tag {
                continue;
            }
            let rest =
                if is_tag && game.ends_before_tag(&line.text) { &line.text } else { game.take_line(&line, is_tag) };
            if !rest.is_empty() {
                lines.put_back([Ok(TextLine { number: line.number, text: rest.to_owned() })]);
                break;
            }
            if game.bytes > MAX_GAME_BYTES {
                game.fail(line.number, format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20));
                lines.abandon();
            }
        }
        if let Some(open) = game.open.take() {
            game.fail(
                open.line,
                format!("the {} that opens here is never closed", if open.depth > 0 { "(" } else { "{" }),
            );
        }
        (!game.is_empty()).then_some(game)
    }

    /// Each move's text, with its line.
    pub fn moves(&self) -> impl Iterator<Item = (&str, u64)> {
        self.moves.iter().map(|(range, line)| (&self.text[range.clone()], *line))
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.is_empty() && self.error.is_none()
    }

    fn fail(&mut self, line: u64, cause: String) {
        self.error.get_or_insert(ReadError::at(line, cause));
    }

    fn ends_before_tag(&self, text: &str) -> bool {
        let name = text[1..].trim_start().split(|symbol| !is_tag_letter(symbol)).next().unwrap_or_default();
        let is_repeated = || self.tags.iter().any(|(known, ..)| known.eq_ignore_ascii_case(name));
        // Inside a comment only `Event` is trusted: a brace that is never closed must not swallow the games after it.
        match self.open {
            Some(_) => name == "Event",
            None => !self.moves.is_empty() || ((self.tags_closed || name == "Event") && is_repeated()),
        }
    }

    /// Takes what belongs to this game, and returns the rest.
    fn take_line<'t>(&mut self, line: &'t TextLine, is_tag: bool) -> &'t str {
        let mut rest = line.text.as_str();
        if self.is_empty() {
            (self.first_line, self.bytes) = (line.number, 0);
        }
        self.bytes += rest.len() + 1;
        self.tags_closed |= rest.is_empty();
        if self.open.is_none() && rest.starts_with(['%', '#']) {
            return "";
        }
        while is_tag && self.open.is_none() && is_tag_line(rest) {
            rest = self.take_tag(rest, line.number).trim_start();
        }
        loop {
            rest = self.continue_note(rest).trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == ',');
            let Some(first) = rest.chars().next().filter(|_| self.result.is_none()) else { return rest };
            rest = match first {
                '{' | '(' => {
                    let (depth, in_braces) = (usize::from(first == '('), first == '{');
                    self.open = Some(OpenNote { text: String::new(), line: line.number, depth, in_braces });
                    &rest[1..]
                }
                ';' => {
                    self.note(Note::Comment(rest[1..].trim().to_owned()));
                    ""
                }
                _ => {
                    let end = rest.find(|symbol: char| symbol.is_whitespace() || matches!(symbol, '{' | '(' | ';'));
                    let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
                    if !self.take_word(word, line.number) {
                        return rest;
                    }
                    // People part moves with semicolons too, and then the rest of the line is no comment.
                    after.strip_prefix(';').unwrap_or(after)
                }
            };
        }
    }

    /// Takes the tag at the start of `text`, and returns the rest.
    fn take_tag<'t>(&mut self, text: &'t str, line: u64) -> &'t str {
        let body = text[1..].trim_start();
        let (name, body) = body.split_at(body.len() - body.trim_start_matches(is_tag_letter).len());
        let mut symbols = body.trim_start().chars();
        symbols.next();
        let mut value = String::new();
        while let Some(symbol) = symbols.next() {
            // People leave quotes inside a value unescaped, so only one before the bracket closes it.
            if let Some(rest) = symbols.as_str().trim_start().strip_prefix(']').filter(|_| is_quote(symbol)) {
                if self.tags.len() < MAX_TAGS {
                    self.tags.push((name.to_owned(), value, line));
                } else {
                    self.fail(line, format!("the game has more than the limit of {MAX_TAGS} tags"));
                }
                return rest;
            }
            let is_escape = symbol == '\\' && symbols.as_str().starts_with(['"', '\\']) && symbols.as_str() != "\"]";
            value.extend(if is_escape { symbols.next() } else { Some(symbol) });
        }
        self.fail(line, format!("the tag {} does not end with a quote and a bracket", Quoted(name)));
        ""
    }

    /// Adds to the open note, if there is one, and returns what follows it.
    fn continue_note<'t>(&mut self, text: &'t str) -> &'t str {
        let Some(mut open) = self.open.take() else { return text };
        let end = text.find(|symbol| {
            match symbol {
                '{' | '}' => open.in_braces = symbol == '{',
                '(' if !open.in_braces => open.depth += 1,
                ')' if !open.in_braces => open.depth -= 1,
                _ => {}
            }
            !open.in_braces && open.depth == 0
        });
        if open.text.len() + end.unwrap_or(text.len()) > MAX_COMMENT_BYTES {
            self.fail(open.line, format!("the comment is longer than the limit of {} MiB", MAX_COMMENT_BYTES >> 20));
        } else {
            open.text.push_str(&text[..end.unwrap_or(text.len())]);
        }
        let Some(end) = end else {
            open.text.push(' ');
            self.open = Some(open);
            return "";
        };
        let words = open.text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.note(if text[end..].starts_with(')') { Note::Variation(words) } else { Note::Comment(words) });
        &text[end + 1..]
    }

    fn note(&mut self, note: Note) {
        if self.error.is_none() {
            self.notes.push((self.moves.len(), note));
        }
    }

    /// False if the word begins another game.
    fn take_word(&mut self, word: &str, line: u64) -> bool {
        let word =
            if word.is_ascii() { Cow::Borrowed(word) } else { word.replace(['–', '—', '−', '‑'], "-").into() };
        let word = word.trim_end_matches(',');
        if let Some(result) = GameResult::parse(word) {
            self.result = Some((result, line));
            return true;
        }
        let (word, number) = strip_move_number(word);
        if matches!(number, Some("1." | "1)")) && self.tags.is_empty() && self.moves.len() >= 2 {
            return false;
        }
        let (written, mark) =
            word.split_at(if word.starts_with('$') { 0 } else { word.trim_end_matches(['!', '?']).len() });
        // `c3-c5,d4` is one move, but `a1b2,i5h5` is two.
        let is_list = written.contains(',') && written.split(',').all(|part| part.len() >= 4);
        for written in written.split(|symbol| is_list && symbol == ',').filter(|written| !written.is_empty()) {
            if self.moves.len() < MAX_GAME_PLIES {
                let start = self.text.len();
                self.text.push_str(written.trim_end_matches(['+', '#']));
                self.moves.push((start..self.text.len(), line));
            } else {
                self.fail(line, format!("the game has more than the limit of {MAX_GAME_PLIES} plies"));
            }
        }
        if !mark.is_empty() {
            self.note(Note::Mark(mark.to_owned()));
        }
        true
    }
}
