//! Splits a file into games: their tags, their moves as text, and the prose around them.

use super::{
    error::{Cause, ReadError},
    heading::{Headings, is_neutral},
    limit::Limit,
    lines::{Lines, TextLine},
    move_text::MoveText,
    options::Purpose,
    tags,
    warning::{Doubt, Excerpt, Warnings},
    words::{self, WordCounts},
};
use crate::rules::{Color, Position};

#[derive(Default)]
pub(super) struct GameText {
    pub first_line: u64,
    pub last_line: u64,
    /// Each with its line.
    pub tags: Vec<(String, String, u64)>,
    pub moves: MoveText,
    /// What the lines since the previous game say.
    pub headings: Headings,
    /// One of those lines gives a start.
    pub has_own_heading: bool,
    pub is_table_row: bool,
    /// The start that a table's row gives.
    pub start: Option<Position>,
    bytes: usize,
    /// A blank line has followed the tags, so a further tag begins the next game.
    tags_closed: bool,
    /// Lines of prose since the last move. What comes next shows whether they head another game.
    prose: Vec<TextLine>,
}

impl GameText {
    /// The next game, or `None` at the end of the input. `side` is for a heading's position that has none.
    pub fn read(lines: &mut Lines, side: Color, purpose: Purpose, warnings: &mut Warnings) -> Option<GameText> {
        let mut game = GameText::default();
        while game.moves.result.is_none() || game.moves.is_in_note() {
            let rest = match lines.next() {
                None => {
                    let prose = game.prose.drain(..).filter(|line| !line.text().starts_with('#'));
                    prose.for_each(|line| warnings.add(line.number, Doubt::Skipped(line.text().to_owned())));
                    break;
                }
                Some(Ok(line)) => {
                    game.look_for_closing_brace(&line, lines);
                    game.take_line(line, side, warnings)
                }
                Some(Err(error)) => {
                    game.moves.error = Some(error);
                    break;
                }
            };
            if game.is_too_long(lines) {
                break;
            } else if game.is_empty() {
                // A result with no game before it ends nothing.
                game.moves.result = None;
                lines.put_back(rest.map(Ok));
            } else if let Some(rest) = rest {
                lines.put_back(game.prose.drain(..).chain([rest]).map(Ok).collect::<Vec<_>>());
                return Some(game.finish(warnings));
            } else if purpose == Purpose::Book && game.is_bare_line() {
                break;
            }
        }
        game.take_last_comments(lines);
        if !game.is_empty() {
            return Some(game.finish(warnings));
        }
        game.moves.finish();
        game.moves.items().for_each(|(_, text, line)| warnings.add(line, Doubt::Skipped(text.to_owned())));
        game.headings.finish(warnings);
        game.headings.discard(warnings);
        game.moves.error.is_some().then_some(game)
    }

    /// The game in a table's row, which begins on `line`. Its other cells are its `tags`.
    pub fn of_row(moves: &str, tags: Vec<(String, String)>, start: Option<Position>, line: u64) -> GameText {
        let tags = tags.into_iter().map(|(name, value)| (name, value, line)).collect();
        let mut game =
            GameText { first_line: line, last_line: line, tags, is_table_row: true, start, ..Default::default() };
        for text in moves.lines() {
            let rest = game.moves.take(text, line);
            game.take_words_after_result(rest, line);
        }
        game.finish(&mut Warnings::default())
    }

    fn finish(mut self, warnings: &mut Warnings) -> GameText {
        self.moves.finish();
        self.moves.make_closing_words_a_comment();
        self.headings.finish(warnings);
        self.has_own_heading = self.headings.named.is_some();
        self
    }

    /// A tag's value and its line, unless it is missing or says nothing.
    pub fn tag(&self, name: &str) -> Option<(&str, u64)> {
        self.tag_values(name).next()
    }

    /// The same for each tag with this name.
    pub fn tag_values(&self, name: &str) -> impl Iterator<Item = (&str, u64)> {
        let values = self.tags.iter().filter(move |(known, ..)| known.eq_ignore_ascii_case(name));
        values.map(|(_, value, line)| (value.trim(), *line)).filter(|(value, _)| !matches!(*value, "" | "?"))
    }

    /// Whether the game so far is moves with neither tags nor numbers.
    fn is_bare_line(&self) -> bool {
        self.tags.is_empty() && self.moves.numbers().is_empty() && !self.moves.is_in_note()
    }

