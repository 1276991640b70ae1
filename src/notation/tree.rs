//! A game with its variations, comments and marks. Nothing here recurses, however long or branched the game is.

use crate::rules::{Game, IllegalMove, MAX_GAME_PLIES, Move, Position};

/// A place in a [`Tree`]: the start, or the position after one of its moves.
///
/// It stays the same through every edit of its tree, and is never given to another node. It does not survive writing
/// the tree and reading it back, which [`Tree::path`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    /// The starting position.
    pub const ROOT: NodeId = NodeId(0);

    /// A small number for the node, which [`Tree::node`] turns back.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something that a record says of a move or, on the root, of the whole game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// `?!` and the like, or a numbered glyph such as `$6`.
    Mark(String),
    /// Words after the move.
    Comment(String),
    /// Words before the first move of a variation.
    Introduction(String),
    /// The text between the parentheses of a variation that does not replay.
    Unplayable(String),
}

/// The comment on a move that a match's opening supplied, and that no player chose.
const BOOK_COMMENT: &str = "book";

/// What [`Tree::walk`] meets next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A move.
    Move(NodeId),
    /// A variation begins. It takes the place of the last move of the line around it.
    Open,
    /// The variation ends.
    Close,
}

#[derive(Clone, Debug)]
struct Node {
    position: Position,
    /// The parent and the move from it. The root has none.
    origin: Option<(NodeId, Move)>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
    ply: u32,
    is_removed: bool,
    notes: Vec<Note>,
}

impl Node {
    fn new(position: Position, origin: Option<(NodeId, Move)>, ply: u32) -> Node {
        let notes = Vec::new();
        Node {
            position,
            origin,
            first_child: None,
            last_child: None,
            next_sibling: None,
            ply,
            is_removed: false,
            notes,
        }
    }
}

/// A game with its variations and notes. A node's first child continues its line, and the others are variations.
///
/// Every move in it is legal. A method that is given a [`NodeId`] of another tree may panic. Two trees are equal if they
/// have the same moves and notes in the same order.
///
/// ```
/// use sumito::records::{NodeId, Note, Tree};
///
/// let mut tree = Tree::new("belgian-daisy".parse()?);
/// let start = *tree.position(NodeId::ROOT);
/// let usual = tree.push(start.parse_move("a1b2")?)?;
/// let other = tree.play(NodeId::ROOT, start.parse_move("i9h8")?)?;
/// tree.notes_mut(other).push(Note::Comment("The mirror image.".to_owned()));
/// assert_eq!(tree.end(), usual);
///
/// tree.make_main_line(other);
/// assert_eq!(tree.game().moves(), [start.parse_move("i9h8")?]);
/// tree.remove(other);
/// assert_eq!(tree.children(NodeId::ROOT).collect::<Vec<_>>(), [usual]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    /// The main line, kept ready both as a game and as its nodes from the root.
    game: Game,
    main_line: Vec<NodeId>,
}

impl Tree {
    /// A tree with no moves yet.
    pub fn new(start: Position) -> Tree {
        Tree::from(Game::new(start))
    }

    /// The main line.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The main line's nodes by ply, so the root is first.
    pub fn main_line(&self) -> &[NodeId] {
        &self.main_line
    }

    /// The main line's last node.
    pub fn end(&self) -> NodeId {
        self.main_line[self.main_line.len() - 1]
    }

    /// The node with this [index](NodeId::index), unless there is none or it has been removed.
    pub fn node(&self, index: usize) -> Option<NodeId> {
        self.nodes.get(index).filter(|node| !node.is_removed).map(|_| NodeId(index as u32))
    }

    /// The position after the node's move.
    pub fn position(&self, node: NodeId) -> &Position {
        &self.at(node).position
    }

    /// The move that leads to the node. The root has none.
    pub fn played(&self, node: NodeId) -> Option<Move> {
        self.at(node).origin.map(|(_, played)| played)
    }

