//! Choosing the positions to search next, by drop-out expansion.
//!
//! A line's priority falls with each ply, and with each move by how bad or unusual that move is. So the best lines go
//! deepest, and the others drop out sooner. Here the priority is a chance: that of a game leaving the book at the line's
//! end. Unlike a cost, a chance can be added up over all the orders of moves that reach a position.

use std::collections::{BTreeMap, HashMap};

use super::{graph::Graph, positions::Book};
use crate::{
    eval::{Evaluator, expected_points},
    rules::{Bitboards, Child, Position},
};

/// Of two moves whose scores differ by this number of cp, a player who follows the book chooses the better e times as often.
const BOOK_TEMPERATURE: f64 = 2.0;
/// The same for a foe or a person, who does not know the book.
const FOE_TEMPERATURE: f64 = 6.0;
/// The share of a foe's moves that go by the quick searches, and not by the book's scores. This is what brings in the
/// mistakes that an engine makes.
const FOE_QUICK_SHARE: f64 = 0.85;
/// The share of a person's moves that go by the network's policy. This brings in moves that look natural but are not good.
const PERSON_POLICY_SHARE: f64 = 0.75;
/// People do not share the network's taste, so for them its chances are raised to this power, which evens them out.
const PERSON_POLICY_POWER: f64 = 0.6;
/// Each ply multiplies a line's priority by this, so that a forced line or a cycle cannot take the whole book.
const PLY_DISCOUNT: f64 = 0.97;
/// A line with a lower chance than this, divided by the book's size, is too unlikely to follow.
const NEGLIGIBLE: f64 = 1e-4;

/// The chances that a game is at some position, for each kind of game that the book should serve.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The book plays against a foe that is an engine, and is to move.
    book_to_move: f64,
    /// The same, and the foe is to move.
    foe_to_move: f64,
    /// Two people play, who will look their game up in the book.
    people: f64,
}

/// The chances that a move is chosen.
#[derive(Clone, Copy)]
struct Choice {
    by_book: f64,
    by_foe: f64,
    by_person: f64,
}

impl Reach {
    /// Half of the games are between people, and the book has each colour in a quarter.
    const START: Reach = Reach { book_to_move: 1.0, foe_to_move: 1.0, people: 2.0 };

    fn after(self, choice: Choice) -> Reach {
        Reach {
            book_to_move: self.foe_to_move * choice.by_foe,
            foe_to_move: self.book_to_move * choice.by_book,
            people: self.people * choice.by_person,
        }
    }

    fn add(&mut self, other: Reach, factor: f64) {
        self.book_to_move += factor * other.book_to_move;
        self.foe_to_move += factor * other.foe_to_move;
        self.people += factor * other.people;
    }

    fn total(self) -> f64 {
        self.book_to_move + self.foe_to_move + self.people
    }
}

impl Book {
    /// Up to `count` positions that the book lacks, the most wanted first. Its values must have been backed up.
    pub(crate) fn next_positions(&self, evaluator: &Evaluator, count: usize) -> Vec<Position> {
        let (graph, least) = (Graph::of(self), NEGLIGIBLE / (self.len() + 1) as f64);
        let total_weight: f64 = self.starts.iter().map(|start| f64::from(start.weight)).sum();
        let (mut priorities, mut games) = (HashMap::new(), BTreeMap::new());
        for start in &self.starts {
            let (board, share) = (start.position.board.canonical(), f64::from(start.weight) / total_weight);
            match graph.index_of.get(&board) {
                Some(&index) => games.entry(index).or_insert_with(Reach::default).add(Reach::START, share),
                None => drop(priorities.insert(board, f64::INFINITY)),
            }
        }
        for (node, reach) in graph.nodes.iter().zip(self.follow_games(&graph, evaluator, games, least)) {
            // Where one side is nearly sure to win, the engine needs no book.
            let points = f64::from(expected_points(self.entries[&node.board].value()));
            let doubt = 4.0 * points * (1.0 - points);
            for (child, choice) in self.choices(&node.board, evaluator) {
                let priority = doubt * reach.after(choice).total();
                let is_over = child.board.is_decided() || !child.board.has_moves();
                if priority > least && !is_over && !self.entries.contains_key(&child.board) {
                    *priorities.entry(child.board).or_default() += priority;
                }
            }
        }
        let mut wanted: Vec<_> = priorities.into_iter().collect();
        wanted.sort_by(|(left, first), (right, second)| second.total_cmp(first).then(left.cmp(right)));
        wanted.into_iter().take(count).map(|(board, _)| Position::of_board(board)).collect()
    }

    /// Moves the `games` through the book a ply at a time until all have left it, and adds up their visits to each node.
    fn follow_games(
        &self,
        graph: &Graph,
        evaluator: &Evaluator,
        mut games: BTreeMap<usize, Reach>,
        least: f64,
    ) -> Vec<Reach> {
        let edges_of = |index: usize| -> Vec<(usize, Choice)> {
            let choices = self.choices(&graph.nodes[index].board, evaluator).into_iter();
            choices.filter_map(|(child, choice)| Some((*graph.index_of.get(&child.board)?, choice))).collect()
        };
        let (mut visits, mut edges) = (vec![Reach::default(); graph.nodes.len()], HashMap::new());
        while !games.is_empty() {
            for (index, reach) in std::mem::take(&mut games).into_iter().filter(|(_, reach)| reach.total() > least) {
                visits[index].add(reach, 1.0);
                for &(child, choice) in edges.entry(index).or_insert_with(|| edges_of(index)).iter() {
                    games.entry(child).or_default().add(reach.after(choice), PLY_DISCOUNT);
                }
            }
        }
        visits
    }

    /// Every move of one of the book's positions, with the chances that it is chosen.
    fn choices(&self, board: &Bitboards, evaluator: &Evaluator) -> Vec<(Child, Choice)> {
        let (entry, policy) = (&self.entries[board], evaluator.policy(&Position::of_board(*board)));
        let cp_per_value = 100.0 / f64::from(self.origin.calibration.marble);
        let softmax = |child: &Child, temperature: f64| {
            let weight = |value| (f64::from(value - entry.value()) * cp_per_value / temperature).exp();
            let total = || entry.moves.iter().map(|&(_, value)| weight(value)).sum::<f64>();
            entry.value_of(child.played).map_or(0.0, |value| weight(value) / total())
        };
        let evened = |chance: f32| f64::from(chance).powf(PERSON_POLICY_POWER);
        let evened_total: f64 = policy.iter().map(|&(_, chance)| evened(chance)).sum();
        let choice = |child: Child| {
            // The network gives moves that mirror each other the same chance.
            let chance = policy.iter().find(|&&(played, _)| played == child.played).map_or(0.0, |&(_, chance)| chance);
            let by_score = softmax(&child, FOE_TEMPERATURE);
            let blend = |share: f64, natural: f64| share * natural + (1.0 - share) * by_score;
            let by_foe = blend(FOE_QUICK_SHARE, entry.quick_share(child.played));
            let by_person = blend(PERSON_POLICY_SHARE, f64::from(child.images) * evened(chance) / evened_total);
            (child, Choice { by_book: softmax(&child, BOOK_TEMPERATURE), by_foe, by_person })
        };
        board.canonical_children().into_iter().map(choice).collect()
    }
}
