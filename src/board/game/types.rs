//! The small values that messages and saved games share.

use serde::{Deserialize, Serialize};

use super::refusal::{Refusal, require};
use crate::{
    notation::files::{GameResult, Record},
    rules::{Color, Game, Rules},
};

/// Names a position of a game's tree for as long as the game is kept. The start is 0.
pub(crate) type Key = u32;

/// The current time, which the host supplies.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) struct Timestamp {
    /// Milliseconds since any fixed moment. They never go back.
    pub millis: u64,
    /// Seconds since 1970.
    pub unix: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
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
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Host,
    Guest,
    Watcher,
}

/// A time control, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ClockSetting {
    pub base: u32,
    pub increment: u32,
}

/// How a game ended. Besides the rules' reasons there are `resignation`, `time` and `agreement`, and for a game from a
/// file its own words, or `recorded` if it has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Ending {
    pub winner: Option<Color>,
    pub reason: String,
}

impl Ending {
    pub const RESIGNATION: &str = "resignation";
    pub const TIME: &str = "time";
    pub const AGREEMENT: &str = "agreement";

    pub fn new(winner: Option<Color>, reason: impl ToString) -> Ending {
        Ending { winner, reason: reason.to_string() }
    }

    pub fn on_the_board(game: &Game) -> Option<Ending> {
        game.outcome(&Rules::default()).map(|outcome| Ending::new(outcome.winner, outcome.reason))
    }

    /// The result that a record states.
    pub fn recorded(record: &Record) -> Option<Ending> {
        let winner = match record.result {
            GameResult::Won(winner) => Some(winner),
            GameResult::Drawn => None,
            GameResult::Unknown => return None,
        };
        let said = record.tag("Termination").unwrap_or_default().trim();
        let reason = match (said.to_lowercase().as_str(), winner) {
            ("" | "?" | "normal", _) => "recorded",
            ("resign" | "resigned" | "resignation", Some(_)) => Ending::RESIGNATION,
            ("time" | "timeout" | "time forfeit", Some(_)) => Ending::TIME,
            _ => said,
        };
        let agreeing = Ending::on_the_board(record.game()).filter(|ending| ending.winner == winner);
        Some(agreeing.unwrap_or_else(|| Ending::new(winner, reason)))
    }
}

/// A result that the board does not show, such as a resignation. It stays with the position `at`, whatever
/// variations are added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DeclaredResult {
    pub at: Key,
    #[serde(flatten)]
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum OfferKind {
    Takeback,
    Draw,
    Rematch,
}

/// Something that needs the opponent's consent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Offer {
    pub kind: OfferKind,
    pub by: Color,
    /// Counts the game's offers, so that a page can tell a new one from the one before.
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ChatMessage {
    pub side: Color,
    pub text: String,
    /// The `ref` of the request that sent it, so that a request which is sent again adds no second message.
    #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub reference: Option<String>,
}

/// Puts a name or a chat message on one line, and checks its length.
pub(super) fn plain_text(text: &str, what: &str, longest: usize) -> Result<String, Refusal> {
    let text = text.replace(char::is_control, " ").trim().to_owned();
    let fits = (1..=longest).contains(&text.chars().count());
    require(fits, format!("A {what} needs from 1 to {longest} characters.")).map(|()| text)
}

/// Whether a reader would take two names for one.
pub(super) fn are_alike(one: &str, other: &str) -> bool {
    one.to_lowercase().split_whitespace().eq(other.to_lowercase().split_whitespace())
}
