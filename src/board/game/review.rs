//! A game's review as it is shown. The marks and the accuracy are those of `sumito annotate`.

use super::{
    moves::{Judgement, describe_line},
    refusal::Refusal,
    replies::{JudgedMove, PlayerAccuracy, ReviewView},
    state::GameState,
};
use crate::{
    analysis::review::{Accuracy, Mark},
    notation::NodeId,
    rules::Color,
};

/// Turns the mover's expected points into White's.
pub(super) fn for_white(points: f32, mover: Color) -> f32 {
    if mover == Color::White { points } else { 1.0 - points }
}

impl Judgement {
    pub fn mark(&self) -> Option<Mark> {
        Mark::of(self.best, self.played).filter(|_| !self.line.is_empty())
    }
}

impl GameState {
    /// `None` if no review has been started, or if an undo has put the game back in play.
    pub(super) fn review(&self) -> Option<ReviewView> {
        let (tree, transient) = (&self.moves.tree, &self.transient);
        let (mut judged, mut done, mut points) = (Vec::new(), 0, [Vec::new(), Vec::new()]);
        let line: Vec<NodeId> = if self.is_in_play() { Vec::new() } else { tree.line_to(self.end()) };
        for pair in line.windows(2) {
            let Some(judgement) = &self.moves.data(pair[1]).judgement else { continue };
            let (before, mark) = (*tree.position(pair[0]), judgement.mark());
            let mover = before.side_to_move();
            if !tree.is_book_move(pair[1]) {
                points[mover.index()].push((judgement.best, judgement.played));
            }
            done += usize::from(judgement.is_deep);
            judged.push(JudgedMove {
                at: self.moves.key(pair[1]),
                mover,
                chances: for_white(judgement.played, mover),
                mark,
                better: mark.map_or_else(Vec::new, |_| describe_line(before, &judgement.line)),
            });
        }
        let sides = points.map(|points| {
            let accuracy = Accuracy::from_iter(points);
            let [inaccuracies, mistakes, blunders] = Mark::ALL.map(|mark| accuracy.count(mark));
            PlayerAccuracy { accuracy: accuracy.percent(), inaccuracies, mistakes, blunders }
        });
        let error = transient.review_error.as_ref().map(Refusal::to_string);
        let has_begun = transient.is_reviewing || error.is_some() || !judged.is_empty();
        has_begun.then_some(ReviewView { running: transient.is_reviewing, error, done, judged, sides })
    }
}