    /// The node before. The root has none.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.at(node).origin.map(|(parent, _)| parent)
    }

    /// The node that continues the line, and then the first node of each variation.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.at(node).first_child, |&child| self.at(child).next_sibling)
    }

    /// How many moves lead from the root to the node.
    pub fn ply(&self, node: NodeId) -> usize {
        self.at(node).ply as usize
    }

    /// Whether the node is on the main line.
    pub fn is_on_main_line(&self, node: NodeId) -> bool {
        self.main_line.get(self.ply(node)) == Some(&node)
    }

    /// The node's notes, in order.
    pub fn notes(&self, node: NodeId) -> &[Note] {
        &self.at(node).notes
    }

    /// The node's notes, to change.
    pub fn notes_mut(&mut self, node: NodeId) -> &mut Vec<Note> {
        &mut self.at_mut(node).notes
    }

    /// Whether a match's opening supplied the node's move.
    pub(crate) fn is_book_move(&self, node: NodeId) -> bool {
        self.notes(node).iter().any(|note| matches!(note, Note::Comment(text) if text == BOOK_COMMENT))
    }

    pub(crate) fn mark_as_book_move(&mut self, node: NodeId) {
        self.notes_mut(node).push(Note::Comment(BOOK_COMMENT.to_owned()));
    }

    /// The nodes from the root to this one, both included.
    pub fn line_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut line: Vec<_> = std::iter::successors(Some(node), |&later| self.parent(later)).collect();
        line.reverse();
        line
    }

    /// The game that leads to the node.
    pub fn game_to(&self, node: NodeId) -> Game {
        let mut game = Game::new(*self.position(NodeId::ROOT));
        for played in self.line_to(node).into_iter().filter_map(|node| self.played(node)) {
            game.play(played).expect("a tree has only legal moves");
        }
        game
    }

    /// Which child to take at each ply to reach the node, where 0 continues the line.
    pub fn path(&self, node: NodeId) -> Vec<usize> {
        let place = |pair: &[NodeId]| self.children(pair[0]).take_while(|&child| child != pair[1]).count();
        self.line_to(node).windows(2).map(place).collect()
    }

    /// The node at the end of a [path](Tree::path), if there is one.
    pub fn follow(&self, path: &[usize]) -> Option<NodeId> {
        path.iter().try_fold(NodeId::ROOT, |node, &place| self.children(node).nth(place))
    }

    /// Every move in the order of a game file: a move, the variations that replace it, and then the rest of its line.
    pub fn walk(&self) -> impl Iterator<Item = Step> {
        enum Task {
            Continue(NodeId),
            Variation(NodeId),
            Begin(NodeId),
            Close,
        }
        let mut tasks = vec![Task::Continue(NodeId::ROOT)];
        std::iter::from_fn(move || {
            loop {
                let next_variation = |node| self.at(node).next_sibling.map(Task::Variation);
                return Some(match tasks.pop()? {
                    Task::Continue(node) => {
                        let Some(child) = self.at(node).first_child else { continue };
                        tasks.push(Task::Continue(child));
                        tasks.extend(next_variation(child));
                        Step::Move(child)
                    }
                    Task::Variation(first) => {
                        tasks.extend(next_variation(first));
                        tasks.extend([Task::Close, Task::Begin(first)]);
                        Step::Open
                    }
                    Task::Begin(first) => {
                        tasks.push(Task::Continue(first));
                        Step::Move(first)
                    }
                    Task::Close => Step::Close,
                });
            }
        })
    }

    /// How deep its variations lie inside one another: 0 if it has none.
    pub fn nesting(&self) -> usize {
        let depths = self.walk().scan(0, |depth, step| {
            *depth = *depth + usize::from(step == Step::Open) - usize::from(step == Step::Close);
            Some(*depth)
        });
        depths.max().unwrap_or(0)
    }

    /// Adds a move to the end of the main line.
    ///
    /// # Errors
    /// If the move is not legal, or the line has 100,000 plies.
    pub fn push(&mut self, played: Move) -> Result<NodeId, IllegalMove> {
        self.add(self.end(), played)
    }

    /// The node after this move, which is [added](Tree::add) if it is not there yet.
    ///
    /// # Errors
    /// If the move is not legal, or the line has 100,000 plies.
    pub fn play(&mut self, from: NodeId, played: Move) -> Result<NodeId, IllegalMove> {
        let known = self.children(from).find(|&child| self.played(child) == Some(played));
        known.map_or_else(|| self.add(from, played), Ok)
    }

    /// Adds a last child, even if another has the same move: the line goes on if it ended there, and otherwise branches.
    ///
    /// # Errors
    /// If the move is not legal, or the line has 100,000 plies.
    pub fn add(&mut self, from: NodeId, played: Move) -> Result<NodeId, IllegalMove> {
        if self.ply(from) >= MAX_GAME_PLIES {
            return Err(IllegalMove::GameTooLong);
        } else if from != self.end() {
            return Ok(self.attach(from, played, self.position(from).play(played)?));
        }
        self.game.play(played)?;
        let node = self.attach(from, played, *self.game.position());
        self.main_line.push(node);
        Ok(node)
    }

    /// Raises the variation that holds the node by one level: it changes places with the line that it branches from.
    pub fn promote(&mut self, node: NodeId) {
        let first = self.line_to(node).into_iter().rfind(|&node| self.begins_variation(node));
        if let Some(first) = first.filter(|_| !self.at(node).is_removed) {
            self.put_first(first);
            self.retrace_main_line();
        }
    }

    /// Makes the main line go through the node.
    pub fn make_main_line(&mut self, node: NodeId) {
        if !self.at(node).is_removed {
            self.line_to(node).into_iter().for_each(|node| self.put_first(node));
            self.retrace_main_line();
        }
    }

    /// Removes the node's move and all that follows it. If it continued a line, its first variation takes its place.
    /// The root itself stays.
    pub fn remove(&mut self, node: NodeId) {
        let was_main = self.is_on_main_line(node);
        let mut removed: Vec<_> = self.children(node).collect();
        match self.parent(node) {
            None => self.set_children(node, &[]),
            Some(parent) => {
                let others: Vec<_> = self.children(parent).filter(|&child| child != node).collect();
                self.set_children(parent, &others);
                removed = vec![node];
            }
        }
        while let Some(node) = removed.pop() {
            removed.extend(self.children(node));
            let node = self.at_mut(node);
            (node.is_removed, node.notes) = (true, Vec::new());
        }
        if was_main {
            self.retrace_main_line();
        }
    }

    fn at(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }

    fn at_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.index()]
    }

    fn attach(&mut self, parent: NodeId, played: Move, position: Position) -> NodeId {
        let node = NodeId(self.nodes.len() as u32);
        let &Node { ply, is_removed, .. } = self.at(parent);
        self.nodes.push(Node { is_removed, ..Node::new(position, Some((parent, played)), ply + 1) });
        match self.at_mut(parent).last_child.replace(node) {
            Some(sibling) => self.at_mut(sibling).next_sibling = Some(node),
            None => self.at_mut(parent).first_child = Some(node),
        }
        node
    }

    fn begins_variation(&self, node: NodeId) -> bool {
        self.parent(node).is_some_and(|parent| self.at(parent).first_child != Some(node))
    }

    fn put_first(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node).filter(|_| self.begins_variation(node)) {
            let children: Vec<_> = [node].into_iter().chain(self.children(parent).filter(|&it| it != node)).collect();
            self.set_children(parent, &children);
        }
    }

    fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        for (place, &child) in children.iter().enumerate() {
            self.at_mut(child).next_sibling = children.get(place + 1).copied();
        }
        let parent = self.at_mut(parent);
        (parent.first_child, parent.last_child) = (children.first().copied(), children.last().copied());
    }

    fn retrace_main_line(&mut self) {
        self.main_line = std::iter::successors(Some(NodeId::ROOT), |&node| self.at(node).first_child).collect();
        self.game = self.game_to(self.end());
    }
}

