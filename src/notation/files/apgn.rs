//! Writes APGN, which is PGN for Abalone.

use std::fmt::Write;

use super::{
    record::Record,
    tags::{self, is_line_breaking},
    words::is_mark,
};
use crate::{
    notation::{
        moves::Notation,
        tree::{NodeId, Note, Step},
    },
    rules::{Color, Move, Position},
};

const LINE_WIDTH: usize = 80;

/// The game's text, with a blank line after it.
pub(super) fn write(record: &Record, notation: Notation) -> String {
    let (tree, mut text) = (&record.tree, String::new());
    tags::write(&mut text, record, notation);
    text.push('\n');

    let mut out = LineWrapper { line_start: text.len(), text, word: String::new(), needs_number: true, depth: 0 };
    tree.notes(NodeId::ROOT).iter().for_each(|note| out.push_note(note));
    for step in tree.walk() {
        match step {
            Step::Open => out.open(),
            Step::Close => out.close(),
            Step::Move(node) => {
                let (Some(parent), Some(played)) = (tree.parent(node), tree.played(node)) else { continue };
                out.push_move(tree.position(parent), played, notation, tree.notes(node));
            }
        }
    }
    let _ = write!(out.word, "{}", record.written_result());
    out.end_word();
    out.text + "\n\n"
}

struct LineWrapper {
    text: String,
    line_start: usize,
    /// The text that is being built up, which will not be broken across lines.
    word: String,
    /// A comment or variation follows the last move, so the next move gets a number even if it is White's.
    needs_number: bool,
    /// How many variations are open.
    depth: usize,
}

impl LineWrapper {
    fn end_word(&mut self) {
        let length = self.text.len() - self.line_start;
        if length > 0 && length + 1 + self.word.len() > LINE_WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if length > 0 {
            self.text.push(' ');
        }
        self.text.push_str(&self.word);
        self.word.clear();
    }

    fn open(&mut self) {
        self.word.push('(');
        self.depth += 1;
        self.needs_number = true;
    }

    fn close(&mut self) {
        self.text.push(')');
        self.depth -= 1;
        self.needs_number = true;
    }

    fn push_move(&mut self, before: &Position, played: Move, notation: Notation, notes: &[Note]) {
        let is_introduction = |note: &&Note| matches!(note, Note::Introduction(_));
        notes.iter().filter(is_introduction).for_each(|note| self.push_note(note));
        let (number, written) = (before.move_number.max(1), notation.write(played));
        let _ = match (before.side, std::mem::take(&mut self.needs_number)) {
            (Color::Black, _) => write!(self.word, "{number}. {written}"),
            (Color::White, true) => write!(self.word, "{number}... {written}"),
            (Color::White, false) => write!(self.word, "{written}"),
        };
        let mut notes = notes.iter().filter(|note| !is_introduction(note)).peekable();
        let is_suffix = |mark: &str| is_mark(mark) && mark.starts_with(['!', '?']);
        if let Some(Note::Mark(mark)) = notes.next_if(|note| matches!(note, Note::Mark(mark) if is_suffix(mark))) {
            self.word.push_str(mark);
        }
        self.end_word();
        notes.for_each(|note| self.push_note(note));
    }

    /// A note stays on one line, so that none of its text can begin a line and pass for a tag. One that would not read
    /// back as its own kind is written as a comment.
    fn push_note(&mut self, note: &Note) {
        // Braces cannot hold a `}`, but a comment from a semicolon to the end of its line can. Inside a variation, the
        // reader would take a `)` in such a comment for the variation's end.
        if let Note::Comment(text) | Note::Introduction(text) = note
            && text.contains('}')
            && (self.depth == 0 || !text.contains(')'))
        {
            let _ = write!(self.word, "; {}", text.replace(is_line_breaking, " "));
            self.end_word();
            self.text.push('\n');
            (self.line_start, self.needs_number) = (self.text.len(), true);
            return;
        }
        let _ = match note {
            Note::Mark(mark) if is_mark(mark) => write!(self.word, "{mark}"),
            Note::Unplayable(text) if is_balanced(text) => {
                write!(self.word, "({})", text.replace(is_line_breaking, " "))
            }
            Note::Mark(text) | Note::Unplayable(text) | Note::Comment(text) | Note::Introduction(text) => {
                write!(self.word, "{{{}}}", text.replace('}', ")").replace(is_line_breaking, " "))
            }
        };
        self.needs_number |= self.word.ends_with([')', '}']);
        self.end_word();
    }
}

/// Whether the text can stand between parentheses without closing them early or leaving them open.
fn is_balanced(text: &str) -> bool {
    let mut in_braces = false;
    let depth = text.chars().try_fold(0_usize, |depth, symbol| {
        in_braces = symbol == '{' || (in_braces && symbol != '}');
        match symbol {
            '(' if !in_braces => Some(depth + 1),
            ')' if !in_braces => depth.checked_sub(1),
            _ => Some(depth),
        }
    });
    depth == Some(0) && !in_braces
}
