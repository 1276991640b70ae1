//! From each game's text to its [`Record`]: where it starts, whether it replays, and how it ends.

use super::{
    error::{Cause, Hint, ReadError},
    game_text::GameText,
    heading::Heading,
    lines::Lines,
    options::ReadOptions,
    record::{GameResult, Record, winner_on_board},
    tags::OPEN_VARIANTS,
    variations::{build_tree, replay},
    warning::{Doubt, Warnings},
    words,
};
use crate::{
    notation::{
        moves::{MoveError, Spelling},
        position::parse_position,
    },
    rules::{Game, Layout, Position},
};

/// A file of games, with tags or without.
pub(super) struct GameParser {
    options: ReadOptions,
    spelling: Spelling,
    count: u64,
    /// A heading holds for the games under it.
    heading: Option<Heading>,
}

impl GameParser {
    pub fn new(options: ReadOptions, spelling: Spelling) -> GameParser {
        GameParser { options, spelling, count: 0, heading: None }
    }

    pub fn read(&mut self, lines: &mut Lines, warnings: &mut Warnings) -> Option<Result<Record, ReadError>> {
        warnings.game = None;
        let mut text = GameText::read(lines, self.options.side_or_black(), warnings)?;
        self.count += 1;
        self.heading = text.heading.take().or(self.heading.take());
        warnings.game = Some(self.count);
        Some(self.resolve(text, warnings).map_err(|error| ReadError { game: Some(self.count), ..error }))
    }

    fn resolve(&self, mut text: GameText, warnings: &mut Warnings) -> Result<Record, ReadError> {
        if let Some(error) = text.moves.error {
            return Err(error);
        }
        let tagged_start = self.tagged_start(&text, warnings)?;
        let game = self.main_line(&text, tagged_start, self.spelling, warnings).map_err(|error| {
            let fits_swapped =
                || self.main_line(&text, tagged_start, Spelling::Swapped, &mut Warnings::default()).is_ok();
            match self.spelling == Spelling::Usual && fits_swapped() {
                true => error.with_hint(Hint::OlderNotation),
                false => other_coordinates(&text).unwrap_or(error),
            }
        })?;
        let result = result(&text)?;
        let tree = build_tree(game, &text.moves, self.spelling, warnings)?;
        warn_of_contradictions(&text, tree.game(), result, warnings);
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

    fn tagged_start(&self, text: &GameText, warnings: &mut Warnings) -> Result<Option<Position>, ReadError> {
        let read = |tag| {
            let (value, line) = text.tag(tag)?;
            let position = parse_position(value, self.options.side_or_black());
            Some(position.map_err(|error| ReadError::at(line, Cause::StartTag(tag, error))))
        };
        match (read("FEN").transpose()?, read("Position"), text.tag("Variant")) {
            (Some(fen), position, _) => {
                if position.is_some_and(|position| !position.is_ok_and(|position| position.repeats(&fen))) {
                    warnings.add(text.first_line, Doubt::TwoStarts);
                }
                Ok(Some(fen))
            }
            (None, Some(position), _) => position.map(Some),
            // PlayStrategy's name for the usual game.
            (None, None, Some((name, _))) if name.eq_ignore_ascii_case("abalone") => {
                Ok(Some(Layout::BELGIAN_DAISY.position()))
            }
            (None, None, Some((name, line))) if OPEN_VARIANTS.iter().any(|open| open.eq_ignore_ascii_case(name)) => {
                let missing = || ReadError::at(line, Cause::NoPositionTag(name.to_owned())).with_hint(Hint::Start);
                self.options.start.ok_or_else(missing).map(Some)
            }
            (None, None, _) => read("Variant").transpose(),
        }
    }

    fn main_line(
        &self,
        text: &GameText,
        tagged_start: Option<Position>,
        spelling: Spelling,
        warnings: &mut Warnings,
    ) -> Result<Game, ReadError> {
        let from = |start| replay(&text.moves, start, 0, spelling);
        let unheaded = || self.options.start.map_or_else(|| from_usual_starts(text, spelling), from);
        match (tagged_start, &self.heading) {
            (Some(start), _) => from(start),
            (None, None) => unheaded(),
            (None, Some(heading)) => {
                let start = heading.start.clone().map_err(|error| ReadError::at(heading.line, error))?;
                // What looks like a layout's name may be a title.
                from(start).or_else(|error| {
                    let game = unheaded().map_err(|_| error)?;
                    warnings.add(heading.line, Doubt::HeadingIgnored(heading.text.clone()));
                    Ok(game)
                })
            }
        }
    }
}

fn from_usual_starts(text: &GameText, spelling: Spelling) -> Result<Game, ReadError> {
    let starts = [&Layout::BELGIAN_DAISY, &Layout::STANDARD];
    let ply = |error: &ReadError| if let Cause::Move { ply, .. } = error.cause { ply } else { 0 };
    match starts.map(|layout| replay(&text.moves, layout.position(), 0, spelling)) {
        [Ok(game), Err(_)] | [Err(_), Ok(game)] => Ok(game),
        [Ok(_), Ok(_)] => Err(ReadError::at(text.first_line, Cause::AmbiguousStart).with_hint(Hint::Start)),
        [Err(daisy), Err(standard)] => {
            let (guess, error) = if ply(&standard) > ply(&daisy) { (starts[1], standard) } else { (starts[0], daisy) };
            // No other start can mend text that is not a move.
            let is_illegal = matches!(error.cause, Cause::Move { error: MoveError::Illegal(_), .. });
            Err(ReadError { hint: is_illegal.then_some(Hint::OtherStart(guess)), ..error })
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

fn result(text: &GameText) -> Result<GameResult, ReadError> {
    let tagged = text.tag("Result").and_then(|(value, _)| GameResult::parse(&words::plain(value).replace(' ', "")));
    match (tagged.unwrap_or_default(), text.moves.result) {
        (tagged, None | Some((GameResult::Unknown, _))) => Ok(tagged),
        (tagged, Some((closing, _))) if tagged == closing || tagged == GameResult::Unknown => Ok(closing),
        (tagged, Some((closing, line))) => Err(ReadError::at(line, Cause::TwoResults(closing, tagged))),
    }
}

fn warn_of_contradictions(text: &GameText, game: &Game, result: GameResult, warnings: &mut Warnings) {
    let (plies, end) = (game.moves().len(), text.moves.result.map_or(text.last_line, |(_, line)| line));
    let winner = winner_on_board(game.position());
    match text.tag("Plies").and_then(|(value, _)| value.parse().ok()) {
        Some(tagged) if tagged != plies => warnings.add(end, Doubt::Plies(plies, tagged)),
        None if text.moves.result.is_none() && text.tag("Result").is_some() && winner.is_none() => {
            warnings.add(end, Doubt::NoClosingResult);
        }
        _ => {}
    }
    if let Some(winner) = winner.filter(|&winner| ![GameResult::Won(winner), GameResult::Unknown].contains(&result)) {
        warnings.add(end, Doubt::ResultAgainstBoard(result, winner));
    }
    let is_layout = || Layout::ALL.iter().any(|layout| layout.position() == *game.start());
    if let Some(number) = text.moves.first_number.filter(|&number| number > 1 && plies > 0 && is_layout()) {
        warnings.add(text.first_line, Doubt::LateStart(number));
    }
    if let Some((moves, line)) = &text.moves.moves_in_comment {
        warnings.add(*line, Doubt::MovesInComment(moves.clone()));
    }
}
