//! Splits one line of play into its moves and notes. The moves and the variations stay text.

use std::ops::Range;

use super::{
    error::{Cause, ReadError},
    limit::Limit,
    numbering::WrittenNumber,
    record::GameResult,
    warning::{Doubt, Excerpt},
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
    /// The brace that closes the current comment has been seen on a later line.
    will_close: bool,
}

#[derive(Default)]
pub(super) struct MoveText {
    /// All the items' text, run together.
    text: String,
    items: Vec<Item>,
    pub plies: usize,
    /// The last number before each move that has one.
    numbers: Vec<WrittenNumber>,
    /// With its line.
    pub result: Option<(GameResult, u64)>,
    /// The first thing that was wrong. The rest is then only skipped.
    pub error: Option<ReadError>,
    /// Warnings about text that was made a comment, each with its line.
    pub doubts: Vec<(Doubt, u64)>,
    /// A new move 1 begins another game, as it does where games have no tags.
    pub ends_at_first_move: bool,
    open: Option<OpenNote>,
}

impl MoveText {
    /// Each item with its text and its line.
    pub fn items(&self) -> impl Iterator<Item = (Kind, &str, u64)> {
        self.items.iter().map(|item| (item.kind, self.text_of(item), item.line))
    }

    /// Each move's text, with its line.
    pub fn moves(&self) -> impl Iterator<Item = (&str, u64)> {
        self.items().filter(|(kind, ..)| *kind == Kind::Move).map(|(_, text, line)| (text, line))
    }

    /// The numbers that stand before moves. One after the last move numbers nothing.
    pub fn numbers(&self) -> &[WrittenNumber] {
        let is_dangling = self.numbers.last().is_some_and(|last| last.ply >= self.plies);
        &self.numbers[..self.numbers.len() - usize::from(is_dangling)]
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether a comment or a variation goes on to the next line.
    pub fn is_in_note(&self) -> bool {
        self.open.is_some()
    }

    /// Whether a comment in braces is open, and it is not known yet that it will be closed.
    pub fn may_lack_brace(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.in_braces && !open.will_close)
    }

    /// Records that the open comment is closed on a later line.
    pub fn expect_brace(&mut self) {
        self.open.iter_mut().for_each(|open| open.will_close = true);
    }

    pub fn is_brace_expected(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.will_close)
    }

    /// Warns of the first comment that holds moves which may have been meant to be played.
    pub fn warn_of_moves_in_comment(&mut self, text: &str, line: u64) {
        if self.doubts.is_empty() {
            self.doubts.push((Doubt::MovesInComment(Excerpt::new(text, line).text), line));
        }
    }

    /// Makes a comment of words such as "White resigns" that stand after the last move. A word with a digit may be a
    /// mistyped move, and stays one.
    pub fn make_closing_words_a_comment(&mut self) {
        let is_last_move = |item: &Item| {
            item.kind == Kind::Move
                && self.text_of(item).contains(|symbol: char| !symbol.is_alphabetic() && symbol != '\'')
        };
        let tail = self.items.split_off(self.items.iter().rposition(is_last_move).map_or(0, |at| at + 1));
        let (words, notes): (Vec<_>, Vec<_>) = tail.into_iter().partition(|item| item.kind == Kind::Move);
        self.items.extend(notes);
        if let Some(first) = words.first() {
            let comment = words.iter().map(|word| self.text_of(word)).collect::<Vec<_>>().join(" ");
            self.plies -= words.len();
            self.numbers.retain(|number| number.ply < self.plies);
            self.take_remark(&comment, first.line);
            self.doubts.push((Doubt::ClosingWords(Excerpt::new(&comment, first.line).text), first.line));
        }
    }

    fn text_of(&self, item: &Item) -> &str {
        &self.text[item.range.start as usize..item.range.end as usize]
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
                    self.open = Some(OpenNote { start: self.text.len(), line, depth, in_braces, will_close: false });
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
            ([b'a'..=b'z', ..], [] | [b' ', b'0'..=b'9' | b'a'..=b'z', ..]) => self.push_move(word, line),
            ([b'2'..=b'9'] | [b'1'..=b'9', b'0'..=b'9'], [b'.', b' ', ..]) => {
                self.push_number(word.parse().ok(), line);
                return Some(&after[2..]);
            }
            _ => return None,
        }
        Some(after.get(1..).unwrap_or_default())
    }

    fn push_number(&mut self, value: Option<u32>, line: u64) {
        if let Some(value) = value.filter(|_| self.error.is_none()) {
            self.numbers.pop_if(|last| last.ply == self.plies);
            self.numbers.push(WrittenNumber { value, ply: self.plies, line });
        }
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
            self.warn_of_moves_in_comment(text, line);
        }
        if text.len() > Limit::CommentBytes.most() {
            self.fail(line, Cause::Limit(Limit::CommentBytes));
        } else if !text.is_empty() {
            let start = self.text.len();
            self.push_words(start, text);
            self.close_item(Kind::Comment, start, line);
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
                '{' | '}' => (open.in_braces, open.will_close) = (symbol == '{', false),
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
            // A variation is kept on one line, with its comments in braces. Only one that holds a brace needs its line end.
            if remark.contains('}') {
                self.push_words(open.start, after);
                self.text.push('\n');
            } else {
                self.push_words(open.start, &format!("{{{}}}", remark.trim()));
            }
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
            // A score says more than the result that it stands for.
            if GameResult::of_score(word).is_some() {
                self.push(Kind::Comment, word, line);
            }
            return true;
        }
        let (number, word) = words::split_number(word);
        if self.ends_at_first_move && self.plies >= 2 && number.is_some_and(|number| number.is_first(begins_line)) {
            return false;
        }
        self.push_number(number.and_then(|number| number.value), line);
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
