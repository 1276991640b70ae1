//! Warns of a table's cells that were not used, although they could have changed the position.

use super::{
    fields::side_named,
    header::{plain_title, trim_cell},
    options::ReadOptions,
    warning::Doubt,
    words::WordCounts,
};
use crate::{
    notation::position::{parse_position, resembles_board},
    rules::Color,
};

/// A title with one of these words is for an answer to the position, and not for moves that lead on from it.
const ANSWER_WORDS: [&str; 9] = ["move", "best", "bestmove", "first", "played", "pv", "legal", "solution", "answer"];
/// Titles for numbers that are no score.
const COUNTER_TITLES: [&str; 10] = ["", "id", "no", "n", "index", "line", "game", "move", "ply", "depth"];

/// What a row's position leaves open, so that a default has been used.
#[derive(Clone, Copy, Default)]
pub(super) struct Unstated {
    pub side: bool,
    pub score: bool,
}

impl Unstated {
    /// `text` is a position that has been read.
    pub fn of(text: &str) -> Unstated {
        if !text.contains('/') {
            let side = parse_position(text, Color::Black) != parse_position(text, Color::White);
            return Unstated { side, score: false };
        }
        let fields = text.split_whitespace().count();
        Unstated { side: fields == 1, score: fields <= 2 && !text.contains(['-', '–']) }
    }

    /// The warning for a cell that was not used, if it could have changed the position. `title` names its column.
    pub fn doubt(self, cell: &str, title: impl Fn() -> String, options: &ReadOptions) -> Option<Doubt> {
        let cell = trim_cell(cell);
        let is_counter = || COUNTER_TITLES.contains(&plain_title(&title()).as_str());
        let is_answer = || plain_title(&title()).split(' ').any(|word| ANSWER_WORDS.contains(&word));
        let is_score = |text: &str| text.trim().parse().is_ok_and(|count: u8| count <= 6);
        if self.side && options.side.is_none() && side_named(cell).is_ok() {
            Some(Doubt::UnusedSideColumn(title()))
        } else if self.score && cell != "0" && cell.split(['-', ':']).all(is_score) && !is_counter() {
            Some(Doubt::UnusedScoreColumn(title()))
        } else if !resembles_board(cell) && WordCounts::of(cell).is_moves() && !is_answer() {
            Some(Doubt::UnusedMovesColumn(title()))
        } else {
            None
        }
    }
}
