//! A game with all that belongs to it, and what follows from that.

use serde::{Deserialize, Serialize};

use super::{
    moves::Moves,
    refusal::Refusal,
    requests::Place,
    terms::{ClockSetting, Ending, Key, Mode, Now, Offer, Remark, Role, Verdict},
};
use crate::{notation::NodeId, rules::Color};

/// A game and those who sit at it: its moves, its clocks, and what has been said and offered.
#[derive(Clone, Debug)]
pub(crate) struct Sitting {
    pub(super) facts: Facts,
    pub(super) moves: Moves,
    /// The current position. In a game that is played, the main line goes through it.
    pub(super) head: NodeId,
    /// Where redoing leads: `head`, or a position after it.
    pub(super) tip: NodeId,
    pub(super) live: Live,
}

/// What is saved beside the moves. `docs/board.md` explains each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Facts {
    pub mode: Mode,
    pub host_side: Color,
    pub level: u8,
    pub names: [String; 2],
    pub tags: Vec<(String, String)>,
    pub clock: Option<ClockSetting>,
    /// Black's and White's milliseconds, at [`Live::running_since`] if there is one.
    pub clocks: Option<[u64; 2]>,
    pub verdict: Option<Verdict>,
    pub offer: Option<Offer>,
    pub declined: Option<Offer>,
    pub offers_made: u32,
    pub paused: bool,
    pub chat: Vec<Remark>,
    pub copy: bool,
    pub next_game: Option<String>,
    pub updated: u64,
}

/// What is forgotten when the game is closed.
#[derive(Clone, Debug, Default)]
pub(super) struct Live {
    pub is_draft: bool,
    /// Connections, by [`Role`].
    pub present: [usize; 3],
    /// By [`Role`], whether anybody has come since the game was opened. Until then that player's clock waits.
    pub has_come: [bool; 3],
    pub running_since: Option<u64>,
    /// Counts turns, so that a search that outlives its own does nothing.
    pub turn: u64,
    /// The computer's clock runs only while an engine works for it.
    pub is_searching: bool,
    pub is_hurried: bool,
    /// The points that the computer expected at its last move.
    pub outlook: Option<f32>,
    pub trouble: Option<Refusal>,
    pub is_reviewing: bool,
    pub review_trouble: Option<Refusal>,
    pub is_rematch_agreed: bool,
}

impl Sitting {
    pub fn mode(&self) -> Mode {
        self.facts.mode
    }

    /// A draft is not stored.
    pub fn is_draft(&self) -> bool {
        self.live.is_draft
    }

    /// For a draft that was put aside as a saved game is.
    #[cfg(target_family = "wasm")]
    pub fn mark_as_draft(&mut self) {
        self.live.is_draft = true;
    }

    pub fn allows_help(&self) -> bool {
        !matches!(self.facts.mode, Mode::Hotseat | Mode::Remote) || self.result().is_some()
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
        let decided = self.facts.verdict.as_ref().and_then(|verdict| self.moves.node(verdict.at).ok());
        match self.facts.mode {
            Mode::Analysis => decided.filter(|&node| tree.is_on_main_line(node)).unwrap_or(tree.end()),
            _ => self.head,
        }
    }

    pub(super) fn ending_at(&self, node: NodeId) -> Option<Ending> {
        let verdict = self.facts.verdict.as_ref().filter(|verdict| verdict.at == self.moves.key(node));
        verdict.map(|verdict| verdict.ending.clone()).or_else(|| Ending::on_the_board(&self.moves.tree.game_to(node)))
    }

    pub(super) fn result(&self) -> Option<Ending> {
        self.ending_at(self.end())
    }

    /// Whether moves are the players' own, and not a study of the game.
    pub(super) fn is_in_play(&self) -> bool {
        self.facts.mode != Mode::Analysis && self.result().is_none()
    }

    pub(super) fn find(&self, place: Place) -> Result<NodeId, Refusal> {
        match place {
            Place { at: Some(key), .. } => self.moves.node(key),
            Place { ply: Some(ply), .. } => {
                self.moves.tree.line_to(self.head).get(ply).copied().ok_or_else(|| "The game has no such ply.".into())
            }
            _ => Ok(self.head),
        }
    }

    pub(super) fn head_key(&self) -> Key {
        self.moves.key(self.head)
    }

    /// Who moves a side; `None` for the computer.
    pub(super) fn player_of(&self, side: Color) -> Option<Role> {
        match self.facts.mode {
            Mode::Computer if side != self.facts.host_side => None,
            Mode::Remote if side != self.facts.host_side => Some(Role::Guest),
            Mode::Engines => None,
            _ => Some(Role::Host),
        }
    }

    /// The side that somebody speaks for: their own or, if they move both, the one to move.
    pub(super) fn side_of(&self, role: Role) -> Result<Color, Refusal> {
        let seat = [self.turn(), !self.turn()].into_iter().find(|&side| self.player_of(side) == Some(role));
        seat.ok_or_else(|| "Only a player can do that.".into())
    }

    /// Clocks start once both sides have moved, so that nobody loses time before arriving.
    pub(super) fn is_on_the_clock(&self) -> bool {
        let is_timed = |node: Option<NodeId>| node.is_some_and(|node| self.moves.extras(node).clocks.is_some());
        is_timed(Some(self.head))
            && is_timed(self.moves.tree.parent(self.head))
            && !self.facts.paused
            && self.is_in_play()
    }

    pub(super) fn is_mover_ready(&self) -> bool {
        self.player_of(self.turn()).map_or(self.live.is_searching, |role| self.live.has_come[role as usize])
    }

    /// Black's and White's milliseconds.
    pub(super) fn clocks(&self, now: Now) -> Option<[u64; 2]> {
        let mut clocks = self.facts.clocks?;
        let used = self.live.running_since.map_or(0, |since| now.millis.saturating_sub(since));
        clocks[self.turn().index()] = clocks[self.turn().index()].saturating_sub(used);
        Some(clocks)
    }

    /// The milliseconds until a flag falls, if a clock is running.
    pub fn time_left(&self, now: Now) -> Option<u64> {
        self.live.running_since.and(self.clocks(now)).map(|clocks| clocks[self.turn().index()])
    }

    /// The number of the turn for which the computer is to move now, if there is one.
    pub fn computers_turn(&self) -> Option<u64> {
        // The computer plays itself only for an audience.
        let is_wanted = self.facts.mode != Mode::Engines || self.live.present != [0; 3] || self.is_on_the_clock();
        let is_free = !self.facts.paused && self.live.trouble.is_none() && self.is_in_play();
        (self.player_of(self.turn()).is_none() && is_wanted && is_free).then_some(self.live.turn)
    }

    /// Whether the computer has been told to move now.
    pub fn is_hurried(&self) -> bool {
        self.live.is_hurried
    }
}
