//! What `Game` and `Node` wrap. A node is its index.

use std::collections::VecDeque;

use pyo3::prelude::*;
use sumito::{
    Color, Notation, Rules,
    records::{self, GameResult, NodeId, Note, Writer},
};

use crate::{
    convert::{choose, illegal_move, value_error},
    game::{Game, parse_move},
};

#[pyclass(module = "sumito._native")]
pub struct Record(pub records::Record);

/// A node as a pickle stores it: its parent's place in the list with the move from there, and each note's kind and text.
type FlatNode = (Option<(usize, String)>, Vec<(String, String)>);
type NoteKind = fn(String) -> Note;

const NOTE_KINDS: [(&str, NoteKind); 4] = [
    ("mark", Note::Mark),
    ("comment", Note::Comment),
    ("introduction", Note::Introduction),
    ("unplayable", Note::Unplayable),
];

fn flat_note(note: &Note) -> PyResult<(String, String)> {
    let (kind, text) = match note {
        Note::Mark(text) => ("mark", text),
        Note::Comment(text) => ("comment", text),
        Note::Introduction(text) => ("introduction", text),
        Note::Unplayable(text) => ("unplayable", text),
        _ => return Err(value_error(format_args!("cannot pickle {note:?}"))),
    };
    Ok((kind.to_owned(), text.clone()))
}

impl Record {
    fn node(&self, index: usize) -> PyResult<NodeId> {
        self.0.tree.node(index).ok_or_else(|| value_error("this node has been removed from its game"))
    }
}

#[pymethods]
impl Record {
    #[new]
    fn new(game: &Game) -> Record {
        Record(records::Record::new(game.game.clone()))
    }

    /// Rebuilds the tree that [`Record::flat_tree`] gave, on a game with no moves.
    #[staticmethod]
    fn from_flat_tree(start: &Game, nodes: Vec<FlatNode>) -> PyResult<Record> {
        let mut record = Record::new(start);
        for (origin, notes) in nodes {
            let mut node = NodeId::ROOT;
            if let Some((parent, text)) = origin {
                let parent = record.node(parent)?;
                let played = parse_move(record.0.tree.position(parent), &text)?;
                node = record.0.tree.add(parent, played).map_err(illegal_move)?;
            }
            for (kind, text) in notes {
                record.0.tree.notes_mut(node).push(choose("a note's kind", &kind, &NOTE_KINDS)?(text));
            }
        }
        Ok(record)
    }

    /// Every node, breadth first, so that a parent comes before its children and siblings keep their order.
    fn flat_tree(&self) -> PyResult<Vec<FlatNode>> {
        let (tree, mut nodes) = (&self.0.tree, Vec::new());
        let mut queue = VecDeque::from([(NodeId::ROOT, None)]);
        while let Some((node, parent)) = queue.pop_front() {
            queue.extend(tree.children(node).map(|child| (child, Some(nodes.len()))));
            let notes = tree.notes(node).iter().map(flat_note).collect::<PyResult<_>>()?;
            nodes.push((parent.zip(self.played(node.index())?), notes));
        }
        Ok(nodes)
    }

    fn tags(&self) -> Vec<(String, String)> {
        self.0.tags.clone()
    }

    fn result(&self) -> String {
        self.0.final_result().to_string()
    }

    fn set_result(&mut self, result: &str) -> PyResult<()> {
        let [black, white] = Color::ALL.map(GameResult::Won);
        let results = [("1-0", black), ("0-1", white), ("1/2-1/2", GameResult::Drawn), ("*", GameResult::Unknown)];
        self.0.result = choose("result", result, &results)?;
        Ok(())
    }

    fn apgn(&mut self, tags: Vec<(String, String)>, notation: &str) -> PyResult<String> {
        self.0.tags = tags;
        Ok(Writer::apgn(notation.parse().map_err(value_error)?).text(&self.0))
    }

    /// The APGN, and the parts of the game that will not read back the same. It fails if the text will not read at all.
    fn checked_apgn(&mut self, tags: Vec<(String, String)>, notation: &str) -> PyResult<(String, Vec<String>)> {
        self.0.tags = tags;
        let (text, changes) =
            Writer::apgn(notation.parse().map_err(value_error)?).checked_text(&self.0).map_err(value_error)?;
        Ok((text, changes.iter().map(ToString::to_string).collect()))
    }

    fn main_line(&self) -> Vec<usize> {
        self.0.tree.main_line().iter().map(|node| node.index()).collect()
    }

    fn end(&self) -> usize {
        self.0.tree.end().index()
    }

    fn game_to(&self, node: usize) -> PyResult<Game> {
        Ok(Game { game: self.0.tree.game_to(self.node(node)?), rules: Rules::default(), notation: Notation::AbaPro })
    }

    fn played(&self, node: usize) -> PyResult<Option<String>> {
        Ok(self.0.tree.played(self.node(node)?).map(|played| Notation::AbaPro.write(played).to_string()))
    }

    fn parent(&self, node: usize) -> PyResult<Option<usize>> {
        Ok(self.0.tree.parent(self.node(node)?).map(NodeId::index))
    }

    fn children(&self, node: usize) -> PyResult<Vec<usize>> {
        Ok(self.0.tree.children(self.node(node)?).map(NodeId::index).collect())
    }

    fn play(&mut self, node: usize, text: &str) -> PyResult<usize> {
        let node = self.node(node)?;
        let played = parse_move(self.0.tree.position(node), text)?;
        self.0.tree.play(node, played).map(NodeId::index).map_err(illegal_move)
    }

    fn make_main_line(&mut self, node: usize) -> PyResult<()> {
        self.node(node).map(|node| self.0.tree.make_main_line(node))
    }

    fn remove(&mut self, node: usize) -> PyResult<()> {
        self.node(node).map(|node| self.0.tree.remove(node))
    }

    /// The marks, and the comments.
    fn notes(&self, node: usize) -> PyResult<(Vec<&str>, Vec<&str>)> {
        let (mut marks, mut comments) = (Vec::new(), Vec::new());
        for note in self.0.tree.notes(self.node(node)?) {
            match note {
                Note::Mark(mark) => marks.push(mark.as_str()),
                Note::Comment(comment) => comments.push(comment.as_str()),
                _ => {}
            }
        }
        Ok((marks, comments))
    }

    fn set_marks(&mut self, node: usize, marks: Vec<String>) -> PyResult<()> {
        let node = self.node(node)?;
        let notes = self.0.tree.notes_mut(node);
        notes.retain(|note| !matches!(note, Note::Mark(_)));
        notes.splice(..0, marks.into_iter().map(Note::Mark));
        Ok(())
    }

    fn set_comment(&mut self, node: usize, comment: String) -> PyResult<()> {
        let node = self.node(node)?;
        let notes = self.0.tree.notes_mut(node);
        notes.retain(|note| !matches!(note, Note::Comment(_)));
        notes.extend((!comment.is_empty()).then_some(Note::Comment(comment)));
        Ok(())
    }
}
