//! Splits a file into games: their tags, their moves as text, and the prose around them.

use super::{
    error::{Cause, ReadError},
    heading::Heading,
    limit::Limit,
    lines::{Lines, TextLine},
    move_text::MoveText,
    tags,
    warning::{Doubt, Warnings},
    words::{self, WordCounts},
};
use crate::{notation::position::resembles_board, rules::Color};

#[derive(Default)]
pub(super) struct GameText {
    pub first_line: u64,
    pub last_line: u64,
    /// Each with its line.
    pub tags: Vec<(String, String, u64)>,
    pub moves: MoveText,
    /// The last line above the moves that names a start.
    pub heading: Option<Heading>,
    bytes: usize,
    /// A blank line has followed the tags, so a further tag begins the next game.
    tags_closed: bool,
    /// Lines of prose since the last move. What comes next shows whether they head another game.
    prose: Vec<TextLine>,
}

impl GameText {
    /// The next game, or `None` at the end of the input. `side` is for a heading's position that has none.
    pub fn read(lines: &mut Lines, side: Color, warnings: &mut Warnings) -> Option<GameText> {
        let mut game = GameText::default();
        while game.moves.result.is_none() || game.moves.is_in_note() {
            let rest = match lines.next() {
                None => {
                    let prose = game.prose.drain(..).filter(|line| !line.text.starts_with('#'));
                    prose.for_each(|line| warnings.add(line.number, Doubt::Skipped(line.text)));
                    break;
                }
                Some(Ok(line)) => game.take_line(line, side, warnings),
                Some(Err(error)) => {
                    game.moves.error = Some(error);
                    break;
                }
            };
            if game.is_too_long(lines) {
                return Some(game);
            } else if game.is_empty() {
                // A result with no game before it ends nothing.
                game.moves.result = None;
                lines.put_back(rest.map(Ok));
            } else if let Some(rest) = rest {
                lines.put_back(game.prose.drain(..).chain([rest]).map(Ok).collect::<Vec<_>>());
                return Some(game);
            }
        }
        game.take_last_comments(lines);
        game.moves.finish();
        if game.is_empty() {
            game.moves.items().for_each(|(_, text, line)| warnings.add(line, Doubt::Skipped(text.to_owned())));
            game.heading.take().into_iter().for_each(|heading| skip_heading(heading, warnings));
        }
        (!game.is_empty()).then_some(game)
    }

    /// A tag's value and its line, unless it is missing or says nothing.
    pub fn tag(&self, name: &str) -> Option<(&str, u64)> {
        let values = self.tags.iter().filter(|(known, ..)| known.eq_ignore_ascii_case(name));
        values.map(|(_, value, line)| (value.trim(), *line)).find(|(value, _)| !matches!(*value, "" | "?"))
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.plies == 0 && self.moves.error.is_none()
    }

    fn is_too_long(&mut self, lines: &mut Lines) -> bool {
        let is_too_long = self.bytes > Limit::GameBytes.most();
        if is_too_long {
            self.moves.error = Some(ReadError::at(self.last_line, Cause::Limit(Limit::GameBytes)));
            lines.abandon();
        }
        is_too_long
    }

    /// Takes what belongs to this game, and returns the rest.
    fn take_line(&mut self, mut line: TextLine, side: Color, warnings: &mut Warnings) -> Option<TextLine> {
        if !self.moves.is_in_note() {
            line.text.drain(..words::bullet_length(&line.text));
        }
        let tag_name = tags::split_name(&line.text).map(|(name, _)| name);
        if tag_name.is_some_and(|name| self.ends_before_tag(name)) {
            self.moves.finish();
            return Some(line);
        }
        self.tags_closed |= line.text.is_empty() && !self.tags.is_empty();
        if self.moves.is_in_note() {
            return self.take_moves(line, 0);
        } else if line.text.is_empty() || line.text.starts_with('%') {
            return None;
        } else if tag_name.is_some() {
            let taken = self.take_tags(&line);
            return self.take_moves(line, taken);
        } else if self.moves.plies == 0
            && !line.text.starts_with('#')
            && let Some(at) = words::after_label(&line.text)
        {
            let moves = line.text.split_off(at);
            self.take_prose(TextLine { text: std::mem::replace(&mut line.text, moves), ..line }, side, warnings);
        } else if !self.is_moves(&line.text) {
            if self.moves.plies == 0 {
                self.take_prose(line, side, warnings);
            } else if line.text.starts_with('#') || words::after_label(&line.text).is_none() {
                self.bytes += line.text.len() + size_of::<TextLine>();
                self.prose.push(line);
            } else {
                return Some(line);
            }
            return None;
        }
        if !self.prose.is_empty() {
            let first_word = words::split_word(line.text.trim_start_matches(words::is_separator)).0;
            if words::split_number(first_word).0.is_some_and(|number| number.is_first(true)) {
                return Some(line);
            }
            // With prose in their midst the moves cannot be trusted, so it gets the error of a move that is not one.
            for prose in self.prose.drain(..).filter(|prose| !prose.text.starts_with('#')) {
                self.moves.take(&prose.text, prose.number);
            }
        }
        self.take_moves(line, 0)
    }

