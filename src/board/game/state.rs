//! The state of a game, and the questions that can be asked of it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{
    moves::MoveTree,
    refusal::Refusal,
    types::{ChatMessage, ClockSetting, DeclaredResult, Ending, Key, Mode, Offer, Role, Timestamp},
};
use crate::{notation::NodeId, rules::Color};

/// A game's moves, players, clocks, offers and chat.
#[derive(Clone, Debug)]
pub(crate) struct GameState {
    pub(super) meta: Metadata,
    pub(super) moves: MoveTree,
    /// The position from which play goes on, which is on the main line. An analysis has no use for it.
    pub(super) head: NodeId,
    /// Where Redo leads: `head`, or a position after it.
    pub(super) tip: NodeId,
    pub(super) transient: Transient,
}

/// What is saved beside the moves. `docs/file-layouts.md` explains each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Metadata {
    pub mode: Mode,
    pub host_side: Color,
    pub level: u8,
    /// The computer's `UCI_Elo`, which takes the place of the level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elo: Option<u32>,
    pub names: [String; 2],
    pub tags: Vec<(String, String)>,
    pub clock: Option<ClockSetting>,
    /// Black's and White's milliseconds. A running clock's are as of [`Transient::running_since`].
    pub clocks: Option<[u64; 2]>,
    pub verdict: Option<DeclaredResult>,
    /// In an analysis, the position at which the file's game ended, which its `Termination` and `Plies` describe.
    #[serde(default)]
    pub recorded_end: Option<Key>,
    pub offer: Option<Offer>,
    pub declined: Option<Offer>,
    pub offers_made: u32,
    pub paused: bool,
    pub chat: Vec<ChatMessage>,
    /// The `ref`s of the latest actions, oldest first.
    #[serde(default)]
    pub recent_refs: VecDeque<String>,
    pub copy: bool,
    pub next_game: Option<String>,
    pub updated: u64,
}

/// What is forgotten when the game is closed.
#[derive(Clone, Debug, Default)]
pub(super) struct Transient {
    pub is_draft: bool,
    /// The number of connections for each [`Role`].
    pub connections: [usize; 3],
    /// Whether each [`Role`] has connected since the game was opened. Until then that player's clock waits.
    pub has_joined: [bool; 3],
    /// If the clock of the side to move is running, the time from which it counts.
    pub running_since: Option<u64>,
    /// Counts turns, so that a search that outlives its own does nothing.
    pub turn: u64,
    /// The computer's clock runs only while an engine works for it.
    pub is_searching: bool,
    /// Whether the computer has been told to move now.
    pub is_hurried: bool,
    /// The points that the computer expected at its last move.
    pub expected_points: Option<f32>,
    /// Why the computer cannot move.
    pub engine_error: Option<Refusal>,
    pub is_reviewing: bool,
    pub review_error: Option<Refusal>,
    pub is_rematch_agreed: bool,
}

impl GameState {
    pub fn mode(&self) -> Mode {
        self.meta.mode
    }

    /// A draft is a game that is only being looked at, and is not listed until it is changed.
    pub fn is_draft(&self) -> bool {
        self.transient.is_draft
    }

    /// The static site stores its drafts too, so that they outlast a reload, and marks them again on opening.
    pub fn set_draft(&mut self, is_draft: bool) {
        self.transient.is_draft = is_draft;
    }

    /// Whether the engine may give hints and scores.
    pub fn allows_help(&self) -> bool {
        !matches!(self.meta.mode, Mode::Hotseat | Mode::Remote) || self.result().is_some()
    }

    pub(super) fn turn(&self) -> Color {
        self.moves.tree.position(self.head).side_to_move()
    }

    pub fn ply(&self) -> usize {
        self.moves.tree.ply(self.head)
    }

    /// The game's last position. Moves after it have been taken back, or were tried when it was over.
    pub(super) fn end(&self) -> NodeId {
        let tree = &self.moves.tree;
        let decided = self.meta.verdict.as_ref().and_then(|verdict| self.moves.node(verdict.at).ok());
        // A file cannot hold variations of a game with no moves, so such a game gives way to the first line tried.
        let is_fixed = |&node: &NodeId| node != NodeId::ROOT && tree.is_on_main_line(node);
        match self.meta.mode {
            Mode::Analysis => decided.filter(is_fixed).unwrap_or(tree.end()),
            _ => self.head,
        }
    }

    pub(super) fn ending_at(&self, node: NodeId) -> Option<Ending> {
        let verdict = self.meta.verdict.as_ref().filter(|verdict| verdict.at == self.moves.key(node));
        verdict.map(|verdict| verdict.ending.clone()).or_else(|| Ending::on_the_board(&self.moves.tree.game_to(node)))
    }

    pub(super) fn result(&self) -> Option<Ending> {
        self.ending_at(self.end())
    }

    /// Whether the game is being played. Otherwise it is over or an analysis, and a new move is a variation.
    pub(super) fn is_in_play(&self) -> bool {
        self.meta.mode != Mode::Analysis && self.result().is_none()
    }

    pub(super) fn head_key(&self) -> Key {
        self.moves.key(self.head)
    }

    /// Who moves a side; `None` for the computer.
    pub(super) fn player_of(&self, side: Color) -> Option<Role> {
        match self.meta.mode {
            Mode::Computer if side != self.meta.host_side => None,
            Mode::Remote if side != self.meta.host_side => Some(Role::Guest),
            Mode::Engines => None,
            _ => Some(Role::Host),
        }
    }

    /// The side that a player acts for: their own or, if they move both, the side to move.
    pub(super) fn side_of(&self, role: Role) -> Result<Color, Refusal> {
        let seat = [self.turn(), !self.turn()].into_iter().find(|&side| self.player_of(side) == Some(role));
        seat.ok_or_else(|| "Only a player can do that.".into())
    }

    /// Clocks start once both sides have moved, so that nobody loses time before arriving.
    pub(super) fn is_on_the_clock(&self) -> bool {
        let is_timed = |node: Option<NodeId>| node.is_some_and(|node| self.moves.data(node).clocks.is_some());
        is_timed(Some(self.head))
            && is_timed(self.moves.tree.parent(self.head))
            && !self.meta.paused
            && self.is_in_play()
    }

    /// Whether the side to move is able to think: its player has connected, or an engine is searching for it.
    pub(super) fn is_mover_ready(&self) -> bool {
        self.player_of(self.turn()).map_or(self.transient.is_searching, |role| self.transient.has_joined[role as usize])
    }

    /// Black's and White's milliseconds.
    pub(super) fn clocks(&self, now: Timestamp) -> Option<[u64; 2]> {
        let mut clocks = self.meta.clocks?;
        let used = self.transient.running_since.map_or(0, |since| now.millis.saturating_sub(since));
        clocks[self.turn().index()] = clocks[self.turn().index()].saturating_sub(used);
        Some(clocks)
    }

    /// The milliseconds until a flag falls, if a clock is running.
    pub fn time_left(&self, now: Timestamp) -> Option<u64> {
        self.transient.running_since.and(self.clocks(now)).map(|clocks| clocks[self.turn().index()])
    }

    /// The number of the turn for which the computer is to move now, if there is one.
    pub fn computers_turn(&self) -> Option<u64> {
        // The computer plays itself only for an audience.
        let is_wanted =
            self.meta.mode != Mode::Engines || self.transient.connections != [0; 3] || self.is_on_the_clock();
        let is_free = !self.meta.paused && self.transient.engine_error.is_none() && self.is_in_play();
        (self.player_of(self.turn()).is_none() && is_wanted && is_free).then_some(self.transient.turn)
    }
}
