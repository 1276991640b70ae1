//! A game's limits, which `docs/limits.md` states.

use crate::notation::files::Limit;

/// The length of the game, and of each of its variations from the start.
pub(crate) const PLIES: usize = 2000;
/// All moves of a game, with those of its variations.
pub(crate) const MOVES: usize = 10_000;
/// Writing a game can add levels, and what is written must read back.
pub(crate) const NESTING: usize = Limit::Nesting.most() - 4;
pub(crate) const COMMENT_LENGTH: usize = 2000;
/// The size of all of a game's comments together.
pub(crate) const COMMENT_BYTES: usize = 1 << 20;
pub(crate) const NAME_LENGTH: usize = 40;
pub(crate) const CHAT_LENGTH: usize = 500;
pub(crate) const CHAT_MESSAGES: usize = 1000;
/// How many of the latest actions are recognised if they are sent again.
pub(crate) const REMEMBERED_ACTIONS: usize = 64;
pub(crate) const GAMES_IN_FILE: usize = 1000;
/// The longest clock, in milliseconds.
pub(crate) const CLOCK: u32 = 24 * 60 * 60 * 1000;
