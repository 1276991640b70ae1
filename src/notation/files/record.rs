use std::fmt;

use crate::rules::{Color, Game, Position};

/// Why one game or position could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ReadError {
    /// From 1.
    pub line: u64,
    /// The game's place in its file, from 1, if the file has games.
    pub game: Option<u64>,
    pub cause: String,
}

impl ReadError {
    pub(super) fn at(line: u64, cause: impl Into<String>) -> ReadError {
        ReadError { line, game: None, cause: cause.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        if let Some(game) = self.game {
            write!(f, ", game {game}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for ReadError {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum GameResult {
    Won(Color),
    Drawn,
    #[default]
    Unknown,
}

impl GameResult {
    pub fn of_winner(winner: Option<Color>) -> GameResult {
        winner.map_or(GameResult::Drawn, GameResult::Won)
    }

    pub(super) fn parse(text: &str) -> Option<GameResult> {
        match text {
            "1-0" => Some(GameResult::Won(Color::Black)),
            "0-1" => Some(GameResult::Won(Color::White)),
            "1/2-1/2" | "½-½" | "1/2" | "0.5-0.5" => Some(GameResult::Drawn),
            "*" => Some(GameResult::Unknown),
            _ => None,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            GameResult::Won(Color::Black) => "1-0",
            GameResult::Won(Color::White) => "0-1",
            GameResult::Drawn => "1/2-1/2",
            GameResult::Unknown => "*",
        })
    }
}

/// Something that a record says after a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// `?!` and the like, or a numbered glyph such as `$6`.
    Mark(String),
    Comment(String),
    /// Other moves, as the text between their parentheses.
    Variation(String),
}

/// A game, or with no moves a position, and all else that its file said about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub game: Game,
    /// In order, each with the number of plies before it.
    pub notes: Vec<(usize, Note)>,
    pub tags: Vec<(String, String)>,
    pub result: GameResult,
    /// Where it begins in its file.
    pub line: u64,
}

/// The tags that carry the marbles' colours, as `#rrggbb`, from an Abalone V1.1 file.
pub(crate) const COLOR_TAGS: [&str; 2] = ["BlackColor", "WhiteColor"];

impl Record {
    pub fn new(game: Game) -> Record {
        Record { game, notes: Vec::new(), tags: Vec::new(), result: GameResult::Unknown, line: 0 }
    }

    pub(super) fn of_position(position: Position, line: u64) -> Record {
        Record { line, ..Record::new(Game::new(position)) }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(tag) => tag.1 = value.to_string(),
            None => self.tags.push((name.to_owned(), value.to_string())),
        }
    }

    /// Black's and White's marble colours as Windows keeps them, with red in the low byte.
    pub fn colors(&self) -> Option<[u32; 2]> {
        let color = |tag| u32::from_str_radix(self.tag(tag)?.strip_prefix('#')?, 16).ok().map(swap_red_and_blue);
        Some([color(COLOR_TAGS[0])?, color(COLOR_TAGS[1])?])
    }

    pub fn set_colors(&mut self, colors: [u32; 2]) {
        for (tag, color) in COLOR_TAGS.into_iter().zip(colors) {
            self.set_tag(tag, format_args!("#{:06x}", swap_red_and_blue(color)));
        }
    }
}

fn swap_red_and_blue(color: u32) -> u32 {
    let [red, green, blue, flags] = color.to_le_bytes();
    u32::from_le_bytes([blue, green, red, flags])
}
