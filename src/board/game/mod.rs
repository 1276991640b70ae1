//! A game on the board as a pure state machine, which touches no file, process, socket or clock. A host tells a
//! [`Room`] what has happened and when, and carries out the [`Effect`]s that it returns.

mod events;
mod files;
pub(crate) mod limits;
mod moves;
mod new_game;
mod offers;
mod play;
mod puzzles;
mod refusal;
mod replies;
mod requests;
mod review;
mod room;
mod saved;
mod saved_v1;
mod scheduler;
mod searches;
mod state;
mod study;
mod types;
mod view;
mod writing;

pub(crate) use files::{GameFile, OpenedFile, Opening, ReadQuery};
pub(crate) use new_game::{LayoutView, NewGame, layouts};
pub(crate) use puzzles::{LineQuery, LineStep};
pub(crate) use refusal::{Refusal, require};
pub(crate) use replies::{CreatedGame, GameSummary, Reply};
pub(crate) use room::{Effect, Input, Room};
pub(crate) use saved::Saved;
pub(crate) use scheduler::{ClientId, SearchId};
pub(crate) use searches::SearchRequest;
pub(crate) use state::GameState;
pub(crate) use types::{Mode, Role, Timestamp};
pub(crate) use writing::WriteQuery;

#[cfg(test)]
mod page_types;
#[cfg(test)]
mod tests;
