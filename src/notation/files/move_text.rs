//! Splits one line of play into its moves and notes. The moves and the variations stay text.

use std::ops::Range;

use super::{
    error::{Cause, ReadError},
    limit::Limit,
    record::GameResult,
    words::{self, WordCounts, is_separator},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Move,
    Mark,
    Comment,
    Variation,
}

struct Item {
    kind: Kind,
    range: Range<u32>,
    line: u64,
}

/// A comment or variation that has not ended yet.
struct OpenNote {
    /// Where its text begins.
    start: usize,
    line: u64,
    /// Parentheses that are open; 0 in a plain comment.
    depth: usize,
    in_braces: bool,
}

#[derive(Default)]
pub(super) struct MoveText {
    /// All the items' text, run together.
    text: String,
    items: Vec<Item>,
    pub plies: usize,
    /// The number before the first move.
    pub first_number: Option<u32>,
    /// With its line.
    pub result: Option<(GameResult, u64)>,
    /// The first thing that was wrong. The rest is then only skipped.
    pub error: Option<ReadError>,
    /// A comment after a semicolon that is all moves, with its line.
    pub moves_in_comment: Option<(String, u64)>,
    /// A new move 1 begins another game, as it does where games have no tags.
    pub ends_at_first_move: bool,
    open: Option<OpenNote>,
}

impl MoveText {
    /// Each item with its text and its line.
    pub fn items(&self) -> impl Iterator<Item = (Kind, &str, u64)> {
        self.items
            .iter()
            .map(|item| (item.kind, &self.text[item.range.start as usize..item.range.end as usize], item.line))
    }

