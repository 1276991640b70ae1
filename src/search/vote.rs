//! Choosing among the results of the threads of one search.

use super::{
    report::{Line, Report},
    value::{is_decisive, is_loss},
};
use crate::eval::Value;

/// Added to each thread's margin over the lowest value, so that the thread with that value still has a vote.
const LEAST_VOTE: Value = 20;

/// The report to play from. A forced win that any thread found comes first, and the fastest of those. Otherwise each
/// thread votes for its best move, with a weight of `depth * (value - the lowest value + LEAST_VOTE)`, and the deepest
/// thread with the winning move gives the report.
pub(super) fn choose(main: Report, helpers: Vec<Report>) -> Report {
    // `max_by_key` takes the last of equals, so with the main thread last, it wins ties.
    let mut reports = helpers;
    reports.retain(|helper| helper.best().depth > 0 && !is_loss(helper.best().search_value));
    reports.push(main);
    let lines: Vec<&Line> = reports.iter().map(Report::best).collect();
    let lowest = lines.iter().map(|line| line.search_value).min().unwrap_or(0);
    let votes = |choice: &Line| -> i64 {
        let voters = lines.iter().filter(|line| line.moves.first() == choice.moves.first());
        voters.map(|line| i64::from(line.depth) * i64::from(line.search_value - lowest + LEAST_VOTE)).sum()
    };
    let rank = |line: &Line| match is_decisive(line.search_value) {
        true if line.search_value > 0 => (2, line.search_value.into(), line.depth),
        // Only the main thread can have a loss here. A helper that has not seen it has merely searched less.
        true => (1, 0, 0),
        false => (0, votes(line), line.depth),
    };
    let chosen = (0..lines.len()).max_by_key(|&nth| rank(lines[nth])).unwrap_or(0);
    reports.swap_remove(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        rules::Layout,
        search::value::{loss_at, win_at},
    };

    /// Each thread is its best move's number, its depth and its value. Returns the index of the thread that is chosen.
    fn chosen(threads: &[(usize, u32, Value)]) -> u64 {
        let moves = Layout::STANDARD.position().legal_moves();
        let mut reports = threads.iter().zip(0..).map(|(&(first, depth, search_value), index)| {
            let blank = Report::of_finished_game(None);
            let line = Line { moves: vec![moves[first]], depth, search_value, ..blank.best().clone() };
            Report { lines: vec![line], nodes: index, ..blank }
        });
        choose(reports.next().unwrap(), reports.collect()).nodes
    }

    #[test]
    fn the_fastest_win_of_any_thread_is_played_however_shallow_that_thread_is() {
        assert_eq!(chosen(&[(0, 14, 900), (0, 15, 900), (1, 9, win_at(9))]), 2);
        assert_eq!(chosen(&[(0, 14, win_at(11)), (1, 9, win_at(7)), (2, 12, win_at(9))]), 1);
        assert_eq!(chosen(&[(0, 14, loss_at(8)), (1, 9, win_at(7))]), 1);
    }

    #[test]
    fn otherwise_the_threads_vote() {
        assert_eq!(chosen(&[(0, 12, 30), (1, 11, 30), (1, 12, 28)]), 2);
        assert_eq!(chosen(&[(0, 12, 90), (1, 12, 10), (1, 12, 10)]), 0);
        assert_eq!(chosen(&[(0, 12, 30), (1, 12, 30)]), 0);
        assert_eq!(chosen(&[(0, 1, 30), (1, 0, 500)]), 0);
    }

    #[test]
    fn a_loss_counts_only_if_the_main_thread_found_it() {
        assert_eq!(chosen(&[(0, 12, loss_at(8)), (1, 11, -900)]), 0);
        assert_eq!(chosen(&[(0, 12, -900), (1, 13, loss_at(8))]), 0);
    }
}
