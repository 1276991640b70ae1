//! From each game's text to its [`Record`], with a warning wherever the text contradicts itself.

use super::{
    error::{Cause, Hint, ReadError},
    game_text::GameText,
    heading::Headings,
    lines::Lines,
    numbering,
    options::{Purpose, ReadOptions},
    record::{GameResult, Record, winner_on_board},
    start::StartFinder,
    variations::{build_tree, replay},
    warning::{Doubt, Warnings},
    words,
};
use crate::{
    notation::moves::{MoveError, Spelling},
    rules::{Game, Layout},
};

/// Reads the games of one file, with tags or without.
pub(super) struct GameParser {
    options: ReadOptions,
    purpose: Purpose,
    spelling: Spelling,
    count: u64,
    /// A heading holds for all the games under it.
    headings: Headings,
}

impl GameParser {
    pub fn new(options: ReadOptions, purpose: Purpose, spelling: Spelling) -> GameParser {
        GameParser { options, purpose, spelling, count: 0, headings: Headings::default() }
    }

    pub fn read(&mut self, lines: &mut Lines, warnings: &mut Warnings) -> Option<Result<Record, ReadError>> {
        let text = GameText::read(lines, self.options.side_or_black(), self.purpose, warnings)?;
        Some(self.parse(text, warnings))
    }

    /// Makes the record of the file's next game.
    pub fn parse(&mut self, mut text: GameText, warnings: &mut Warnings) -> Result<Record, ReadError> {
        self.count += 1;
        self.headings.update(std::mem::take(&mut text.headings));
        warnings.game = Some(self.count);
        let record = self.record(text, warnings);
        warnings.game = None;
        record.map_err(|error| ReadError { game: Some(self.count), ..error })
    }

    fn record(&self, mut text: GameText, warnings: &mut Warnings) -> Result<Record, ReadError> {
        if let Some(error) = text.moves.error {
            return Err(error);
        }
        numbering::check(text.moves.numbers(), warnings)?;
        let game = self.main_line(&text, warnings)?;
        let result = result(&text, warnings)?;
        let tree = build_tree(game, &text.moves, self.spelling, warnings)?;
        self.check_moves(&text, tree.game(), warnings);
        self.check_ending(&text, tree.game(), result, warnings);
        check_repeated_tags(&text, warnings);
        for (player, color) in [("P1", "Black"), ("P2", "White")] {
            if text.tag(player).is_some() && text.tag(color).is_none() {
                text.tags.retain(|tag| !tag.0.eq_ignore_ascii_case(color));
                text.tags
                    .iter_mut()
                    .filter(|tag| tag.0.eq_ignore_ascii_case(player))
                    .for_each(|tag| tag.0 = color.to_owned());
            }
        }
        let tags = text.tags.into_iter().map(|(name, value, _)| (name, value)).collect();
        Ok(Record { tree, tags, result, line: text.first_line, number: Some(self.count) })
    }

    fn main_line(&self, text: &GameText, warnings: &mut Warnings) -> Result<Game, ReadError> {
        let &GameParser { options, purpose, spelling, .. } = self;
        let finder = StartFinder { text, headings: &self.headings, options, purpose, spelling };
        finder.main_line(warnings).or_else(|error| {
            let lacks_start = text.moves.plies == 0 || matches!(error.hint, Some(Hint::Start | Hint::OtherStart(_)));
            let swapped = StartFinder { spelling: Spelling::Swapped, ..finder };
            if let Some(game) = (purpose == Purpose::Results && lacks_start).then(|| finder.any_fit()).flatten() {
                Ok(game)
            } else if spelling == Spelling::Usual && swapped.main_line(&mut Warnings::default()).is_ok() {
                Err(error.with_hint(Hint::OlderNotation))
            } else {
                Err(other_coordinates(text).unwrap_or(error))
            }
        })
    }

