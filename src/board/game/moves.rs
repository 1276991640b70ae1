//! A game's tree, with what the board keeps beside each move.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{
    limits,
    refusal::{Refusal, require},
    types::Key,
};
use crate::{
    notation::{NodeId, Notation, Note, Step, Tree},
    protocol::MoveDescription,
    rules::{Move, Position},
};

/// A review's result for one move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Judgement {
    /// The mover's expected points, from 0 to 1, after the best move and after this one.
    pub best: f32,
    pub played: f32,
    /// The best line, in ABA-PRO.
    pub line: Vec<String>,
    /// False after the review's quick first pass.
    pub is_deep: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct NodeData {
    pub key: Key,
    /// Black's and White's milliseconds after the move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks: Option<[u64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judgement: Option<Judgement>,
}

#[derive(Clone, Debug)]
pub(super) struct MoveTree {
    /// Nodes are added to it only by [`MoveTree::play`] and [`MoveTree::restore`].
    pub tree: Tree,
    data: HashMap<NodeId, NodeData>,
    nodes: HashMap<Key, NodeId>,
    /// No key is given out twice, even if its move has been deleted.
    pub last_key: Key,
}

/// The measures of a tree that have limits.
#[derive(Default)]
pub(super) struct Size {
    plies: usize,
    moves: usize,
    nesting: usize,
    comment_bytes: usize,
}

/// Every node, each after its parent and its elder siblings.
pub(super) fn nodes_of(tree: &Tree) -> impl Iterator<Item = NodeId> {
    let moves = tree.walk().filter_map(|step| if let Step::Move(node) = step { Some(node) } else { None });
    [NodeId::ROOT].into_iter().chain(moves)
}

pub(super) fn text_of(played: Move) -> String {
    Notation::AbaPro.write(played).to_string()
}

pub(super) fn legal_move(position: &Position, text: &str) -> Result<Move, Refusal> {
    let parsed = position.parse_move(text).ok().filter(|&parsed| position.play(parsed).is_ok());
    parsed.ok_or_else(|| "That move is not legal.".into())
}

/// Describes a line's moves, up to the first that is not legal.
pub(super) fn describe_line(mut position: Position, line: &[String]) -> Vec<MoveDescription> {
    let describe = |text: &String| {
        let (before, played) = (position, legal_move(&position, text).ok()?);
        position = before.after(played);
        Some(MoveDescription::new(&before, played, Notation::AbaPro))
    };
    line.iter().map_while(describe).collect()
}

impl MoveTree {
    pub fn new(tree: Tree) -> MoveTree {
        let mut moves = MoveTree { tree, data: HashMap::new(), nodes: HashMap::new(), last_key: 0 };
        for (key, node) in (0..).zip(nodes_of(&moves.tree).collect::<Vec<_>>()) {
            moves.register(node, NodeData { key, ..NodeData::default() });
        }
        moves
    }

    fn register(&mut self, node: NodeId, data: NodeData) {
        self.last_key = self.last_key.max(data.key);
        self.nodes.insert(data.key, node);
        self.data.insert(node, data);
    }

    pub fn node(&self, key: Key) -> Result<NodeId, Refusal> {
        let node = self.nodes.get(&key).and_then(|node| self.tree.node(node.index()));
        node.ok_or_else(|| "The game has no such position.".into())
    }

    pub fn key(&self, node: NodeId) -> Key {
        self.data(node).key
    }

    pub fn data(&self, node: NodeId) -> &NodeData {
        &self.data[&node]
    }

    pub fn data_mut(&mut self, node: NodeId) -> &mut NodeData {
        self.data.entry(node).or_default()
    }

    /// The node after a move, which is added if it is new.
    pub fn play(&mut self, from: NodeId, text: &str) -> Result<NodeId, Refusal> {
        let node = self.tree.play(from, legal_move(self.tree.position(from), text)?).map_err(Refusal::of)?;
        if !self.data.contains_key(&node) {
            let key = self.last_key.checked_add(1).ok_or("The game can take no more moves.")?;
            self.register(node, NodeData { key, ..NodeData::default() });
        }
        Ok(node)
    }

    /// Adds a move of a saved game. `None` if it is not legal, or its key is taken.
    pub fn restore(&mut self, from: Key, text: &str, data: NodeData) -> Option<NodeId> {
        let from = self.node(from).ok().filter(|_| !self.nodes.contains_key(&data.key))?;
        let node = self.tree.add(from, legal_move(self.tree.position(from), text).ok()?).ok()?;
        self.register(node, data);
        Some(node)
    }

    pub fn describe(&self, node: NodeId) -> Option<MoveDescription> {
        let before = self.tree.position(self.tree.parent(node)?);
        Some(MoveDescription::new(before, self.tree.played(node)?, Notation::AbaPro))
    }

    pub fn size(&self) -> Size {
        let tree = &self.tree;
        let bytes = |note: &Note| if let Note::Comment(text) = note { text.len() } else { 0 };
        Size {
            plies: nodes_of(tree).map(|node| tree.ply(node)).max().unwrap_or(0),
            moves: nodes_of(tree).count() - 1,
            nesting: tree.nesting(),
            comment_bytes: nodes_of(tree).flat_map(|node| tree.notes(node)).map(bytes).sum(),
        }
    }
}

impl Size {
    /// Refuses growth past a limit. A game that is already past one may still change in other ways.
    pub fn check_growth_from(&self, before: &Size) -> Result<(), Refusal> {
        let check = |part: fn(&Size) -> usize, limit: usize, what: &str| {
            require(part(self) <= limit.max(part(before)), format!("A game here can have at most {limit} {what}."))
        };
        check(|size| size.plies.div_ceil(2), limits::PLIES / 2, "moves by each side")?;
        check(|size| size.moves, limits::MOVES, "moves, with those of its variations")?;
        check(|size| size.nesting, limits::NESTING, "levels of variations")?;
        check(|size| size.comment_bytes, limits::COMMENT_BYTES, "bytes of comments")
    }
}