/// A tree with this main line and nothing else.
impl From<Game> for Tree {
    fn from(game: Game) -> Tree {
        let mut nodes = Vec::with_capacity(game.positions().len());
        for (ply, &position) in (0_u32..).zip(game.positions()) {
            let origin = ply.checked_sub(1).map(|before| (NodeId(before), game.moves()[before as usize]));
            let child = Some(NodeId(ply + 1)).filter(|_| (ply as usize) < game.moves().len());
            nodes.push(Node { first_child: child, last_child: child, ..Node::new(position, origin, ply) });
        }
        Tree { main_line: (0..nodes.len() as u32).map(NodeId).collect(), nodes, game }
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Tree) -> bool {
        fn contents(tree: &Tree) -> impl Iterator<Item = Result<(&Position, Option<Move>, &[Note]), Step>> {
            [Step::Move(NodeId::ROOT)].into_iter().chain(tree.walk()).map(|step| match step {
                Step::Move(node) => Ok((tree.position(node), tree.played(node), tree.notes(node))),
                bracket => Err(bracket),
            })
        }
        contents(self).eq(contents(other))
    }
}

impl Eq for Tree {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{Layout, testing::seeded};

    fn nodes(tree: &Tree) -> Vec<NodeId> {
        let moves = tree.walk().filter_map(|step| if let Step::Move(node) = step { Some(node) } else { None });
        [NodeId::ROOT].into_iter().chain(moves).collect()
    }

