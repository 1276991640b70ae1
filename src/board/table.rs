//! A game as it is saved: who plays, what has been played and said, and the clocks. `docs/board.md` has the format.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::{
    Refusal,
    guard::Token,
    limits,
    oracle::{Ending, Side},
    require,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    /// The host against the computer.
    Computer,
    /// Two people at the host's screen.
    Hotseat,
    /// The host against a guest.
    Remote,
    /// The computer against itself.
    Engines,
    /// The host moves both sides, with the engine's help.
    Analysis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    Host,
    Guest,
    Watcher,
}

/// In milliseconds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ClockSetting {
    pub base: u32,
    pub increment: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Played {
    /// In ABA-PRO.
    #[serde(rename = "move")]
    pub text: String,
    /// Black's and White's milliseconds after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks: Option<[u64; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Remark {
    pub side: Side,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Table {
    pub host_token: Token,
    pub guest_token: Token,
    pub mode: Mode,
    /// Against the computer or a guest, the side that the host plays.
    pub host_side: Side,
    pub level: u8,
    pub names: [String; 2],
    pub clock: Option<ClockSetting>,
    /// The record that the game began from, as APGN, with its tags and comments.
    pub source: String,
    pub moves: Vec<Played>,
    /// Moves that were taken back, the next to redo last.
    pub undone: Vec<Played>,
    /// In analysis, the moves as they were before the first side line.
    pub main_line: Option<Vec<Played>>,
    /// An end by resignation or on time. Any other follows from the moves.
    pub forfeit: Option<Ending>,
    /// Who has asked to take a move back.
    pub takeback: Option<Side>,
    pub paused: bool,
    pub chat: Vec<Remark>,
    /// For the list of games: the position, how the game ended, and the Unix time of the last change.
    pub fen: String,
    pub ending: Option<Ending>,
    pub updated: u64,
}

pub(super) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// A name or a remark, on one line.
pub(super) fn plain_text(text: &str, what: &str, longest: usize) -> Result<String, Refusal> {
    let text = text.replace(char::is_control, " ").trim().to_owned();
    let fits = (1..=longest).contains(&text.chars().count());
    require(fits, &format!("A {what} needs from 1 to {longest} characters.")).map(|()| text)
}

impl Table {
    pub fn role_of(&self, token: Option<&str>) -> Result<Role, Refusal> {
        match token {
            None => Ok(Role::Watcher),
            Some(token) if self.host_token.matches(token) => Ok(Role::Host),
            Some(token) if self.mode == Mode::Remote && self.guest_token.matches(token) => Ok(Role::Guest),
            Some(_) => Err("This link does not give a seat in this game.".into()),
        }
    }

    /// Who moves a side; `None` for the computer.
    pub fn player_of(&self, side: Side) -> Option<Role> {
        match self.mode {
            Mode::Computer if side != self.host_side => None,
            Mode::Remote if side != self.host_side => Some(Role::Guest),
            Mode::Engines => None,
            _ => Some(Role::Host),
        }
    }

    /// The side that somebody speaks for: their own or, if they move both, the one to move.
    pub fn side_of(&self, role: Role, turn: Side) -> Result<Side, Refusal> {
        let seat = [turn, turn.other()].into_iter().find(|&side| self.player_of(side) == Some(role));
        seat.ok_or_else(|| "Only a player can do that.".into())
    }

    pub fn allows_help(&self) -> bool {
        self.ending.is_some() || !matches!(self.mode, Mode::Hotseat | Mode::Remote)
    }

    /// The clocks when the side to move began to think.
    pub fn clocks(&self) -> Option<[u64; 2]> {
        let setting = self.clock?;
        Some(self.moves.last().and_then(|last| last.clocks).unwrap_or([setting.base.into(); 2]))
    }

    pub fn take_back(&mut self, plies: usize) -> Result<(), Refusal> {
        let kept = self.moves.len().checked_sub(plies).ok_or("There is no move to take back.")?;
        self.undone.extend(self.moves.drain(kept..).rev());
        (self.forfeit, self.takeback, self.paused) = (None, None, self.mode == Mode::Engines);
        Ok(())
    }

    pub fn redo(&mut self, plies: usize) -> Result<(), Refusal> {
        require(!self.undone.is_empty() && self.forfeit.is_none(), "There is no move to redo.")?;
        self.moves.extend(self.undone.drain(self.undone.len().saturating_sub(plies)..).rev());
        Ok(())
    }

    /// Plays a move after the first `ply` plies, in place of any later ones.
    pub fn play(&mut self, ply: usize, played: Played) -> Result<(), Refusal> {
        require(ply < limits::GAME_PLIES, &format!("A game can have at most {} plies here.", limits::GAME_PLIES))?;
        if ply < self.moves.len() && self.main_line.is_none() {
            self.main_line = Some(self.moves.clone());
        }
        self.moves.truncate(ply);
        self.moves.push(played);
        self.undone.clear();
        self.takeback = None;
        Ok(())
    }

    pub fn say(&mut self, side: Side, text: &str) -> Result<(), Refusal> {
        require(
            self.chat.len() < limits::CHAT_MESSAGES,
            &format!("The chat is full, at {} messages.", limits::CHAT_MESSAGES),
        )?;
        self.chat.push(Remark { side, text: plain_text(text, "message", limits::CHAT_LENGTH)? });
        Ok(())
    }
}
