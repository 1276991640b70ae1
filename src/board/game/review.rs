//! A game's review as it is shown. The marks and the accuracy are those of `sumito annotate`.

use super::{
    advice::for_white,
    moves::{Judgement, describe_line},
    refusal::Refusal,
    replies::{Judged, ReviewView, SideView},
    sitting::Sitting,
};
use crate::{
    analysis::review::{Accuracy, Mark},
    notation::NodeId,
};

impl Judgement {
    pub fn mark(&self) -> Option<Mark> {
        Mark::of(self.best, self.played).filter(|_| !self.line.is_empty())
    }
}

impl Sitting {
    /// There is none of a game that has been taken up again.
    pub(super) fn review(&self) -> Option<ReviewView> {
        let (tree, live) = (&self.moves.tree, &self.live);
        let (mut judged, mut done, mut points) = (Vec::new(), 0, [Vec::new(), Vec::new()]);
        let line: Vec<NodeId> = if self.is_in_play() { Vec::new() } else { tree.line_to(self.end()) };
        for pair in line.windows(2) {
            let Some(judgement) = &self.moves.extras(pair[1]).judgement else { continue };
            let (before, mark) = (*tree.position(pair[0]), judgement.mark());
            let mover = before.side_to_move();
            points[mover.index()].push((judgement.best, judgement.played));
            done += usize::from(judgement.is_deep);
            judged.push(Judged {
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
            SideView { accuracy: accuracy.percent(), inaccuracies, mistakes, blunders }
        });
        let trouble = live.review_trouble.as_ref().map(Refusal::to_string);
        let has_begun = live.is_reviewing || trouble.is_some() || !judged.is_empty();
        has_begun.then_some(ReviewView { running: live.is_reviewing, trouble, done, judged, sides })
    }
}
