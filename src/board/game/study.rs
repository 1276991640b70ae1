//! Variations and comments. They never change the moves or the result of a game that was played on this board.

use super::{
    limits,
    refusal::{Refusal, require},
    state::GameState,
    types::{Key, Mode},
};
use crate::notation::{NodeId, Note};

/// Splits a comment into its text and its embedded commands, such as `[%clk 0:01:00]`.
fn split_commands(mut comment: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut words, mut commands) = (Vec::new(), Vec::new());
    while let Some((start, length)) = comment.find("[%").and_then(|start| Some((start, comment[start..].find(']')?))) {
        words.push(comment[..start].trim());
        commands.push(&comment[start..=start + length]);
        comment = &comment[start + length + 1..];
    }
    words.push(comment.trim());
    words.retain(|part| !part.is_empty());
    (words, commands)
}

fn prose(note: &Note) -> Option<&str> {
    if let Note::Comment(text) | Note::Introduction(text) = note { Some(text) } else { None }
}

/// The text of a node's comments, without their embedded commands.
pub(super) fn comment_of(notes: &[Note]) -> String {
    notes.iter().filter_map(prose).flat_map(|text| split_commands(text).0).collect::<Vec<_>>().join(" ")
}

impl GameState {
    pub(super) fn edit(
        &mut self,
        at: Key,
        change: impl FnOnce(&mut GameState, NodeId) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        require(!self.is_in_play(), "The game can be studied when it is over.")?;
        change(self, self.moves.node(at)?)?;
        if self.meta.mode == Mode::Analysis {
            (self.head, self.tip) = (self.end(), self.end());
        } else if self.moves.tree.node(self.tip.index()).is_none() {
            self.tip = self.head;
        }
        Ok(())
    }

    pub(super) fn explore(&mut self, from: NodeId, line: &[String]) -> Result<(), Refusal> {
        line.iter().try_fold(from, |node, text| self.moves.play(node, text)).map(drop)
    }

    fn is_on_game_line(&self, node: NodeId) -> bool {
        let tree = &self.moves.tree;
        tree.is_on_main_line(node) && tree.ply(node) <= tree.ply(self.end())
    }

    fn require_editable(&self, node: NodeId) -> Result<(), Refusal> {
        let is_fixed = self.meta.mode != Mode::Analysis && self.is_on_game_line(node);
        require(!is_fixed, "The game stays as it was played. Analyse a copy to change it.")
    }

    pub(super) fn promote(&mut self, node: NodeId) -> Result<(), Refusal> {
        let (tree, end) = (&self.moves.tree, self.end());
        let is_fork = |pair: &&[NodeId]| pair[0] == end || tree.children(pair[0]).next() != Some(pair[1]);
        let fork = tree.line_to(node).windows(2).rfind(is_fork).ok_or("This is the main line.")?[0];
        self.require_editable(fork)?;
        if fork == end {
            // The game goes on past its result, which no longer holds.
            self.meta.verdict = None;
            self.moves.tree.make_main_line(node);
        } else {
            self.moves.tree.promote(node);
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, node: NodeId) -> Result<(), Refusal> {
        require(node != NodeId::ROOT, "The start cannot be deleted.")?;
        self.require_editable(node)?;
        self.moves.tree.remove(node);
        self.meta.verdict.take_if(|verdict| self.moves.node(verdict.at).is_err());
        Ok(())
    }

    /// Replaces the text of a node's comments, and keeps their embedded commands.
    pub(super) fn comment(&mut self, node: NodeId, text: &str) -> Result<(), Refusal> {
        let text = text.replace(char::is_control, " ");
        let (text, notes) = (text.trim(), self.moves.tree.notes_mut(node));
        let longest = limits::COMMENT_LENGTH.max(comment_of(notes).chars().count());
        require(text.chars().count() <= longest, format!("A comment has at most {longest} characters."))?;
        let mut parts: Vec<_> = notes.iter().filter_map(prose).flat_map(|old| split_commands(old).1).collect();
        parts.extend(Some(text).filter(|text| !text.is_empty()));
        let comment = Some(parts.join(" ")).filter(|comment| !comment.is_empty());
        notes.retain(|note| prose(note).is_none());
        notes.extend(comment.map(Note::Comment));
        Ok(())
    }
}
