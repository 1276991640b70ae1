//! Tells a file's format from its first lines, and streams its records.

use std::io::{self, Read};

use super::{
    abalone95, apgn, bcit,
    game_text::{self, GameText},
    lines::Lines,
    position_list::{self, PositionList},
    record::{GameResult, ReadError, Record},
};
use crate::{
    notation::Spelling,
    rules::{Color, Position},
};

/// How far to look for a line that shows the format.
const MOST_LINES_AHEAD: usize = 2000;
const MOST_BYTES_AHEAD: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum InputFormat {
    /// APGN, or PlayStrategy's PGN
    #[value(alias = "pgn", alias = "playstrategy")]
    Apgn,
    /// A bare list of moves
    Moves,
    /// PlayStrategy's PGN or moves from before April 2026, with letter and digit swapped
    #[value(name = "playstrategy-2025")]
    PlayStrategy2025,
    /// One FEN or layout name a line
    Fen,
    /// One position a line, as on KAAH and AbalOnline
    Cells,
    /// The test input of BCIT's course
    Bcit,
    /// A saved game of Abalone V1.1 for Windows
    Abalone95,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadOptions {
    /// Detected, if it is not given.
    pub format: Option<InputFormat>,
    /// The start of a game that names none.
    pub start: Option<Position>,
    /// The side to move in a format that has none. Black, if it is not given.
    pub side: Option<Color>,
}

enum Source {
    Games { needs_tags: bool, spelling: Spelling, count: u64 },
    Positions(PositionList),
    Bcit,
    Abalone95,
}

/// The games or positions of a file, in order. One that is wrong gives an error in its place, and the rest follow.
pub(crate) struct Reader<'a> {
    lines: Lines<'a>,
    options: ReadOptions,
    /// `None` once a format with one record has given it.
    source: Option<Source>,
}

impl<'a> Reader<'a> {
    pub fn new(input: impl Read + Send + 'a, options: ReadOptions) -> io::Result<Reader<'a>> {
        let mut lines = Lines::new(input)?;
        let detected = detect(&mut lines);
        let games = |spelling| Source::Games { needs_tags: detected == InputFormat::Apgn, spelling, count: 0 };
        let source = match options.format.unwrap_or(detected) {
            InputFormat::Apgn | InputFormat::Moves => games(Spelling::Usual),
            InputFormat::PlayStrategy2025 => games(Spelling::Swapped),
            InputFormat::Fen | InputFormat::Cells => Source::Positions(PositionList::default()),
            InputFormat::Bcit => Source::Bcit,
            InputFormat::Abalone95 => Source::Abalone95,
        };
        Ok(Reader { lines, options, source: Some(source) })
    }

    /// Whether more input has arrived already, so that reading on is unlikely to wait.
    pub fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (lines, side) = (&mut self.lines, self.options.side.unwrap_or(Color::Black));
        match self.source.as_mut()? {
            Source::Games { needs_tags, spelling, count } => {
                // Text before the first tag is skipped. Later, moves without tags are a game, or an error to report.
                let text = GameText::read(lines, *needs_tags && *count == 0)?;
                *count += 1;
                Some(
                    apgn::resolve(text, self.options.start, *spelling)
                        .map_err(|error| ReadError { game: Some(*count), ..error }),
                )
            }
            Source::Positions(list) => list.read(lines, side),
            Source::Bcit => bcit::read(lines, self.options.side),
            Source::Abalone95 => {
                self.source = None;
                Some(abalone95::read(lines, side))
            }
        }
    }
}

/// Looks ahead, and puts back what it has read.
///
/// The first line that resembles a format decides, unless a tag follows in the input that has already arrived: the text
/// before a first tag can look like anything. It never waits for more than that, so a pipe gets each answer in turn.
fn detect(lines: &mut Lines) -> InputFormat {
    let (mut seen, mut found) = (Vec::new(), None);
    let (mut bytes, mut digits) = (0, 0);
    while (found.is_none() || lines.is_ready()) && seen.len() < MOST_LINES_AHEAD && bytes < MOST_BYTES_AHEAD {
        let Some(line) = lines.next() else { break };
        let text = line.as_ref().map_or("", |line| line.text.as_str());
        let is_tag = game_text::is_tag_line(text);
        bytes += text.len();
        if is_tag {
            found = Some(InputFormat::Apgn);
        } else if found.is_none() && !text.starts_with('#') {
            digits += abalone95::capacity(text).unwrap_or(0);
            found = resembled_format(text).or((digits >= 65).then_some(InputFormat::Abalone95));
        }
        seen.push(line);
        if is_tag {
            break;
        }
    }
    lines.put_back(seen);
    found.unwrap_or(if digits > 4 { InputFormat::Abalone95 } else { InputFormat::Fen })
}

fn resembled_format(text: &str) -> Option<InputFormat> {
    let words = text.split(|symbol: char| symbol.is_whitespace() || "{(;!?".contains(symbol));
    let mut moves =
        words.filter(|word| GameResult::parse(word).is_none()).map(|word| game_text::strip_move_number(word).0);
    let is_move = |word: &str| [word, word.split(',').next().unwrap_or(word)].into_iter().any(Spelling::is_move_shaped);
    if position_list::resembles(text) {
        Some(InputFormat::Fen)
    } else if bcit::resembles(text) {
        Some(InputFormat::Bcit)
    } else {
        moves.find(|word| !word.is_empty()).is_some_and(is_move).then_some(InputFormat::Moves)
    }
}
