//! Moving, taking back and redoing. A move that is taken back stays in the tree.

use super::{
    refusal::{Refusal, require},
    requests::Place,
    sitting::Sitting,
    terms::{Ending, Key, Mode, Role, Verdict},
};
use crate::{notation::NodeId, rules::Color};

impl Sitting {
    pub(super) fn play(&mut self, role: Role, ply: usize, at: Option<Key>, text: &str) -> Result<(), Refusal> {
        let from = self.find(Place { at, ply: Some(ply) });
        if self.facts.mode == Mode::Analysis {
            self.head = self.moves.play(from?, text)?;
            self.tip = self.head;
            return Ok(());
        }
        // A page sends a move again if its connection was lost before the answer came.
        if at.is_some() && from.as_ref().is_ok_and(|&from| self.was_played(from, text)) {
            return Ok(());
        }
        require(self.is_in_play(), "The game is over.")?;
        require(self.player_of(self.turn()) == Some(role), "It is not your turn.")?;
        require(from == Ok(self.head), "The position has changed since you chose that move.")?;
        self.advance(text)
    }

    fn was_played(&self, from: NodeId, text: &str) -> bool {
        let line = self.moves.tree.line_to(self.head);
        let next = line.iter().skip_while(|&&node| node != from).nth(1);
        next.and_then(|&next| self.moves.describe(next)).is_some_and(|played| played.text == text)
    }

    /// Makes the next move of the game.
    pub(super) fn advance(&mut self, text: &str) -> Result<(), Refusal> {
        let (mover, mut clocks) = (self.turn(), self.facts.clocks);
        if let Some((clocks, setting)) = clocks.as_mut().zip(self.facts.clock).filter(|_| self.is_on_the_clock()) {
            clocks[mover.index()] = clocks[mover.index()].saturating_add(setting.increment.into());
        }
        self.tip = self.moves.play(self.head, text)?;
        self.moves.extras_mut(self.tip).clocks = clocks;
        self.go_to(self.tip);
        self.lapse_offers(mover);
        Ok(())
    }

    /// The clocks are as they were when the position first came.
    pub(super) fn go_to(&mut self, node: NodeId) {
        self.head = node;
        self.facts.clocks =
            self.facts.clock.map(|setting| self.moves.extras(node).clocks.unwrap_or([setting.base.into(); 2]));
        if self.facts.mode != Mode::Analysis {
            self.moves.tree.make_main_line(node);
        }
    }

    /// Ends the game here, though the board does not.
    pub(super) fn decide(&mut self, ending: Ending) {
        self.facts.verdict = Some(Verdict { at: self.head_key(), ending });
    }

    /// Where taking back goes, so that it is this side's turn again.
    pub(super) fn last_turn_of(&self, side: Color) -> Option<NodeId> {
        let back = self.moves.tree.parent(self.head);
        if self.turn() == side { self.moves.tree.parent(back?) } else { back }
    }

    fn is_decided_by_players(&self) -> bool {
        self.facts.mode != Mode::Analysis && self.facts.verdict.is_some()
    }

    /// Where Undo would go.
    pub(super) fn undo_target(&self, role: Role) -> Option<NodeId> {
        match self.facts.mode {
            Mode::Remote => self.last_turn_of(self.side_of(role).ok()?),
            // A resignation, a draw or a loss on time is taken back on its own.
            _ if self.is_decided_by_players() => Some(self.head),
            Mode::Computer => self.last_turn_of(self.facts.host_side),
            _ => self.moves.tree.parent(self.head),
        }
    }

    pub(super) fn undo(&mut self, role: Role) -> Result<(), Refusal> {
        let target = self.undo_target(role).ok_or("There is no move to take back.")?;
        self.take_back_to(target);
        Ok(())
    }

    pub(super) fn take_back_to(&mut self, node: NodeId) {
        let has_time = self.facts.clocks.is_none_or(|clocks| !clocks.contains(&0));
        if node != self.head || !has_time {
            self.go_to(node);
        }
        if self.is_decided_by_players() {
            self.facts.verdict = None;
        }
        self.facts.paused = self.facts.mode == Mode::Engines;
    }

    pub(super) fn can_redo(&self) -> bool {
        self.tip != self.head && !self.is_decided_by_players()
    }

    pub(super) fn redo(&mut self) -> Result<(), Refusal> {
        require(self.can_redo(), "There is no move to redo.")?;
        let plies = if self.facts.mode == Mode::Computer { 2 } else { 1 };
        self.go_to(self.moves.tree.line_to(self.tip).get(self.ply() + plies).copied().unwrap_or(self.tip));
        Ok(())
    }

    /// Whether the current position is in a variation.
    pub(super) fn is_off_the_game(&self) -> bool {
        let tree = &self.moves.tree;
        !tree.is_on_main_line(self.head) || self.ply() > tree.ply(self.end())
    }
}
