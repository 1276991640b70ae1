use std::fmt;

use crate::{
    notation::tree::Tree,
    rules::{Color, Game, Position},
};

/// How a record says that its game ended. It displays as `1-0` for Black, `0-1`, `1/2-1/2` or `*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameResult {
    /// This side won.
    Won(Color),
    /// It was drawn.
    Drawn,
    /// It goes on, or the record does not say.
    #[default]
    Unknown,
}

impl GameResult {
    /// The result of a finished game, where `None` is a draw.
    pub fn of_winner(winner: Option<Color>) -> GameResult {
        winner.map_or(GameResult::Drawn, GameResult::Won)
    }

    pub(super) fn parse(text: &str) -> Option<GameResult> {
        match text {
            "1-0" => Some(GameResult::Won(Color::Black)),
            "0-1" => Some(GameResult::Won(Color::White)),
            "1/2-1/2" | "½-½" | "1/2" | "0.5-0.5" => Some(GameResult::Drawn),
            "*" => Some(GameResult::Unknown),
            _ => GameResult::of_score(text),
        }
    }

    /// The result that a final score such as `6-3` stands for. Black's ejections come first, as in `1-0`.
    pub(super) fn of_score(text: &str) -> Option<GameResult> {
        match text.as_bytes() {
            [b'6', b'-', b'0'..=b'5'] => Some(GameResult::Won(Color::Black)),
            [b'0'..=b'5', b'-', b'6'] => Some(GameResult::Won(Color::White)),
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

/// A game, or with no moves a position, and all else that its file said about it.
///
/// It parses from the first game or position of a text in any format, and displays as APGN.
///
/// ```
/// use sumito::records::{GameResult, Record};
///
/// let mut record: Record = "German Daisy\n1. b1c2 h4g4 (1... h5g5) 2. b2c3".parse()?;
/// assert_eq!(record.game().moves().len(), 3);
///
/// record.set_tag("Black", "Ada");
/// record.result = GameResult::Drawn;
/// assert!(record.to_string().ends_with("1. b1c2 h4g4 (1... h5g5) 2. b2c3 1/2-1/2\n\n"));
/// # Ok::<(), sumito::records::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The moves, variations and notes.
    pub tree: Tree,
    /// Names and values, in order. Those for the start, the result and the notation are worked out anew on writing.
    pub tags: Vec<(String, String)>,
    /// The result, which may be one that the board does not show, as after a resignation.
    pub result: GameResult,
    /// The line on which it begins in its file, from 1; or 0 if it was not read.
    pub line: u64,
    /// Its place among its file's games, from 1. A position has none.
    pub number: Option<u64>,
}

/// The tags that carry the marbles' colours, as `#rrggbb`, from an Abalone V1.1 file.
pub(crate) const COLOR_TAGS: [&str; 2] = ["BlackColor", "WhiteColor"];

impl Record {
    /// A record of a [`Game`] or a [`Tree`], with no tags and no result.
    pub fn new(moves: impl Into<Tree>) -> Record {
        Record { tree: moves.into(), tags: Vec::new(), result: GameResult::Unknown, line: 0, number: None }
    }

    pub(super) fn of_position(position: Position, line: u64) -> Record {
        Record { line, ..Record::new(Game::new(position)) }
    }

    /// The main line.
    pub fn game(&self) -> &Game {
        self.tree.game()
    }

    /// The [result](Record::result) or, where the record gives none, that of a sixth ejection.
    pub fn final_result(&self) -> GameResult {
        match (self.result, winner_on_board(self.game().position())) {
            (GameResult::Unknown, Some(winner)) => GameResult::Won(winner),
            (result, _) => result,
        }
    }

    /// The result to write. A position with no moves is not a game, so its score decides nothing.
    pub(super) fn written_result(&self) -> GameResult {
        if self.game().moves().is_empty() { self.result } else { self.final_result() }
    }

    /// A tag's value, by its name in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Changes a tag, or adds it.
    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(tag) => tag.1 = value.to_string(),
            None => self.tags.push((name.to_owned(), value.to_string())),
        }
    }

    /// Removes a tag, if it is there.
    pub fn remove_tag(&mut self, name: &str) {
        self.tags.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
    }

    /// A player's name, unless it is missing or `?`.
    pub fn player(&self, color: Color) -> Option<&str> {
        self.tag(["Black", "White"][color.index()]).filter(|name| !matches!(name.trim(), "" | "?"))
    }

    /// Black's and White's marble colours as Windows keeps them, with red in the low byte.
    pub(crate) fn colors(&self) -> Option<[u32; 2]> {
        let color = |tag| u32::from_str_radix(self.tag(tag)?.strip_prefix('#')?, 16).ok().map(swap_red_and_blue);
        Some([color(COLOR_TAGS[0])?, color(COLOR_TAGS[1])?])
    }

    pub(crate) fn set_colors(&mut self, colors: [u32; 2]) {
        for (tag, color) in COLOR_TAGS.into_iter().zip(colors) {
            self.set_tag(tag, format_args!("#{:06x}", swap_red_and_blue(color)));
        }
    }
}

/// The side that has ejected six marbles, and more than the other.
pub(super) fn winner_on_board(position: &Position) -> Option<Color> {
    let leads = |&color: &Color| position.score(color) > position.score(!color);
    Color::ALL.into_iter().find(leads).filter(|_| position.board.is_decided())
}

fn swap_red_and_blue(color: u32) -> u32 {
    let [red, green, blue, flags] = color.to_le_bytes();
    u32::from_le_bytes([blue, green, red, flags])
}
