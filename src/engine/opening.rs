//! Playing from the opening book.

use rand::Rng;

use crate::{
    book::Book,
    rules::Game,
    search::{Limits, Report, Settings},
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
    let mut lines = book.moves(position);
    let (best, margin) = (lines.first()?.value, settings.variety.margin_at(position, &book.origin.calibration));
    if margin > 0 {
        // Deep scores leave few moves near the best, so each gets the same chance, or most games would begin alike.
        let within_margin = lines.iter().take_while(|line| line.value >= best - margin).count();
        let chosen = settings.variety.rng(position).random_range(0..within_margin as u32) as usize;
        lines[..=chosen].rotate_right(1);
    }
    lines.truncate(settings.line_count);
    Some(Report { is_from_book: true, ..Report::without_search(lines) })
}
