//! A game as it is shown.

use super::{
    files,
    moves::nodes_of,
    refusal::Refusal,
    replies::{GameView, Listed, NodeView, Player, Reply, Situation},
    requests::Place,
    sitting::Sitting,
    study::comment_of,
    terms::{Ending, Now, OfferKind, Role},
};
use crate::{
    notation::{NodeId, Notation, Note},
    protocol::MoveDescription,
    rules::Color,
};

impl Sitting {
    pub fn view(&self, role: Role, now: Now) -> GameView {
        let Sitting { facts, moves, live, .. } = self;
        let players = Color::ALL.map(|side| Player {
            name: facts.names[side.index()].clone(),
            mine: self.player_of(side) == Some(role),
            present: self.player_of(side).is_none_or(|player| live.present[player as usize] > 0),
        });
        let is_awaited = self.is_on_the_clock() && !self.is_mover_ready() && self.player_of(self.turn()).is_some();
        GameView {
            role,
            mode: facts.mode,
            players,
            watchers: live.present[Role::Watcher as usize],
            tags: facts.tags.clone(),
            start: moves.tree.position(NodeId::ROOT).to_string(),
            tree: nodes_of(&moves.tree).map(|node| self.node_view(node)).collect(),
            end: moves.key(self.end()),
            result: self.result(),
            head: self.head_key(),
            history: moves.tree.line_to(self.head).into_iter().filter_map(|node| moves.describe(node)).collect(),
            now: self.situation(self.head),
            ending: self.ending_at(self.head),
            side_line: self.is_off_the_game(),
            clock: facts.clock,
            clocks: self.clocks(now),
            clock_running: live.running_since.is_some(),
            awaited: is_awaited.then(|| self.turn()),
            thinking: self.computers_turn().is_some(),
            paused: facts.paused,
            can_undo: self.undo_target(role).is_some(),
            can_redo: self.can_redo(),
            offer: facts.offer,
            declined: facts.declined,
            takeback: facts.offer.filter(|offer| offer.kind == OfferKind::Takeback).map(|offer| offer.by),
            next_game: facts.next_game.clone(),
            help: self.allows_help(),
            review: self.review(),
            chat: facts.chat.clone(),
            colors: files::colors(&facts.tags),
            trouble: live.trouble.as_ref().map(Refusal::to_string),
            draft: live.is_draft,
            copy: facts.copy,
            invitation: None,
            outside_origin: None,
        }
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

    fn situation(&self, node: NodeId) -> Situation {
        let game = self.moves.tree.game_to(node);
        let position = game.position();
        let describe = |legal| MoveDescription::new(position, legal, Notation::AbaPro);
        let mut legal: Vec<_> = position.legal_moves().into_iter().map(describe).collect();
        legal.sort_by(|left, right| left.text.cmp(&right.text));
        Situation {
            fen: position.to_string(),
            turn: position.side_to_move(),
            legal,
            ending: Ending::on_the_board(&game),
        }
    }

    pub fn position(&self, place: Place) -> Result<Reply, Refusal> {
        self.find(place).map(|node| Reply::Position { at: self.moves.key(node), situation: self.situation(node) })
    }

    pub fn listed(&self, id: &str, token: &str) -> Listed {
        let (tree, end) = (&self.moves.tree, self.end());
        Listed::Whole {
            id: id.to_owned(),
            token: token.to_owned(),
            mode: self.facts.mode,
            names: self.facts.names.clone(),
            plies: tree.ply(end),
            fen: tree.position(end).to_string(),
            ending: self.result(),
            updated: self.facts.updated,
            copy: self.facts.copy,
        }
    }
}
