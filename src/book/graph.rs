//! The book as a graph, in which any legal move between two of its positions is an edge, and backing values up through it.

use std::{collections::HashMap, sync::Arc};

use super::positions::Book;
use crate::{
    rules::{Bitboards, Move},
    search::seen_from,
};

/// One pass carries every value to the start, unless its line reaches a position later than another line does. Each such
/// delay takes one more pass. A limit is needed because the values on a cycle may never settle.
const MOST_PASSES: usize = 32;

/// The positions that can be reached from the starts, nearest first.
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub index_of: HashMap<Bitboards, usize>,
}

pub(super) struct Node {
    pub board: Bitboards,
    /// The index of the nearest start, and the plies from there.
    pub start: usize,
    pub ply: usize,
    /// Each move that stays in the book, with the index of the node that it leads to.
    pub edges: Vec<(Move, usize)>,
}

impl Graph {
    pub fn of(book: &Book) -> Graph {
        let mut graph = Graph { nodes: Vec::new(), index_of: HashMap::new() };
        for (nth, start) in book.starts.iter().enumerate() {
            graph.visit(book, start.position.board.canonical(), nth, 0);
        }
        let mut next = 0;
        while let Some(&Node { board, start, ply, .. }) = graph.nodes.get(next) {
            for child in board.canonical_children() {
                if let Some(index) = graph.visit(book, child.board, start, ply + 1) {
                    graph.nodes[next].edges.push((child.played, index));
                }
            }
            next += 1;
        }
        graph
    }

    /// The index of the board's node, which is added if it is new. `None` if the board is not in the book.
    fn visit(&mut self, book: &Book, board: Bitboards, start: usize, ply: usize) -> Option<usize> {
        book.entries.contains_key(&board).then(|| {
            *self.index_of.entry(board).or_insert_with(|| {
                self.nodes.push(Node { board, start, ply, edges: Vec::new() });
                self.nodes.len() - 1
            })
        })
    }
}

impl Book {
    /// Gives each move that stays in the book the value of the position that it leads to, by negamax. Such a move becomes a
    /// book move even if its own position's search did not list it. Other moves keep the values that their search gave.
    pub(crate) fn back_up(&mut self) {
        let nodes = Graph::of(self).nodes;
        let entries = Arc::make_mut(&mut self.entries);
        for _ in 0..MOST_PASSES {
            let mut has_changed = false;
            for node in nodes.iter().rev().filter(|node| !node.edges.is_empty()) {
                let mut entry = entries[&node.board].clone();
                for &(played, child) in &node.edges {
                    entry.moves.retain(|&(other, _)| other != played);
                    entry.moves.push((played, seen_from(-entries[&nodes[child].board].value(), 1)));
                }
                entry.sort();
                has_changed |= entry != entries[&node.board];
                entries.insert(node.board, entry);
            }
            if !has_changed {
                break;
            }
        }
    }

    /// For each start, how many positions lie at each distance from it in plies.
    pub(crate) fn sizes_by_ply(&self) -> Vec<Vec<usize>> {
        let mut sizes = vec![Vec::new(); self.starts.len()];
        for Node { start, ply, .. } in Graph::of(self).nodes {
            // The nodes come in the order of their distance, so this never shortens a list.
            sizes[start].resize(ply + 1, 0);
            sizes[start][ply] += 1;
        }
        sizes
    }
}
