//! Moving, taking back and redoing. A move that is taken back stays in the tree.

use super::{
    refusal::{Refusal, require},
    state::GameState,
    types::{DeclaredResult, Ending, Key, Mode, Role},
};
use crate::{notation::NodeId, rules::Color};

impl GameState {
    pub(super) fn play(&mut self, role: Role, at: Key, text: &str) -> Result<(), Refusal> {
        require(self.meta.mode != Mode::Analysis, "In an analysis, a move is added as a variation.")?;
        require(self.is_in_play(), "The game is over.")?;
        require(self.player_of(self.turn()) == Some(role), "It is not your turn.")?;
        require(at == self.head_key(), "The position has changed since you chose that move.")?;
        self.advance(text)
    }

    /// Makes the next move of the game.
    pub(super) fn advance(&mut self, text: &str) -> Result<(), Refusal> {
        let (mover, mut clocks) = (self.turn(), self.meta.clocks);
        if let Some((clocks, setting)) = clocks.as_mut().zip(self.meta.clock).filter(|_| self.is_on_the_clock()) {
            clocks[mover.index()] = clocks[mover.index()].saturating_add(setting.increment.into());
        }
        self.tip = self.moves.play(self.head, text)?;
        self.moves.data_mut(self.tip).clocks = clocks;
        self.go_to(self.tip);
        self.expire_offers(mover);
        Ok(())
    }

    /// Makes `node` the current position, with the clocks that it had when it was reached.
    pub(super) fn go_to(&mut self, node: NodeId) {
        self.head = node;
        self.meta.clocks =
            self.meta.clock.map(|setting| self.moves.data(node).clocks.unwrap_or([setting.base.into(); 2]));
        if self.meta.mode != Mode::Analysis {
            self.moves.tree.make_main_line(node);
        }
    }

    /// Ends the game in the current position by resignation, agreement or time.
    pub(super) fn declare_result(&mut self, ending: Ending) {
        self.meta.verdict = Some(DeclaredResult { at: self.head_key(), ending });
    }

    /// The position before `side`'s last move.
    pub(super) fn last_turn_of(&self, side: Color) -> Option<NodeId> {
        let back = self.moves.tree.parent(self.head);
        if self.turn() == side { self.moves.tree.parent(back?) } else { back }
    }

    fn is_decided_by_players(&self) -> bool {
        self.meta.mode != Mode::Analysis && self.meta.verdict.is_some()
    }

    /// The position that Undo, or an accepted take-back, would go to.
    pub(super) fn undo_target(&self, role: Role) -> Option<NodeId> {
        match self.meta.mode {
            Mode::Analysis => None,
            Mode::Remote => self.last_turn_of(self.side_of(role).ok()?),
            // A resignation, a draw or a loss on time is taken back on its own.
            _ if self.is_decided_by_players() => Some(self.head),
            Mode::Computer => self.last_turn_of(self.meta.host_side),
            _ => self.moves.tree.parent(self.head),
        }
    }

    pub(super) fn undo(&mut self, role: Role) -> Result<(), Refusal> {
        require(self.meta.mode != Mode::Remote, "A take-back needs your opponent's consent.")?;
        let target = self.undo_target(role).ok_or("There is no move to take back.")?;
        self.take_back_to(target);
        Ok(())
    }

    pub(super) fn take_back_to(&mut self, node: NodeId) {
        let has_time = self.meta.clocks.is_none_or(|clocks| !clocks.contains(&0));
        if node != self.head || !has_time {
            self.go_to(node);
        }
        if self.is_decided_by_players() {
            self.meta.verdict = None;
        }
        self.meta.paused = self.meta.mode == Mode::Engines;
    }

    pub(super) fn can_redo(&self) -> bool {
        self.meta.mode != Mode::Analysis && self.tip != self.head && !self.is_decided_by_players()
    }

    pub(super) fn redo(&mut self) -> Result<(), Refusal> {
        require(self.can_redo(), "There is no move to redo.")?;
        let plies = if self.meta.mode == Mode::Computer { 2 } else { 1 };
        self.go_to(self.moves.tree.line_to(self.tip).get(self.ply() + plies).copied().unwrap_or(self.tip));
        Ok(())
    }
}