    fn ends_before_tag(&self, name: &str) -> bool {
        let is_repeated = || self.tags.iter().any(|(known, ..)| known.eq_ignore_ascii_case(name));
        // Inside a comment only `Event` is trusted: a brace that is never closed must not swallow the games after it.
        match self.moves.is_in_note() {
            true => name == "Event",
            false => self.moves.plies > 0 || ((self.tags_closed || name == "Event") && is_repeated()),
        }
    }

    /// Whether a line belongs to the list of moves. Inside a game, less is enough to show it.
    fn is_moves(&self, text: &str) -> bool {
        if text.starts_with('#') {
            return false;
        } else if self.moves.plies > 0
            && text.starts_with(|first: char| first.is_ascii_digit())
            && self.prose.is_empty()
            && !self.tags.is_empty()
        {
            // The usual line of a game file needs no census.
            return true;
        }
        let counts = WordCounts::of(text);
        let is_only_notes = counts.moves + counts.others == 0;
        match self.is_empty() {
            true => counts.is_moves() || (is_only_notes && counts.signs == 0 && text.starts_with('{')),
            false if self.moves.plies == 0 && text.starts_with('[') => true,
            false if is_only_notes || counts.is_numbered => true,
            false => counts.moves > 0 && words::after_label(text).is_none(),
        }
    }

    /// Takes a line that stands above the moves.
    fn take_prose(&mut self, line: TextLine, side: Color, warnings: &mut Warnings) {
        let heading = Heading::of(&line.text, line.number, side);
        let is_out_of_place = heading.is_none() && !self.is_empty();
        if let Some(earlier) = heading.and_then(|heading| self.heading.replace(heading)) {
            skip_heading(earlier, warnings);
        }
        if !line.text.starts_with('#') && (is_out_of_place || words::holds_move(&line.text)) {
            warnings.add(line.number, Doubt::Skipped(line.text));
        }
    }

    /// Takes the tags at the start of a line, and returns their length.
    fn take_tags(&mut self, line: &TextLine) -> usize {
        self.begin(line.number);
        let mut rest = line.text.as_str();
        while let Some((name, text)) = tags::split_name(rest) {
            rest = match tags::split_value(name, text) {
                Ok((value, after)) if self.tags.len() < Limit::Tags.most() => {
                    self.tags.push((name.to_owned(), value, line.number));
                    after.trim_start()
                }
                failure => {
                    self.moves.fail(line.number, failure.err().unwrap_or(Cause::Limit(Limit::Tags)));
                    ""
                }
            };
        }
        line.text.len() - rest.len()
    }

    fn begin(&mut self, line: u64) {
        if self.is_empty() {
            self.first_line = line;
        }
    }

    /// Takes a line from the byte `from` on, and returns what begins another game.
    fn take_moves(&mut self, line: TextLine, from: usize) -> Option<TextLine> {
        self.begin(line.number);
        (self.last_line, self.bytes) = (line.number, self.bytes + line.text.len() + 1);
        self.moves.ends_at_first_move = self.tags.is_empty();
        let rest = self.moves.take(&line.text[from..], line.number);
        if self.moves.result.is_some() && tags::split_name(rest).is_none() && !WordCounts::of(rest).is_moves() {
            // Words after the result, such as "White resigned".
            self.moves.take_remark(rest.trim_start_matches(['*', ' ']), line.number);
            return None;
        }
        (!rest.is_empty()).then(|| TextLine { text: rest.to_owned(), ..line })
    }

    /// Takes the comments on the lines after the result. Past a blank line, they may introduce a game without tags.
    fn take_last_comments(&mut self, lines: &mut Lines) {
        while self.moves.result.is_some() && !self.is_too_long(lines) {
            let is_in_note = self.moves.is_in_note();
            let line = match if is_in_note { lines.next() } else { lines.next_if_ready() } {
                Some(Ok(line)) => line,
                other => return lines.put_back(other),
            };
            let belongs = match (is_in_note, line.text.chars().next()) {
                (true, _) => tags::split_name(&line.text).is_none_or(|(name, _)| !self.ends_before_tag(name)),
                (false, None) => !self.tags.is_empty(),
                (false, Some(first)) => matches!(first, '{' | ';') && !WordCounts::of(&line.text).is_moves(),
            };
            if let Some(rest) = if belongs { self.take_moves(line, 0) } else { Some(line) } {
                return lines.put_back([Ok(rest)]);
            }
        }
    }
}

/// A heading that heads nothing may have been meant as a position, if it draws one.
fn skip_heading(heading: Heading, warnings: &mut Warnings) {
    if resembles_board(&heading.text) && !heading.text.starts_with('#') {
        warnings.add(heading.line, Doubt::Skipped(heading.text));
    }
}
