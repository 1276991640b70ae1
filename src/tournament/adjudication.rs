//! Ending a game early when both engines agree on how it stands, or when nothing happens in it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{
    protocol::ReportedScore,
    rules::{Color, Game},
};

type Report = (Color, Option<ReportedScore>);

/// A score in centi-marbles, and for how many moves in a row each engine must report it. Written `CP,MOVES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Threshold {
    score: u32,
    moves: usize,
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Threshold, Self::Err> {
        let numbers = text.split_once(',').and_then(|(score, moves)| score.parse().ok().zip(moves.parse::<u16>().ok()));
        let threshold = numbers.map(|(score, moves)| Threshold { score, moves: moves.into() });
        threshold.filter(|threshold| threshold.moves > 0).ok_or("expected CP,MOVES, such as 400,3")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    pub resign: Option<Threshold>,
    pub draw: Option<Threshold>,
    /// `draw` ends no game before this number of plies, the opening's included.
    pub draw_after: u64,
    /// A game ends once this number of plies in a row is played with no ejection.
    #[serde(default)]
    pub standoff: Option<u32>,
    #[serde(default)]
    pub lead_wins_at_standoff: bool,
}

impl Default for Adjudication {
    fn default() -> Adjudication {
        Adjudication { resign: None, draw: None, draw_after: 100, standoff: None, lead_wins_at_standoff: false }
    }
}

impl Adjudication {
    /// The winner and the `Termination`, if the game ends here. `reports` has who played each ply, and their score.
    pub(super) fn verdict(&self, game: &Game, reports: &[Report]) -> Option<(Option<Color>, &'static str)> {
        let by_scores = self.by_scores(game.position().plies_played(), reports);
        by_scores
            .map(|winner| (winner, "adjudication"))
            .or_else(|| Some((self.at_standoff(game, reports.len())?, "standoff")))
    }

    /// Only the `plies_played` by the engines count, and not those of the opening.
    fn at_standoff(&self, game: &Game, plies_played: usize) -> Option<Option<Color>> {
        let position = game.position();
        let quiet_plies = plies_played.min(position.quiet_plies() as usize);
        let leader = Color::ALL.into_iter().find(|&color| position.score(color) > position.score(!color));
        (quiet_plies >= self.standoff? as usize).then_some(leader.filter(|_| self.lead_wins_at_standoff))
    }

    fn by_scores(&self, plies: u64, reports: &[Report]) -> Option<Option<Color>> {
        let holds = |threshold: Option<Threshold>, test: &dyn Fn(i64, i64) -> bool| {
            threshold.is_some_and(|Threshold { score: bound, moves }| {
                let recent = reports.len().checked_sub(2 * moves).map(|start| &reports[start..]);
                let passes = |&(mover, score)| for_black(mover, score).is_some_and(|score| test(score, bound.into()));
                recent.is_some_and(|recent| recent.iter().all(passes))
            })
        };
        if holds(self.resign, &|score, bound| score >= bound) {
            Some(Some(Color::Black))
        } else if holds(self.resign, &|score, bound| score <= -bound) {
            Some(Some(Color::White))
        } else {
            (plies >= self.draw_after && holds(self.draw, &|score, bound| score.abs() <= bound)).then_some(None)
        }
    }
}

fn for_black(mover: Color, score: Option<ReportedScore>) -> Option<i64> {
    let own = match score? {
        ReportedScore::Cp(score) => score.into(),
        ReportedScore::Mate(1..) => i64::MAX,
        ReportedScore::Mate(_) => -i64::MAX,
    };
    Some(if mover == Color::Black { own } else { -own })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(start: &str, moves: &str) -> (Game, Vec<Report>) {
        let (mut game, mut reports) = (Game::new(start.parse().unwrap()), Vec::new());
        for text in moves.split_whitespace() {
            reports.push((game.position().side, Some(ReportedScore::Cp(0))));
            game.play(game.position().parse_move(text).unwrap()).unwrap();
        }
        (game, reports)
    }

    #[test]
    fn draw_after_counts_the_plies_of_the_opening_as_the_length_limit_does() {
        let (game, reports) = game("S4/6/7/8/9/8/7/6/4s 0 0 b 0 50", "i5h5 a5b5");
        let after = |draw_after| Adjudication { draw: "5,1".parse().ok(), draw_after, ..Adjudication::default() };
        assert_eq!(after(100).verdict(&game, &reports), Some((None, "adjudication")));
        assert_eq!(after(101).verdict(&game, &reports), None);
    }

    #[test]
    fn a_standoff_counts_the_plies_played_since_the_last_ejection() {
        let verdict = |moves, lead_wins_at_standoff| {
            let (game, reports) = game("S4/6/7/8/6SSs/8/7/6/4s 1 1 b 70 50", moves);
            Adjudication { standoff: Some(2), lead_wins_at_standoff, ..Adjudication::default() }
                .verdict(&game, &reports)
        };
        assert_eq!([verdict("i5h5", true), verdict("e7e8 a5b5", true)], [None, None]);
        assert_eq!(verdict("i5h5 a5b5", true), Some((None, "standoff")));
        assert_eq!(verdict("e7e8 a5b5 i5h5", true), Some((Some(Color::Black), "standoff")));
        assert_eq!(verdict("e7e8 a5b5 i5h5", false), Some((None, "standoff")));
    }
}
