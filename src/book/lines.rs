//! Choosing a book's best lines, to export them.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use super::positions::Book;
use crate::{eval::Value, rules::Game};

impl Book {
    /// The book's continuations of `start`, each of `plies` more plies. They come in the order of what both sides' moves
    /// lose in all against the best ones, and no single move loses more than `margin` cp. No two reach the same position
    /// or its mirror image.
    pub(crate) fn best_lines(&self, start: &Game, plies: usize, margin: i32) -> impl Iterator<Item = Game> {
        let (margin, length) = (self.origin.calibration.value(margin), start.moves().len() + plies);
        let (mut lines, mut seen) = (vec![start.clone()], HashSet::new());
        // The queue has each unfinished line's loss and its index in `lines`.
        let mut queue: BinaryHeap<Reverse<(Value, usize)>> = [Reverse((0, 0))].into();
        std::iter::from_fn(move || {
            loop {
                let Reverse((loss, index)) = queue.pop()?;
                let line = lines[index].clone();
                if !seen.insert((line.position().board.canonical(), line.moves().len())) {
                    continue;
                } else if line.moves().len() == length {
                    return Some(line);
                }
                let (_, moves) = self.look_up(line.position()).unwrap_or_default();
                for &(next, value) in moves.iter().filter(|(_, value)| moves[0].1 - value <= margin) {
                    let mut longer = line.clone();
                    if longer.play(next).is_ok() {
                        queue.push(Reverse((loss + moves[0].1 - value, lines.len())));
                        lines.push(longer);
                    }
                }
            }
        })
    }
}
