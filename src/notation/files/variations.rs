//! Replays a game's moves, and adds its notes and variations to its tree.

use super::{
    error::{Cause, ReadError},
    limit::Limit,
    move_text::{Kind, MoveText},
    record::GameResult,
    warning::{Doubt, Warnings},
};
use crate::{
    notation::{
        moves::{MoveError, Spelling},
        tree::{NodeId, Note, Tree},
    },
    rules::{Game, Position},
};

/// Replays moves, each given with its line in the file. `plies_before` counts the moves that lead to `start`.
pub(super) fn replay<'t>(
    moves: impl Iterator<Item = (&'t str, u64)>,
    start: Position,
    plies_before: usize,
    spelling: Spelling,
) -> Result<Game, ReadError> {
    let mut game = Game::new(start);
    for (ply, (written, line)) in (plies_before + 1..).zip(moves) {
        if let Err(error) = game.position().parse_spelt_move(written, spelling).and_then(|next| Ok(game.play(next)?)) {
            return Err(ReadError::at(line, Cause::Move { ply, text: written.to_owned(), error }));
        }
    }
    Ok(game)
}

/// The tree of a text whose main line has replayed as `game`.
pub(super) fn build_tree(
    game: Game,
    text: &MoveText,
    spelling: Spelling,
    warnings: &mut Warnings,
) -> Result<Tree, ReadError> {
    let mut builder = TreeBuilder { tree: Tree::from(game), spelling, warnings, items: text.len(), open_bytes: 0 };
    if text.len() > text.plies {
        let nodes = builder.tree.main_line()[1..].to_vec();
        builder.add_notes(text, NodeId::ROOT, &nodes, 0)?;
    }
    Ok(builder.tree)
}

struct TreeBuilder<'w> {
    tree: Tree,
    spelling: Spelling,
    warnings: &'w mut Warnings,
    items: usize,
    /// The total length of the variations that are open. Each level of nesting holds a copy of its text.
    open_bytes: usize,
}

impl TreeBuilder<'_> {
    /// `nodes` are those of the text's moves. Notes before the first of them go to `node`.
    fn add_notes(
        &mut self,
        text: &MoveText,
        mut node: NodeId,
        nodes: &[NodeId],
        depth: usize,
    ) -> Result<(), ReadError> {
        let mut ahead = nodes.iter();
        for (kind, words, line) in text.items() {
            let is_introduction = depth > 0 && ahead.len() == nodes.len();
            let note = match kind {
                Kind::Move => {
                    node = ahead.next().copied().unwrap_or(node);
                    continue;
                }
                Kind::Mark => Note::Mark(words.to_owned()),
                Kind::Comment if is_introduction => Note::Introduction(words.to_owned()),
                Kind::Comment => Note::Comment(words.to_owned()),
                // Before any move, a variation can only be another way to begin.
                Kind::Variation => {
                    match self.add_variation(words, line, self.tree.parent(node).unwrap_or(node), depth + 1)? {
                        Ok(()) => continue,
                        Err(cause) => {
                            self.warnings.add(line, Doubt::Unplayable(cause));
                            Note::Unplayable(words.to_owned())
                        }
                    }
                }
            };
            let notes = self.tree.notes_mut(node);
            // Most moves have one note at most, and the usual room for four would double a game's memory.
            notes.reserve_exact(usize::from(notes.is_empty()));
            notes.push(note);
        }
        Ok(())
    }

    /// The inner error says why the variation is left as text, and the outer why the whole game is refused.
    fn add_variation(
        &mut self,
        words: &str,
        line: u64,
        from: NodeId,
        depth: usize,
    ) -> Result<Result<(), Cause>, ReadError> {
        if depth > Limit::Nesting.most() || self.open_bytes + words.len() > 2 * Limit::GameBytes.most() {
            return Ok(Err(Cause::Limit(Limit::Nesting)));
        }
        let mut text = MoveText::default();
        let rest =
            words.split('\n').map(|part| text.take(part, line)).find(|rest| !rest.is_empty()).unwrap_or_default();
        text.finish();
        self.items += text.len();
        if self.items > Limit::Items.most() {
            return Err(ReadError::at(line, Cause::Limit(Limit::Items)));
        }
        let nodes = match self.add_moves(&text, rest, from) {
            Ok(nodes) => nodes,
            Err(cause) => return Ok(Err(cause)),
        };
        self.open_bytes += words.len();
        self.add_notes(&text, nodes[0], &nodes, depth)?;
        self.open_bytes -= words.len();
        if let Some((result, _)) = text.result.filter(|(result, _)| *result != GameResult::Unknown) {
            self.tree.notes_mut(nodes[nodes.len() - 1]).push(Note::Comment(result.to_string()));
        }
        Ok(Ok(()))
    }

    /// Adds all of a variation's moves, which are at least one, or else none. `rest` is what followed its result.
    fn add_moves(&mut self, text: &MoveText, rest: &str, from: NodeId) -> Result<Vec<NodeId>, Cause> {
        let plies_before = self.tree.ply(from);
        if let Some(error) = &text.error {
            return Err(error.cause.clone());
        } else if text.plies == 0 || !rest.is_empty() {
            let ply = plies_before + text.plies + 1;
            return Err(Cause::Move { ply, text: format!("({rest})"), error: MoveError::Unreadable });
        } else if plies_before + text.plies > Limit::Plies.most() {
            return Err(Cause::Limit(Limit::Plies));
        } else if from == self.tree.end() {
            return Err(Cause::Field("(".to_owned(), "a move for the variation to replace"));
        }
        let game = replay(text.moves(), *self.tree.position(from), plies_before, self.spelling)
            .map_err(|error| error.cause)?;
        let mut node = from;
        let add = |&played| {
            node = self.tree.add(node, played).expect("the variation has replayed");
            node
        };
        Ok(game.moves().iter().map(add).collect())
    }
}
