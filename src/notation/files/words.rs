//! The words of a list of moves, and telling a line of them from a line of prose.

use std::borrow::Cow;

use super::record::GameResult;

/// The signs by which annotators judge a position.
const POSITION_MARKS: [&str; 12] = ["=", "+=", "=+", "+-", "-+", "+/-", "-/+", "±", "∓", "⩲", "⩱", "∞"];

/// What word processors and people put in place of a hyphen.
const DASHES: [char; 5] = ['–', '—', '−', '‑', '→'];
/// A label before a game's moves is no longer than this. The bound keeps a line of many games from being searched
/// to its end for each of them.
const MAX_LABEL_CHARS: usize = 400;

pub(super) fn is_mark(word: &str) -> bool {
    match word.strip_prefix('$') {
        Some(digits) => !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()),
        None => {
            (!word.is_empty() && word.bytes().all(|byte| matches!(byte, b'!' | b'?'))) || POSITION_MARKS.contains(&word)
        }
    }
}

/// White space, and what tables put between and around cells.
pub(super) fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | '|' | '"')
}

/// The first word of a text that begins with one, and the rest. A move such as `A1 - B2` is one word.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let ends_word = |&(at, symbol): &(usize, char)| match symbol {
        // `c3-c5,d4` is one move, but `a1b2,i5h5` is two.
        ',' => !is_lone_cell(&text[at + 1..]),
        ' ' | '\u{a0}' => !is_inside_move(&text[..at], &text[at..]),
        _ => !symbol.is_ascii_alphanumeric() && (is_separator(symbol) || matches!(symbol, '{' | '(' | ';')),
    };
    text.split_at(text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at))
}

/// Whether the space between two texts is beside a dash that joins two cells.
fn is_inside_move(before: &str, after: &str) -> bool {
    let is_joint = |symbol: &char| matches!(symbol, ' ' | '\u{a0}' | '-') || DASHES.contains(symbol);
    let back: usize = before.chars().rev().take(4).take_while(is_joint).map(char::len_utf8).sum();
    let ahead: usize = after.chars().take(7).take_while(is_joint).map(char::len_utf8).sum();
    let ((first, joint_start), (joint_end, second)) = (before.split_at(before.len() - back), after.split_at(ahead));
    let has_dash = !joint_start.trim().is_empty() || !joint_end.trim().is_empty();
    has_dash
        && is_cell(second)
        && matches!(first.as_bytes(), [.., letter, b'0'..=b'9'] if letter.is_ascii_alphabetic())
        && !is_whole_move(first, second)
}

/// In `a1-b2 - i5-h5` the middle dash separates two moves, since no move has four cells.
fn is_whole_move(first: &str, second: &str) -> bool {
    let has_two_cells = first.bytes().rev().take(12).filter(u8::is_ascii_alphabetic).count() >= 2;
    has_two_cells && second[2..].starts_with(|next| next == '-' || DASHES.contains(&next))
}

/// Skips a quote or semicolon that touches the end of a word. Such a semicolon separates moves, and begins no comment.
pub(super) fn after_separator(after_word: &str) -> &str {
    after_word.trim_start_matches(['"', ';'])
}

/// The length of the bullet or the signs of quotation with which a line of a list or of a reply begins.
pub(super) fn bullet_length(line: &str) -> usize {
    let unquoted = line.trim_start_matches(['>', ' ']);
    let item = ["- ", "* ", "• "].iter().find_map(|bullet| unquoted.strip_prefix(bullet));
    // A star is also a result, so it counts as a bullet only before moves.
    line.len() - item.filter(|item| WordCounts::of(item).is_moves()).unwrap_or(unquoted).len()
}

/// Whether the text begins with a cell, and no letter or digit follows it.
fn is_cell(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b'0'..=b'9', rest @ ..] if letter.is_ascii_alphabetic()
        && !rest.first().is_some_and(u8::is_ascii_alphanumeric))
}

fn is_lone_cell(text: &str) -> bool {
    is_cell(text) && !text[2..].starts_with('-')
}

/// Drops the characters without width that web pages leave in copied text.
pub(super) fn without_invisible(text: &str) -> String {
    text.replace(['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'], "")
}

/// A word without spaces or invisible characters, and with plain hyphens for other dashes.
pub(super) fn plain(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii() && byte != b' ') {
        return Cow::Borrowed(word);
    }
    without_invisible(word).replace(DASHES, "-").replace(char::is_whitespace, "").into()
}

/// A move's number: `7`, `7.`, `7)`, `7...`, or with a letter for the side as in `7x.` and `7y.`.
#[derive(Clone, Copy)]
pub(super) struct MoveNumber<'t> {
    pub value: Option<u32>,
    /// What follows the digits.
    pub sign: &'t str,
}

impl MoveNumber<'_> {
    /// Whether it is the number of a game's first move. A bare `1` is so only at the start of a row.
    pub fn is_first(self, begins_line: bool) -> bool {
        let is_blacks = matches!(self.sign, "." | ")" | "x." | "X.") || (begins_line && self.sign.is_empty());
        self.value == Some(1) && is_blacks
    }
}

