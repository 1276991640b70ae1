//! Playing from the opening book.

use std::cmp::Reverse;

use crate::{
    book::Book,
    rules::Game,
    search::{Limits, Line, Report, Settings},
};

/// The book's values take no account of a length limit that is nearer than this.
const LEAST_PLIES_LEFT: usize = 32;

/// The book's lines as a search's report, with the move to play first. `None` if the position must be searched.
pub(super) fn play_from_book(book: &Book, game: &Game, settings: &Settings, limits: &Limits) -> Option<Report> {
    let position = game.position();
    let wants_a_search =
        settings.is_analysis || !limits.is_bounded() || limits.mate_plies.is_some() || !limits.root_moves.is_empty();
    // The book knows no history, so once a position has occurred twice it would go round the same cycle for ever.
    let has_repeated = game.since_last_ejection().skip(1).any(|earlier| earlier.repeats(position));
    if wants_a_search || has_repeated || settings.rules.plies_left(position).is_some_and(|left| left < LEAST_PLIES_LEFT)
    {
        return None;
    }
    let bonuses = settings.variety.bonuses(position, &book.origin.calibration);
    let mut lines: Vec<_> = book.moves(position).into_iter().zip(bonuses).collect();
    lines.sort_by_key(|(line, bonus)| Reverse(line.value + bonus));
    let lines: Vec<Line> = lines.into_iter().take(settings.line_count).map(|(line, _)| line).collect();
    (!lines.is_empty()).then(|| Report { is_from_book: true, ..Report::without_search(lines) })
}
