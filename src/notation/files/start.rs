//! Chooses a game's start, and warns of everything in its text that points to another one.

use super::{
    error::{Cause, Hint, ReadError},
    game_text::GameText,
    heading::{Heading, Headings, is_neutral},
    move_text::Kind,
    options::{Purpose, ReadOptions},
    tags::OPEN_VARIANTS,
    variations::replay,
    warning::{Doubt, Excerpt, Warnings},
};
use crate::{
    notation::{
        moves::{MoveError, Spelling},
        position::parse_position,
        position_error::ParsePositionError,
    },
    rules::{Color, Game, Layout, Position},
};

/// Tags that are known to say nothing of the start. Any other tag might name it.
const NEUTRAL_TAGS: [&str; 14] = [
    "Black",
    "White",
    "P1",
    "P2",
    "BlackElo",
    "WhiteElo",
    "Date",
    "Round",
    "Result",
    "Termination",
    "Plies",
    "Notation",
    "TimeControl",
    "Annotator",
];

/// All that can decide where one game starts.
#[derive(Clone, Copy)]
pub(super) struct StartFinder<'a> {
    pub text: &'a GameText,
    pub headings: &'a Headings,
    pub options: ReadOptions,
    pub purpose: Purpose,
    pub spelling: Spelling,
}

impl StartFinder<'_> {
    /// Replays the main line from the start in the tags, or else in a heading, or else in the options, or else from a guess.
    pub fn main_line(&self, warnings: &mut Warnings) -> Result<Game, ReadError> {
        if let Some(start) = self.tagged_start(warnings)? {
            if let Some(heading) = self.headings.named.as_ref().filter(|_| self.text.has_own_heading)
                && !heading.start.as_ref().is_ok_and(|named| named.repeats(&start))
            {
                warnings.add(heading.source.line, Doubt::HeadingAgainstTags(heading.source.text.clone()));
            }
            return self.replay(start);
        }
        // The caller's start is the way to read a game whose heading names a layout that is not known.
        let is_unknown = |heading: &Heading| matches!(heading.start, Err(ParsePositionError::UnknownLayout(_)));
        match &self.headings.named {
            Some(heading) if is_unknown(heading) && self.options.start.is_some() => self.without_heading(warnings),
            Some(heading) => self.under_heading(heading, warnings).map_err(|error| match error.cause {
                Cause::Position(_) if is_unknown(heading) => error.with_hint(Hint::Start),
                _ => error,
            }),
            None => self.without_heading(warnings),
        }
    }

    /// The game from the first layout that its moves fit, for a caller that needs no position.
    pub fn any_fit(&self) -> Option<Game> {
        let layouts = [Layout::BELGIAN_DAISY].into_iter().chain(Layout::ALL.iter().copied());
        layouts.into_iter().find_map(|layout| self.replay(layout.position()).ok())
    }

    fn replay(&self, start: Position) -> Result<Game, ReadError> {
        replay(self.text.moves.moves(), start, 0, self.spelling)
    }

    fn tagged_start(&self, warnings: &mut Warnings) -> Result<Option<Position>, ReadError> {
        let text = self.text;
        if text.start.is_some() {
            return Ok(text.start);
        }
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

    fn under_heading(&self, heading: &Heading, warnings: &mut Warnings) -> Result<Game, ReadError> {
        let Heading { source, start } = heading.clone();
        let start = start.map_err(|error| ReadError::at(source.line, error))?;
        let game = match self.replay(start) {
            Ok(game) => game,
            // What looks like a layout's name may be a title.
            Err(error) => {
                let game = self.without_heading(&mut Warnings::default()).map_err(|_| error)?;
                warnings.add(source.line, Doubt::HeadingIgnored(source.text));
                return Ok(game);
            }
        };
        // Most prose is about players and dates, so it deserves a warning only if the moves leave the start in doubt.
        let fits_another = || Layout::ALL.iter().any(|it| it.position() != start && self.replay(it.position()).is_ok());
        if let Some(rival) = &self.headings.rival {
            warnings.add(rival.line, Doubt::TwoHeadings { taken: source.text, other: rival.text.clone() });
        } else if let Some(unread) = self.unread_text().filter(|_| may_lack_score(&start) || fits_another()) {
            warnings.add(unread.line, Doubt::StartFromEarlierHeading { taken: source.text, unread: unread.text });
        }
        Ok(game)
    }

    fn without_heading(&self, warnings: &mut Warnings) -> Result<Game, ReadError> {
        if let Some(start) = self.options.start {
            return self.replay(start);
        }
        let (layout, game) = self.guess()?;
        if let Some(unread) = self.unread_text().filter(|_| self.purpose != Purpose::Results) {
            warnings.add(unread.line, Doubt::GuessedStart { guess: layout, unread: unread.text });
        }
        Ok(game)
    }

    /// A heading, a tag or an opening comment that may name the start in words that the reader does not know.
    fn unread_text(&self) -> Option<Excerpt> {
        let is_neutral_tag = |name: &str| NEUTRAL_TAGS.iter().any(|neutral| neutral.eq_ignore_ascii_case(name));
        let tags = self.text.tags.iter().filter(|(name, ..)| !is_neutral_tag(name));
        let comments = self.text.moves.items().take_while(|(kind, ..)| *kind != Kind::Move);
        let mut texts = tags.map(|(_, value, line)| (value.as_str(), *line)).chain(comments.map(|it| (it.1, it.2)));
        let in_game = || texts.find(|(text, _)| !is_neutral(text)).map(|(text, line)| Excerpt::new(text, line));
        self.headings.unread.clone().or_else(in_game)
    }

    /// Whichever of the two usual starts is the only one that the moves fit.
    fn guess(&self) -> Result<(&'static Layout, Game), ReadError> {
        let [daisy, standard] = [&Layout::BELGIAN_DAISY, &Layout::STANDARD];
        let ply = |error: &ReadError| if let Cause::Move { ply, .. } = error.cause { ply } else { 0 };
        match (self.replay(daisy.position()), self.replay(standard.position())) {
            (Ok(game), Err(_)) => Ok((daisy, game)),
            (Err(_), Ok(game)) => Ok((standard, game)),
            (Ok(_), Ok(_)) => Err(ReadError::at(self.text.first_line, Cause::AmbiguousStart).with_hint(Hint::Start)),
            (Err(one), Err(other)) => {
                let (guess, error) = if ply(&other) > ply(&one) { (standard, other) } else { (daisy, one) };
                // No other start can mend text that is not a move.
                let is_illegal = matches!(error.cause, Cause::Move { error: MoveError::Illegal(_), .. });
                Err(ReadError { hint: is_illegal.then_some(Hint::OtherStart(guess)), ..error })
            }
        }
    }
}

/// Whether marbles are missing although the score is 0-0, as when only a position's rows were given.
fn may_lack_score(start: &Position) -> bool {
    Color::ALL.iter().all(|&color| start.score(color) == 0)
        && Color::ALL.iter().any(|&color| start.marbles(color).count_ones() < 14)
        && Layout::ALL.iter().all(|layout| layout.position() != *start)
}