/// A word's move number, if it has one, and the rest of it.
pub(super) fn split_number(word: &str) -> (Option<MoveNumber<'_>>, &str) {
    const SIGNS: [char; 4] = ['.', '…', ')', ':'];
    let (digits, after) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
    let has_side = !digits.is_empty() && matches!(after.as_bytes(), [b'x' | b'y' | b'X' | b'Y', b'.', ..]);
    let rest = after[usize::from(has_side)..].trim_start_matches(SIGNS);
    if rest.len() == after.len() && !rest.is_empty() {
        return (None, word);
    }
    let rest = rest.trim_start_matches('-');
    (Some(MoveNumber { value: digits.parse().ok(), sign: &after[..after.len() - rest.len()] }), rest)
}

/// Whether a word without its number looks like a move, even a mistyped one or one in other coordinates.
fn resembles_move(word: &str) -> bool {
    let word = word.trim_end_matches(['!', '?', '+', '#', '.', ')']).as_bytes();
    let cells = word.windows(2).filter(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit()).count();
    let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
    matches!(word, [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..])
        && (4..=9).contains(&word.len())
        && digits <= 3
        && (cells >= 2 || word.len() == 4)
}

/// How many of a line's words, outside its comments and variations, are of each kind.
#[derive(Default)]
pub(super) struct WordCounts {
    pub moves: usize,
    /// Move numbers, marks and results.
    pub signs: usize,
    pub others: usize,
    /// The first word has a move number.
    pub is_numbered: bool,
}

impl WordCounts {
    /// Only this many words are counted, which is enough to tell moves from prose.
    const MAX_WORDS: usize = 40;

    pub fn of(line: &str) -> WordCounts {
        let (mut counts, mut rest) = (WordCounts::default(), line);
        while counts.moves + counts.signs + counts.others < WordCounts::MAX_WORDS {
            rest = rest.trim_start_matches(is_separator);
            rest = match rest.chars().next() {
                None | Some(';') => break,
                Some('{') => rest.split_once('}').map_or("", |(_, after)| after),
                Some('(') => after_parentheses(rest),
                Some(_) => {
                    let (word, after) = split_word(rest);
                    counts.count(&plain(word));
                    after_separator(after)
                }
            };
        }
        counts
    }

    fn count(&mut self, word: &str) {
        if GameResult::parse(word).is_some() || is_mark(word) {
            self.signs += 1;
            return;
        }
        let (number, rest) = split_number(word);
        let is_move = resembles_move(rest);
        // A date or a time is not a numbered move.
        let is_number = number.is_some() && (is_move || !rest.starts_with(|first: char| first.is_ascii_digit()));
        self.is_numbered |= is_number && self.moves + self.signs + self.others == 0;
        self.signs += usize::from(is_number);
        self.moves += usize::from(is_move);
        self.others += usize::from(!is_move && !rest.is_empty());
    }

    /// Whether the line is mostly moves and what goes with them.
    pub fn is_moves(&self) -> bool {
        self.moves > 0 && self.moves + self.signs > self.others
    }
}

fn after_parentheses(text: &str) -> &str {
    let (mut depth, mut in_braces) = (0, false);
    let end = text.find(|symbol| {
        in_braces = symbol == '{' || (in_braces && symbol != '}');
        depth += if in_braces { 0 } else { i32::from(symbol == '(') - i32::from(symbol == ')') };
        depth == 0
    });
    end.map_or("", |end| &text[end + 1..])
}

/// Whether at least `count` words of the line, in brackets or not, look like moves.
pub(super) fn holds_moves(line: &str, count: usize) -> bool {
    let words = line.split(|symbol| is_separator(symbol) || "{}()[];'".contains(symbol));
    words.filter(|word| resembles_move(split_number(&plain(word)).1)).take(count).count() == count
}

/// Where the moves begin in a line such as `German daisy: 1. b1c2 h4g4`, or in the protocol's `position`.
pub(super) fn after_label(line: &str) -> Option<usize> {
    let label = &line[..line.char_indices().nth(MAX_LABEL_CHARS).map_or(line.len(), |(at, _)| at)];
    let before_one = label.find(" 1.").map(|at| (at + 1, 1));
    let in_command = label.strip_prefix("position ").and_then(|_| label.find(" moves ")).map(|at| (at + 7, 1));
    let after_colon = label.find(": ").map(|at| (at + 2, 2));
    let is_list = |&(at, least): &(usize, usize)| {
        let counts = WordCounts::of(&line[at..]);
        counts.moves >= least
            && counts.others == 0
            && !holds_moves(&line[..at], 1)
            && WordCounts::of(&line[..at]).others > 0
    };
    [before_one, in_command, after_colon]
        .into_iter()
        .flatten()
        .find(is_list)
        .map(|(at, _)| at)
        .filter(|&at| !line[..at].contains(['{', ';']))
}

/// The result in a tag or a table's cell, which may have spaces, other dashes or a colon.
pub(super) fn tagged_result(value: &str) -> Option<GameResult> {
    GameResult::parse(&plain(value).replace(':', "-"))
}
