//! APGN, which is PGN for Abalone: from a game's text to a [`Record`], and back.

use std::fmt::Write;

use super::{
    game_text::GameText,
    record::{GameResult, Note, ReadError, Record},
};
use crate::{
    notation::{Notation, Quoted, Spelling},
    rules::{Color, Game, Layout, Move, Position},
};

const LINE_WIDTH: usize = 80;

/// Replays the text. `given_start` serves if no tag names a start.
pub(super) fn resolve(
    mut text: GameText,
    given_start: Option<Position>,
    spelling: Spelling,
) -> Result<Record, ReadError> {
    if let Some(error) = text.error {
        return Err(error);
    }
    let tagged_start = tagged_start(&text)?.or(given_start);
    let replay_as = |spelling| match tagged_start {
        Some(start) => replay(&text, start, spelling).map_err(|(_, error)| error),
        None => replay_from_usual_starts(&text, spelling),
    };
    let game = replay_as(spelling).map_err(|mut error| {
        if spelling == Spelling::Usual && replay_as(Spelling::Swapped).is_ok() {
            error.cause +=
                "; the game does replay in PlayStrategy's older notation: name it with --from playstrategy-2025";
        }
        error
    })?;
    let result = result(&text)?;
    for (player, color) in [("P1", "Black"), ("P2", "White")] {
        if find_tag(&text, color).is_none() {
            text.tags.iter_mut().filter(|tag| tag.0 == player).for_each(|tag| tag.0 = color.to_owned());
        }
    }
    let tags = text.tags.into_iter().map(|(name, value, _)| (name, value)).collect();
    Ok(Record { game, notes: text.notes, tags, result, line: text.first_line })
}

fn find_tag<'a>(text: &'a GameText, name: &str) -> Option<(&'a str, u64)> {
    let found = text
        .tags
        .iter()
        .find(|(known, value, _)| known.eq_ignore_ascii_case(name) && !matches!(value.trim(), "" | "?"));
    found.map(|(_, value, line)| (value.trim(), *line))
}

/// PlayStrategy's only variant is called Abalone, and starts from Belgian Daisy.
fn variant(name: &str) -> Result<Position, String> {
    if name.eq_ignore_ascii_case("abalone") {
        return Ok(Layout::BELGIAN_DAISY.position());
    }
    name.parse().map_err(|error| format!("the Variant tag: {error}"))
}

fn tagged_start(text: &GameText) -> Result<Option<Position>, ReadError> {
    match (find_tag(text, "FEN"), find_tag(text, "Variant")) {
        (Some((fen, line)), _) => {
            fen.parse().map(Some).map_err(|error| ReadError::at(line, format!("the FEN tag: {error}")))
        }
        (None, Some((name, line))) => variant(name).map(Some).map_err(|cause| ReadError::at(line, cause)),
        (None, None) => Ok(None),
    }
}

/// On failure, also the number of plies that were good.
fn replay(text: &GameText, start: Position, spelling: Spelling) -> Result<Game, (usize, ReadError)> {
    let mut game = Game::new(start);
    for (nth, (written, line)) in text.moves().enumerate() {
        if let Err(error) = game.position().parse_spelt_move(written, spelling).and_then(|next| Ok(game.play(next)?)) {
            return Err((nth, ReadError::at(line, format!("ply {}, {}: {error}", nth + 1, Quoted(written).bare()))));
        }
    }
    Ok(game)
}

fn replay_from_usual_starts(text: &GameText, spelling: Spelling) -> Result<Game, ReadError> {
    let starts = [Layout::BELGIAN_DAISY, Layout::STANDARD];
    let advice = "name the start with --position";
    match starts.map(|layout| replay(text, layout.position(), spelling)) {
        [Ok(game), Err(_)] | [Err(_), Ok(game)] => Ok(game),
        [Ok(_), Ok(_)] => {
            Err(ReadError::at(text.first_line, format!("the moves fit both belgian-daisy and standard: {advice}")))
        }
        [Err(daisy), Err(standard)] => {
            let (layout, mut error) = if standard.0 > daisy.0 { (starts[1], standard.1) } else { (starts[0], daisy.1) };
            error.cause += &format!(" (replayed from {}; if it began otherwise, {advice})", layout.name());
            Err(error)
        }
    }
}

