//! What `Game` and `Node` wrap. A node is its index.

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