    /// An `Event` tag inside a comment is either a part of that comment, or the next game after a brace that was never
    /// closed. The next brace in the file tells which.
    fn look_for_closing_brace(&mut self, line: &TextLine, lines: &mut Lines) {
        if !self.moves.may_lack_brace() || tags::split_name(line.text()).is_none_or(|(name, _)| name != "Event") {
            return;
        }
        let first_brace = |line: &TextLine| line.text().chars().find(|symbol| matches!(symbol, '{' | '}'));
        let (mut brace, mut seen, mut bytes) = (first_brace(line), Vec::new(), 0);
        while brace.is_none()
            && bytes < Limit::CommentBytes.most()
            && let Some(next) = lines.next()
        {
            brace = next.as_ref().ok().and_then(first_brace);
            bytes += next.as_ref().map_or(0, |next| next.text().len() + 1);
            seen.push(next);
        }
        if brace == Some('}') {
            self.moves.expect_brace();
            let has_moves =
                |line: &&TextLine| line.text().split('}').next().is_some_and(|it| WordCounts::of(it).is_moves());
            if let Some(moves) = seen.iter().flatten().find(has_moves) {
                self.moves.warn_of_moves_in_comment(moves.text(), moves.number);
            }
        }
        lines.put_back(seen);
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
            line.skip(words::bullet_length(line.text()));
        }
        let tag_name = tags::split_name(line.text()).map(|(name, _)| name);
        if tag_name.is_some_and(|name| self.ends_before_tag(name)) {
            self.moves.finish();
            return Some(line);
        }
        self.tags_closed |= line.text().is_empty() && !self.tags.is_empty();
        if self.moves.is_in_note() {
            return self.take_moves(line, 0);
        } else if line.text().is_empty() || line.text().starts_with('%') {
            // PGN tells readers to skip a line that begins with `%`, but above the moves it may still name the start.
            if self.moves.plies == 0 && !is_neutral(line.text()) {
                self.headings.unread.get_or_insert_with(|| Excerpt::new(line.text(), line.number));
            }
            return None;
        } else if tag_name.is_some() {
            let taken = self.take_tags(&line);
            return self.take_moves(line, taken);
        } else if self.moves.plies == 0
            && !line.text().starts_with('#')
            && let Some(at) = words::after_label(line.text())
        {
            self.take_prose(&line.text()[..at], line.number, side, warnings);
            line.skip(at);
        } else if !self.is_moves(line.text()) {
            if self.moves.plies == 0 {
                self.take_prose(line.text(), line.number, side, warnings);
            } else if line.text().starts_with('#') || words::after_label(line.text()).is_none() {
                self.bytes += line.text().len() + size_of::<TextLine>();
                self.prose.push(line);
            } else {
                return Some(line);
            }
            return None;
        }
        if !self.prose.is_empty() {
            let first_word = words::split_word(line.text().trim_start_matches(words::is_separator)).0;
            if words::split_number(first_word).0.is_some_and(|number| number.is_first(true)) {
                return Some(line);
            }
            // With prose in their midst the moves cannot be trusted, so it gets the error of a move that is not one.
            for prose in self.prose.drain(..).filter(|prose| !prose.text().starts_with('#')) {
                self.moves.take(prose.text(), prose.number);
            }
        }
        self.take_moves(line, 0)
    }

    fn ends_before_tag(&self, name: &str) -> bool {
        let is_repeated = || self.tags.iter().any(|(known, ..)| known.eq_ignore_ascii_case(name));
        // Inside a comment only `Event` is trusted: a brace that is never closed must not swallow the games after it.
        match self.moves.is_in_note() {
            true => name == "Event" && !self.moves.is_brace_expected(),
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

    /// Takes text that stands above the moves.
    fn take_prose(&mut self, text: &str, line: u64, side: Color, warnings: &mut Warnings) {
        let is_out_of_place = !self.headings.read(text, line, side, warnings) && !self.is_empty();
        if !text.starts_with('#') && (is_out_of_place || words::holds_moves(text, 1)) {
            warnings.add(line, Doubt::Skipped(text.to_owned()));
        }
    }

    /// Takes the tags at the start of a line, and returns their length.
    fn take_tags(&mut self, line: &TextLine) -> usize {
        self.begin(line.number);
        let mut rest = line.text();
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
        line.text().len() - rest.len()
    }

    fn begin(&mut self, line: u64) {
        if self.is_empty() {
            self.first_line = line;
        }
    }

    /// Takes a line from the byte `from` on, and returns what begins another game.
    fn take_moves(&mut self, mut line: TextLine, from: usize) -> Option<TextLine> {
        self.begin(line.number);
        self.moves.ends_at_first_move = self.tags.is_empty();
        let mut rest = self.moves.take(&line.text()[from..], line.number);
        if self.moves.result.is_some() && tags::split_name(rest).is_none() && !WordCounts::of(rest).is_moves() {
            self.take_words_after_result(std::mem::take(&mut rest), line.number);
        }
        let taken = line.text().len() - rest.len();
        (self.last_line, self.bytes) = (line.number, self.bytes + taken + 1);
        line.skip(taken);
        (!line.text().is_empty()).then_some(line)
    }

    /// Makes a comment of words such as "White resigned".
    fn take_words_after_result(&mut self, text: &str, line: u64) {
        // One move may be a remark, as in "after a1b2", but several may be another game.
        if words::holds_moves(text, 2) {
            self.moves.warn_of_moves_in_comment(text, line);
        }
        self.moves.take_remark(text.trim_start_matches(['*', ' ']), line);
    }

    /// Takes the comments on the lines after the result. Past a blank line, they may introduce a game without tags.
    fn take_last_comments(&mut self, lines: &mut Lines) {
        while self.moves.result.is_some() && !self.is_too_long(lines) {
            let is_in_note = self.moves.is_in_note();
            let line = match if is_in_note { lines.next() } else { lines.next_if_ready() } {
                Some(Ok(line)) => line,
                other => return lines.put_back(other),
            };
            self.look_for_closing_brace(&line, lines);
            let belongs = match (is_in_note, line.text().chars().next()) {
                (true, _) => tags::split_name(line.text()).is_none_or(|(name, _)| !self.ends_before_tag(name)),
                (false, None) => !self.tags.is_empty(),
                (false, Some(first)) => matches!(first, '{' | ';') && !WordCounts::of(line.text()).is_moves(),
            };
            if let Some(rest) = if belongs { self.take_moves(line, 0) } else { Some(line) } {
                return lines.put_back([Ok(rest)]);
            }
        }
    }
}
