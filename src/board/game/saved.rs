//! A game as it is stored. `docs/file-layouts.md` has the format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    moves::{MoveTree, NodeData, nodes_of, text_of},
    refusal::Refusal,
    saved_v1,
    state::{GameState, Metadata, Transient},
    types::{Key, Mode},
};
use crate::notation::{NodeId, Note, Tree};

const VERSION: u64 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Saved {
    version: u64,
    #[serde(flatten)]
    meta: Metadata,
    start: String,
    notes: Vec<SavedNote>,
    moves: Vec<SavedMove>,
    last_key: Key,
    head: Key,
    tip: Key,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedMove {
    from: Key,
    #[serde(rename = "move")]
    text: String,
    #[serde(flatten)]
    data: NodeData,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<SavedNote>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedNote(#[serde(with = "NoteFormat")] Note);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Note", rename_all = "lowercase")]
enum NoteFormat {
    Mark(String),
    Comment(String),
    Introduction(String),
    Unplayable(String),
}

impl Saved {
    pub fn damaged(cause: impl std::fmt::Display) -> Refusal {
        Refusal(format!("The saved game is damaged, and is left as it is: {cause}"))
    }

    /// Reads a game of any version. Unknown keys, such as the server's tokens, are ignored.
    pub fn read(stored: &Value) -> Result<GameState, Refusal> {
        // A parser's message can quote the file, and the file may have secrets.
        let wrong = |_| "a field is missing or wrong".to_owned();
        let game = match stored["version"].as_u64() {
            Some(1) => saved_v1::Saved::deserialize(stored).map_err(wrong).and_then(saved_v1::Saved::restore),
            Some(VERSION) => Saved::deserialize(stored).map_err(wrong).and_then(Saved::restore),
            Some(other) => {
                return Err(
                    format!("The game is saved in format {other}, and this Sumito reads 1 to {VERSION}.").into()
                );
            }
            None => Err("it has no format version".to_owned()),
        };
        game.map_err(Saved::damaged)
    }

    fn restore(self) -> Result<GameState, String> {
        let mut moves = MoveTree::new(Tree::new(self.start.parse().map_err(|_| "its start is not a position")?));
        moves.tree.notes_mut(NodeId::ROOT).extend(self.notes.into_iter().map(|note| note.0));
        for (nth, saved) in (1..).zip(self.moves) {
            let node = moves.restore(saved.from, &saved.text, saved.data);
            let node = node.ok_or_else(|| format!("entry {nth} of its moves is not legal"))?;
            moves.tree.notes_mut(node).extend(saved.notes.into_iter().map(|note| note.0));
        }
        moves.last_key = moves.last_key.max(self.last_key);
        let bad_head = || "its current position is not one of the game's".to_owned();
        let (head, tip) = moves.node(self.head).ok().zip(moves.node(self.tip).ok()).ok_or_else(bad_head)?;
        let is_in_place = self.meta.mode == Mode::Analysis || moves.tree.is_on_main_line(head);
        if !is_in_place || !moves.tree.line_to(tip).contains(&head) {
            return Err(bad_head());
        }
        let mut meta = self.meta;
        if meta.mode == Mode::Analysis && meta.recorded_end.is_none() {
            // Release 0.1 did not store it, so it is taken from the game's result or, if the file had none, its end.
            let had_no_result = meta.tags.iter().any(|(name, value)| name == "Result" && value == "*");
            let end = had_no_result.then(|| moves.key(moves.tree.end()));
            meta.recorded_end = meta.verdict.as_ref().map(|verdict| verdict.at).or(end);
        }
        Ok(GameState { meta, moves, head, tip, transient: Transient::default() })
    }
}

impl GameState {
    pub fn saved(&self) -> Saved {
        let GameState { moves, .. } = self;
        let notes = |node| moves.tree.notes(node).iter().cloned().map(SavedNote).collect();
        let saved_move = |node| {
            let (from, text) = (moves.key(moves.tree.parent(node)?), text_of(moves.tree.played(node)?));
            Some(SavedMove { from, text, data: moves.data(node).clone(), notes: notes(node) })
        };
        Saved {
            version: VERSION,
            meta: self.meta.clone(),
            start: moves.tree.position(NodeId::ROOT).to_string(),
            notes: notes(NodeId::ROOT),
            moves: nodes_of(&moves.tree).filter_map(saved_move).collect(),
            last_key: moves.last_key,
            head: self.head_key(),
            tip: moves.key(self.tip),
        }
    }
}
