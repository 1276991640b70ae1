//! A game on the board as a pure state machine. It touches no file, process, socket or clock: it is told what has
//! happened and when, and says what to show, what to save and what to ask an engine.

mod advice;
mod events;
mod files;
pub(crate) mod limits;
mod moves;
mod new_game;
mod offers;
mod play;
mod refusal;
mod replies;
mod requests;
mod response;
mod review;
mod saved;
mod saved_v1;
mod sitting;
mod study;
mod terms;
mod view;
mod writing;

pub(crate) use advice::{Errand, Inquiry};
pub(crate) use events::Event;
pub(crate) use files::{FileEntry, GameFile, OpenedFile, Opening, ReadQuery};
pub(crate) use new_game::{Layout, NewGame, layouts};
pub(crate) use refusal::{Refusal, require};
pub(crate) use replies::{Created, Listed, Reply};
pub(crate) use requests::{Envelope, Request};
pub(crate) use response::{Question, Response};
pub(crate) use saved::Saved;
pub(crate) use sitting::Sitting;
pub(crate) use terms::{Mode, Now, Role};
pub(crate) use writing::WriteQuery;

#[cfg(test)]
mod page_types;
#[cfg(test)]
mod tests;
