//! A finished game, and what the referee notes in its record beside the moves.

use std::time::Duration;

use super::{book::book_plies, plan::Plan, schedule::Fixture};
use crate::{
    notation::{
        Note,
        files::{GameResult, Record},
    },
    protocol::{Info, ReportedScore},
    rules::{Color, Move, Position},
};

/// How a `Termination` tag begins when the loser forfeited.
const FORFEIT: &str = "forfeit";
/// What a forfeit's cause begins with.
const FORFEIT_KINDS: [&str; 4] = ["crashed", "timed out", "flooded its output", "played an illegal move"];

pub(super) fn forfeit_termination(culprit: Color, cause: &str) -> String {
    format!("{FORFEIT}: {culprit} {cause}")
}

/// The name of the tag that counts a side's late moves. It is left out where it would be 0.
pub(super) fn overruns_tag(side: Color) -> String {
    format!("{side}Overruns")
}

/// As other tournament managers write it: `+0.23/14 0.262s`, with the score in marbles from the mover's view.
pub(super) fn move_comment(info: &Info, elapsed: Duration) -> String {
    let score = match info.score {
        Some(ReportedScore::Cp(score)) => format!("{:+.2}", f64::from(score) / 100.0),
        Some(ReportedScore::Mate(moves)) => format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs()),
        None => String::new(),
    };
    let depth = info.depth.map_or_else(String::new, |depth| format!("/{depth}"));
    format!("{score}{depth} {:.3}s", elapsed.as_secs_f64()).trim_start().to_owned()
}

fn milliseconds_in(comment: &str) -> Option<u64> {
    let seconds: f32 = comment.split_whitespace().take(2).find_map(|word| word.strip_suffix('s')?.parse().ok())?;
    (0.0..1e9).contains(&seconds).then(|| (f64::from(seconds) * 1000.0).round() as u64)
}

pub(crate) struct PlayedGame {
    /// The index of its folder or file among those that a report adds up.
    pub source: usize,
    /// Its `Round` in a match, or its place in a bare file, from 1.
    pub number: u64,
    /// Its pair's number in a match's schedule. A game from a bare file has none.
    pub pair: Option<u64>,
    /// Black's and White's names.
    pub players: [String; 2],
    pub record: Record,
}

pub(super) struct Forfeit<'a> {
    pub culprit: Color,
    pub cause: &'a str,
}

impl Forfeit<'_> {
    pub fn kind(&self) -> &'static str {
        FORFEIT_KINDS.into_iter().find(|kind| self.cause.starts_with(kind)).unwrap_or("other")
    }
}

impl PlayedGame {
    pub(super) fn scheduled(source: usize, plan: &Plan, fixture: Fixture, record: Record) -> PlayedGame {
        let players = fixture.players.map(|engine| plan.names[engine].clone());
        PlayedGame { source, number: fixture.number + 1, pair: Some(fixture.number / 2), players, record }
    }

    pub(super) fn half_points(&self, side: Color) -> usize {
        match self.record.result {
            GameResult::Won(winner) => 2 * usize::from(winner == side),
            GameResult::Drawn | GameResult::Unknown => 1,
        }
    }

    /// Whether a file gives the result and leaves out the moves. A game that ended before its first move says `Plies "0"`.
    pub(super) fn is_result_only(&self) -> bool {
        self.pair.is_none() && self.record.game().moves().is_empty() && self.record.tag("Plies") != Some("0")
    }

    /// Ratings need no start, so a game in a file may name none. Its record then has the first layout that fits.
    pub fn has_known_start(&self) -> bool {
        self.pair.is_some()
            || ["Variant", "FEN", "Position"].iter().any(|tag| self.record.tag(tag).is_some_and(|value| value != "?"))
    }

    /// The position after the book moves, and the moves that the engines played from there.
    pub(super) fn after_opening(&self) -> (&Position, &[Move]) {
        let (game, plies) = (self.record.game(), book_plies(&self.record));
        (&game.positions()[plies], &game.moves()[plies..])
    }

    pub(super) fn termination(&self) -> &str {
        self.record.tag("Termination").unwrap_or_default()
    }

    /// As in `2026-12-25`, if it is known in full.
    pub(super) fn date(&self) -> Option<String> {
        let date: jiff::civil::Date = self.record.tag("Date")?.replace(['.', '/'], "-").parse().ok()?;
        Some(date.to_string())
    }

    pub(super) fn forfeit(&self) -> Option<Forfeit<'_>> {
        let GameResult::Won(winner) = self.record.result else { return None };
        let (culprit, words) = (!winner, self.termination().strip_prefix(FORFEIT)?.trim_start_matches([':', ' ']));
        Some(Forfeit { culprit, cause: words.strip_prefix(&culprit.to_string()).unwrap_or(words).trim_start() })
    }

    pub(super) fn overruns(&self, side: Color) -> u32 {
        self.record.tag(&overruns_tag(side)).and_then(|count| count.parse().ok()).unwrap_or(0)
    }

    /// For each ply, who played it and its first comment.
    pub(super) fn comments(&self) -> impl Iterator<Item = (Color, Option<&str>)> {
        let tree = &self.record.tree;
        tree.main_line().iter().skip(1).map(|&node| {
            let comment = tree.notes(node).iter().find_map(|note| match note {
                Note::Comment(text) => Some(text.as_str()),
                _ => None,
            });
            (!tree.position(node).side, comment)
        })
    }

    /// Who made each move whose time is noted, and its milliseconds.
    pub(super) fn times(&self) -> impl Iterator<Item = (Color, u64)> {
        self.comments().filter_map(|(mover, comment)| Some((mover, milliseconds_in(comment?)?)))
    }
}