fn result(text: &GameText) -> Result<GameResult, ReadError> {
    let tagged = find_tag(text, "Result").and_then(|(value, _)| GameResult::parse(&value.replace(['–', '—'], "-")));
    match (tagged.unwrap_or_default(), text.result) {
        (tagged, None | Some((GameResult::Unknown, _))) => Ok(tagged),
        (tagged, Some((closing, _))) if tagged == closing || tagged == GameResult::Unknown => Ok(closing),
        (tagged, Some((closing, line))) => {
            Err(ReadError::at(line, format!("the moves end with {closing}, but the Result tag says {tagged}")))
        }
    }
}

/// The game's text, with a blank line after it.
pub(super) fn write(record: &Record, notation: Notation) -> String {
    let mut text = String::new();
    for (name, value) in &tags_to_write(record, notation) {
        // A tag is one line, and PGN has no escape for a line break.
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(is_line_breaking, " ");
        let _ = writeln!(text, "[{name} \"{value}\"]");
    }
    text.push('\n');

    let mut movetext = Wrapped { line_start: text.len(), text };
    let mut notes = record.notes.iter().peekable();
    let mut needs_number = true;
    for (ply, position) in record.game.positions().iter().enumerate() {
        while let Some((_, note)) = notes.next_if(|(plies, _)| *plies <= ply) {
            movetext.push_note(note, ply);
            needs_number |= !matches!(note, Note::Mark(_));
        }
        let Some(&played) = record.game.moves().get(ply) else { break };
        movetext.push(&numbered_move(position, played, notation, std::mem::take(&mut needs_number)));
    }
    movetext.push(&record.result.to_string());
    movetext.text + "\n\n"
}

/// A move of Black's with its number. White's has one only if it `stands_apart` from Black's.
pub(crate) fn numbered_move(position: &Position, played: Move, notation: Notation, stands_apart: bool) -> String {
    let (number, written) = (position.move_number.max(1), notation.write(played));
    match (position.side, stands_apart) {
        (Color::Black, _) => format!("{number}. {written}"),
        (Color::White, true) => format!("{number}... {written}"),
        (Color::White, false) => written.to_string(),
    }
}

fn is_line_breaking(symbol: char) -> bool {
    (symbol.is_control() && symbol != '\t') || matches!(symbol, '\u{2028}' | '\u{2029}')
}

fn tags_to_write(record: &Record, notation: Notation) -> Vec<(String, String)> {
    let start = *record.game.start();
    let mut header = Record { tags: record.tags.clone(), ..Record::new(Game::new(start)) };
    header.set_tag("Event", record.tag("Event").unwrap_or("?"));
    header.tags.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Event"));
    let is_named_by_variant = record.tag("Variant").is_some_and(|name| variant(name) == Ok(start));
    match Layout::ALL.iter().find(|layout| layout.position() == start) {
        Some(_) if record.tag("FEN").is_none() && is_named_by_variant => {}
        Some(layout) if record.tag("FEN").is_none() => header.set_tag("Variant", layout.name()),
        _ => header.set_tag("FEN", start),
    }
    header.set_tag("Result", record.result);
    header.set_tag("Notation", ["Aba-Pro", "Nacre", "PlayStrategy"][notation as usize]);
    header.tags
}

struct Wrapped {
    text: String,
    line_start: usize,
}

impl Wrapped {
    fn push(&mut self, words: &str) {
        let length = self.text.len() - self.line_start;
        if length > 0 && length + 1 + words.len() > LINE_WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if length > 0 {
            self.text.push(' ');
        }
        self.text.push_str(words);
    }

    /// A note stays on one line, so that none of its text can begin a line and pass for a tag.
    fn push_note(&mut self, note: &Note, plies: usize) {
        match note {
            Note::Mark(mark)
                if plies > 0 && !mark.starts_with('$') && self.text.ends_with(|last: char| last.is_ascii_digit()) =>
            {
                self.text.push_str(mark);
            }
            Note::Mark(mark) => self.push(mark),
            Note::Comment(comment) => {
                self.push(&format!("{{{}}}", comment.replace('}', ")").replace(is_line_breaking, " ")))
            }
            Note::Variation(moves) => self.push(&format!("({moves})")),
        }
    }
}
