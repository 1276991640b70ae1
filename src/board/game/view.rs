//! A game as it is shown.

use super::{
    files,
    moves::nodes_of,
    refusal::Refusal,
    replies::{GameSummary, GameView, NodeView, Player, PositionView},
    state::GameState,
    study::comment_of,
    types::{Ending, Role, Timestamp},
};
use crate::{
    notation::{NodeId, Notation, Note},
    protocol::MoveDescription,
    rules::{Color, Position},
};

/// The legal moves in the order of their names, which gives no score away.
pub(super) fn legal_descriptions(position: &Position) -> Vec<MoveDescription> {
    let describe = |legal| MoveDescription::new(position, legal, Notation::AbaPro);
    let mut legal: Vec<_> = position.legal_moves().into_iter().map(describe).collect();
    legal.sort_by(|left, right| left.text.cmp(&right.text));
    legal
}

impl GameState {
    pub fn view(&self, role: Role, now: Timestamp) -> GameView {
        let GameState { meta, moves, transient, .. } = self;
        let players = Color::ALL.map(|side| Player {
            name: meta.names[side.index()].clone(),
            mine: self.player_of(side) == Some(role),
            present: self.player_of(side).is_none_or(|player| transient.connections[player as usize] > 0),
        });
        let is_awaited = self.is_on_the_clock() && !self.is_mover_ready() && self.player_of(self.turn()).is_some();
        let is_as_recorded = meta.recorded_end == Some(moves.key(self.end()));
        GameView {
            role,
            mode: meta.mode,
            players,
            watchers: transient.connections[Role::Watcher as usize],
            tags: meta.tags.clone(),
            start: moves.tree.position(NodeId::ROOT).to_string(),
            tree: nodes_of(&moves.tree).map(|node| self.node_view(node)).collect(),
            end: moves.key(self.end()),
            result: self.result(),
            termination: self.tag("Termination").filter(|_| is_as_recorded && self.result().is_none()),
            now: self.position(self.end()),
            clock: meta.clock,
            clocks: self.clocks(now),
            clock_running: transient.running_since.is_some(),
            awaited: is_awaited.then(|| self.turn()),
            thinking: self.computers_turn().is_some(),
            paused: meta.paused,
            can_undo: self.undo_target(role).is_some(),
            can_redo: self.can_redo(),
            offer: meta.offer,
            declined: meta.declined,
            next_game: meta.next_game.clone(),
            help: self.allows_help(),
            review: self.review(),
            chat: meta.chat.clone(),
            colors: files::colors(&meta.tags),
            engine_error: transient.engine_error.as_ref().map(Refusal::to_string),
            draft: transient.is_draft,
            copy: meta.copy,
            invitation: None,
            outside_origin: None,
        }
    }

    fn tag(&self, wanted: &str) -> Option<String> {
        self.meta.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.clone())
    }

    fn node_view(&self, node: NodeId) -> NodeView {
        let (moves, notes) = (&self.moves, self.moves.tree.notes(node));
        let mut view = NodeView {
            key: moves.key(node),
            parent: moves.tree.parent(node).map(|parent| moves.key(parent)),
            played: moves.describe(node),
            comment: comment_of(notes),
            marks: Vec::new(),
            unplayable: Vec::new(),
        };
        for note in notes {
            match note {
                Note::Mark(mark) => view.marks.push(mark.clone()),
                Note::Unplayable(text) => view.unplayable.push(text.clone()),
                Note::Comment(_) | Note::Introduction(_) => {}
            }
        }
        view
    }

    pub(super) fn position(&self, node: NodeId) -> PositionView {
        let game = self.moves.tree.game_to(node);
        let position = game.position();
        let legal = legal_descriptions(position);
        PositionView { turn: position.side_to_move(), legal, ending: Ending::on_the_board(&game) }
    }

    pub fn summary(&self, id: &str, token: &str) -> GameSummary {
        let (tree, end) = (&self.moves.tree, self.end());
        GameSummary::Whole {
            id: id.to_owned(),
            token: token.to_owned(),
            mode: self.meta.mode,
            names: self.meta.names.clone(),
            plies: tree.ply(end),
            fen: tree.position(end).to_string(),
            ending: self.result(),
            event: self.tag("Event").unwrap_or_default(),
            updated: self.meta.updated,
            copy: self.meta.copy,
        }
    }
}