    /// Warns of moves that may be missing from the main line, or may not belong to it.
    fn check_moves(&self, text: &GameText, game: &Game, warnings: &mut Warnings) {
        let (start, numbers) = (game.start(), text.moves.numbers());
        // A position that was given without its counters may be at any point of a game.
        let knows_number = || start.move_number > 1 || Layout::ALL.iter().any(|layout| layout.position() == *start);
        if let Some(first) = numbers.first().filter(|first| first.ply == 0 && first.value > start.move_number.max(1))
            && knows_number()
        {
            warnings.add(text.first_line, Doubt::LateStart(first.value));
        }
        if text.tags.is_empty() && numbers.is_empty() && text.moves.result.is_none() {
            let moves: Vec<_> = text.moves.moves().collect();
            let mut lines = moves.chunk_by(|one, next| one.1 == next.1);
            let is_game = |line: &[(&str, u64)]| replay(line.iter().copied(), *start, 0, self.spelling).is_ok();
            if lines.clone().count() > 1 && lines.all(is_game) {
                warnings.add(text.first_line, Doubt::LinesJoined);
            }
        }
        for (doubt, line) in &text.moves.doubts {
            warnings.add(*line, doubt.clone());
        }
    }

    /// Warns of a game that seems cut short, or whose result the board contradicts.
    fn check_ending(&self, text: &GameText, game: &Game, result: GameResult, warnings: &mut Warnings) {
        let (plies, end) = (game.moves().len(), text.moves.result.map_or(text.last_line, |(_, line)| line));
        let winner = winner_on_board(game.position());
        let may_lack_result = text.is_table_row || (self.purpose == Purpose::Results && plies == 0);
        match text.tag("Plies").and_then(|(value, _)| value.parse().ok()) {
            Some(tagged) if tagged != plies => warnings.add(end, Doubt::Plies(plies, tagged)),
            None if text.moves.result.is_none()
                && text.tag("Result").is_some()
                && winner.is_none()
                && !may_lack_result =>
            {
                warnings.add(end, Doubt::NoClosingResult);
            }
            _ => {}
        }
        if let Some(winner) = winner.filter(|&winner| ![GameResult::Won(winner), GameResult::Unknown].contains(&result))
        {
            warnings.add(end, Doubt::ResultAgainstBoard(result, winner));
        }
    }
}

/// One move that is off the board is a slip, but one in five is another way to name the cells.
fn other_coordinates(text: &GameText) -> Option<ReadError> {
    let is_off_board =
        |(written, _): &(&str, u64)| matches!(Spelling::Usual.cells(written), Err(MoveError::NoSuchCell(_)));
    let (first, line) = text.moves.moves().find(is_off_board)?;
    let is_common = 5 * text.moves.moves().filter(is_off_board).count() > text.moves.plies;
    is_common.then(|| ReadError::at(line, Cause::Coordinates(first.to_owned())))
}

fn result(text: &GameText, warnings: &mut Warnings) -> Result<GameResult, ReadError> {
    let tagged = text.tag("Result").and_then(|(value, line)| {
        let result = words::tagged_result(value);
        if result.is_none() {
            warnings.add(line, Doubt::UnknownResult(value.to_owned()));
        }
        result
    });
    match (tagged.unwrap_or_default(), text.moves.result) {
        (tagged, None | Some((GameResult::Unknown, _))) => Ok(tagged),
        (tagged, Some((closing, _))) if tagged == closing || tagged == GameResult::Unknown => Ok(closing),
        (tagged, Some((closing, line))) => Err(ReadError::at(line, Cause::TwoResults(closing, tagged))),
    }
}

/// Only the first of several tags for the start or the result is used.
fn check_repeated_tags(text: &GameText, warnings: &mut Warnings) {
    for name in ["FEN", "Position", "Variant", "Result"] {
        let mut values = text.tag_values(name);
        if let Some((_, line)) = values.next().and_then(|(first, _)| values.find(|&(value, _)| value != first)) {
            warnings.add(line, Doubt::RepeatedTag(name));
        }
    }
}