    /// Each move's text, with its line.
    pub fn moves(&self) -> impl Iterator<Item = (&str, u64)> {
        self.items().filter(|(kind, ..)| *kind == Kind::Move).map(|(_, text, line)| (text, line))
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether a comment or a variation goes on to the next line.
    pub fn is_in_note(&self) -> bool {
        self.open.is_some()
    }

    pub fn fail(&mut self, line: u64, cause: Cause) {
        self.error.get_or_insert(ReadError::at(line, cause));
    }

    /// Says that no more lines will come.
    pub fn finish(&mut self) {
        if let Some(open) = self.open.take() {
            self.fail(open.line, Cause::Unclosed(if open.depth > 0 { '(' } else { '{' }));
        }
    }

    /// Takes a line's moves and notes, and after the result only its notes. It returns the rest.
    pub fn take<'t>(&mut self, text: &'t str, line: u64) -> &'t str {
        let (mut rest, mut begins_line) = (text, true);
        loop {
            while let Some(after) = self.take_plain_word(rest, line) {
                (rest, begins_line) = (after, false);
            }
            rest = self.continue_note(rest).trim_start_matches(is_separator);
            rest = match rest.chars().next() {
                None => return rest,
                Some(first @ ('{' | '(')) => {
                    let (depth, in_braces) = (usize::from(first == '('), first == '{');
                    self.open = Some(OpenNote { start: self.text.len(), line, depth, in_braces });
                    &rest[1..]
                }
                Some(';') => {
                    self.take_remark(rest.trim_start_matches(';').trim(), line);
                    ""
                }
                Some(_) if self.result.is_some() => return rest,
                Some(_) => {
                    let (word, after) = words::split_word(rest);
                    if !self.take_word(&words::plain(word), line, std::mem::take(&mut begins_line)) {
                        return rest;
                    }
                    words::after_separator(after)
                }
            };
        }
    }

    /// A short cut for nearly every word of a game file: a bare move, or a number such as `12.` after the first.
    fn take_plain_word<'t>(&mut self, text: &'t str, line: u64) -> Option<&'t str> {
        if self.plies == 0 || self.open.is_some() || self.result.is_some() {
            return None;
        }
        let (word, after) = text.split_at(text.bytes().take_while(u8::is_ascii_alphanumeric).count());
        match (word.as_bytes(), after.as_bytes()) {
            ([b'a'..=b'z', ..], [] | [b' ', ..]) => self.push_move(word, line),
            ([b'2'..=b'9'] | [b'1'..=b'9', b'0'..=b'9'], [b'.', b' ', ..]) => return Some(&after[2..]),
            _ => return None,
        }
        Some(after.get(1..).unwrap_or_default())
    }

    fn push_move(&mut self, written: &str, line: u64) {
        self.plies += 1;
        if self.plies > Limit::Plies.most() {
            self.fail(line, Cause::Limit(Limit::Plies));
        }
        self.push(Kind::Move, written, line);
    }

    /// Takes a comment that runs to the end of its line.
    pub fn take_remark(&mut self, text: &str, line: u64) {
        let counts = WordCounts::of(text);
        if counts.moves > 0 && counts.others == 0 {
            self.moves_in_comment.get_or_insert((text.to_owned(), line));
        }
        if text.len() > Limit::CommentBytes.most() {
            self.fail(line, Cause::Limit(Limit::CommentBytes));
        } else if !text.is_empty() {
            self.push(Kind::Comment, text, line);
        }
    }

    /// Adds to the open note, if there is one, and returns what follows it.
    fn continue_note<'t>(&mut self, text: &'t str) -> &'t str {
        let Some(mut open) = self.open.take() else { return text };
        // A semicolon begins a comment only if no parenthesis closes after it on its line.
        let (mut next_close, mut follows_space) = (0, true);
        let end = text.char_indices().find(|&(at, symbol)| {
            let follows_space = std::mem::replace(&mut follows_space, symbol.is_whitespace());
            match symbol {
                '{' | '}' => open.in_braces = symbol == '{',
                '(' if !open.in_braces => open.depth += 1,
                ')' if !open.in_braces => open.depth -= 1,
                ';' if !open.in_braces && follows_space && next_close <= at => match text[at..].find(')') {
                    Some(distance) => next_close = at + distance,
                    None => return true,
                },
                _ => {}
            }
            !open.in_braces && open.depth == 0
        });
        let (inside, after) = text.split_at(end.map_or(text.len(), |(at, _)| at));
        self.push_words(open.start, inside);
        if let Some(remark) = after.strip_prefix(';') {
            // A variation is kept on one line, where a comment needs its braces.
            self.push_words(open.start, &format!("{{{}}}", remark.trim().replace('}', ")")));
        }
        let is_comment = after.starts_with('}') || (open.depth == 0 && after.is_empty());
        if is_comment && self.text.len() - open.start > Limit::CommentBytes.most() {
            self.fail(open.line, Cause::Limit(Limit::CommentBytes));
        }
        let Some(rest) = after.strip_prefix(['}', ')']) else {
            self.open = Some(open);
            return "";
        };
        self.close_item(if is_comment { Kind::Comment } else { Kind::Variation }, open.start, open.line);
        rest
    }

    /// Adds to the note that begins at `start`, with one space between each two words.
    fn push_words(&mut self, start: usize, text: &str) {
        for word in text.split_whitespace().take_while(|_| self.error.is_none()) {
            self.text.extend((self.text.len() > start).then_some(' '));
            self.text.push_str(word);
        }
    }

    fn push(&mut self, kind: Kind, text: &str, line: u64) {
        if self.error.is_none() {
            self.text.push_str(text);
            self.close_item(kind, self.text.len() - text.len(), line);
        }
    }

    fn close_item(&mut self, kind: Kind, start: usize, line: u64) {
        if self.items.len() >= Limit::Items.most() {
            self.fail(line, Cause::Limit(Limit::Items));
        } else if self.error.is_none() {
            self.items.push(Item { kind, range: start as u32..self.text.len() as u32, line });
        }
    }

    /// False if the word begins another game.
    fn take_word(&mut self, word: &str, line: u64, begins_line: bool) -> bool {
        if let Some(result) = GameResult::parse(word) {
            self.result = Some((result, line));
            return true;
        }
        let (number, word) = words::split_number(word);
        match number {
            Some(number) if self.plies == 0 => self.first_number = self.first_number.or(number.value),
            Some(number) if self.ends_at_first_move && self.plies >= 2 && number.is_first(begins_line) => return false,
            _ => {}
        }
        let length = match word.starts_with(|first: char| first.is_ascii_alphabetic()) {
            false if words::is_mark(word) => 0,
            _ => word.trim_end_matches(['!', '?']).len(),
        };
        let (written, mark) = word.split_at(length);
        if !written.is_empty() {
            self.push_move(written.trim_end_matches(['+', '#', '.']), line);
        }
        if !mark.is_empty() {
            self.push(Kind::Mark, mark, line);
        }
        true
    }
}