    fn line(tree: &mut Tree, from: NodeId, moves: &str) -> NodeId {
        moves
            .split(' ')
            .fold(from, |node, text| tree.play(node, tree.position(node).parse_move(text).unwrap()).unwrap())
    }

    #[test]
    fn a_variation_is_promoted_one_level_at_a_time() {
        let mut tree = Tree::new(Layout::BELGIAN_DAISY.position());
        let main = line(&mut tree, NodeId::ROOT, "a1b2 i5h5");
        let outer = line(&mut tree, NodeId::ROOT, "i9h8 i5h5");
        let inner = line(&mut tree, NodeId::ROOT, "i9h8 a5b5 a1b2");
        assert_eq!([main, outer, inner].map(|node| tree.path(node)), [vec![0, 0], vec![1, 0], vec![1, 1, 0]]);
        assert_eq!(tree.nesting(), 2);
        tree.promote(inner);
        assert_eq!((tree.path(inner), tree.path(outer), tree.end()), (vec![1, 0, 0], vec![1, 1], main));
        tree.promote(inner);
        assert_eq!((tree.path(main), tree.end()), (vec![1, 0], inner));
    }

    #[test]
    fn the_longest_game_needs_no_stack() {
        let mut tree = Tree::new(Layout::STANDARD.position());
        let end = line(&mut tree, NodeId::ROOT, "c3d3 g5f5 d3c3 f5g5 ".repeat(MAX_GAME_PLIES / 4).trim_end());
        assert_eq!(tree.push(tree.game().moves()[0]), Err(IllegalMove::GameTooLong));
        let other = line(&mut tree, NodeId::ROOT, "a1b2");
        tree.promote(other);
        assert_eq!(tree.add(end, tree.position(end).legal_moves()[0]), Err(IllegalMove::GameTooLong));
        assert!(tree == tree.clone());
        tree.remove(tree.line_to(end)[1]);
        assert_eq!((nodes(&tree), tree.node(end.index())), (vec![NodeId::ROOT, other], None));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn edits_keep_it_consistent(edits in proptest::collection::vec((0..12, any::<usize>(), any::<usize>()), 0..80)) {
            let mut tree = Tree::new(Layout::BELGIAN_DAISY.position());
            // Removed nodes are edited too, which must change nothing that can be seen.
            let mut ever = vec![NodeId::ROOT];
            for (edit, node, choice) in edits {
                let (node, before) = (ever[node % ever.len()], tree.clone());
                let moves = tree.position(node).legal_moves();
                match edit {
                    0 => tree.remove(node),
                    1 => tree.promote(node),
                    2 => tree.make_main_line(node),
                    _ => ever.push(tree.add(node, moves[choice % moves.len()]).unwrap()),
                }
                prop_assert!(before.node(node.index()).is_some() || tree == before);
                prop_assert!(edit == 0 || nodes(&before).iter().all(|node| tree.node(node.index()).is_some()));
                prop_assert_eq!(tree.game(), &tree.game_to(tree.end()));
                prop_assert_eq!(tree.children(tree.end()).count(), 0);
            }
            let mut reached = nodes(&tree);
            reached.sort();
            ever.retain(|node| tree.node(node.index()).is_some());
            prop_assert_eq!(&reached, &ever);
            for node in ever {
                prop_assert_eq!(tree.follow(&tree.path(node)), Some(node));
                prop_assert_eq!(tree.is_on_main_line(node), tree.path(node).iter().all(|&place| place == 0));
            }
        }
    }
}
