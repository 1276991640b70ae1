//! Sumito is an engine for the board game Abalone.
//!
//! A [`Position`] lists and plays [`Move`]s, a [`Game`] adds the history that repetitions need, and an [`Engine`]
//! searches a game within [`Limits`], with an [`Observer`] if it is to be watched or stopped. [`records`] reads and writes
//! game files.
//!
//! ```
//! use sumito::{Engine, Game, Limits, Notation};
//!
//! let mut game = Game::new("belgian-daisy".parse()?);
//! game.play(game.position().parse_move("a1b2")?)?;
//!
//! let mut engine = Engine::new();
//! while game.outcome(&engine.rules()).is_none() && game.moves().len() < 6 {
//!     let best = engine.search(&game, &Limits::depth(4)).best_move().expect("the game is not over");
//!     println!("{}", Notation::AbaPro.write(best));
//!     game.play(best)?;
//! }
//! assert_eq!(game.moves().len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, reason = "much is for the command line"))]

mod analysis;
#[cfg(feature = "board")]
mod board;
mod book;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod client;
mod engine;
mod eval;
mod notation;
mod platform;
mod protocol;
pub mod records;
mod rules;
mod search;
#[cfg(not(target_family = "wasm"))]
pub mod self_play;
#[cfg(not(target_family = "wasm"))]
mod shard;
#[cfg(not(target_family = "wasm"))]
mod tournament;
#[cfg(not(target_family = "wasm"))]
mod training;

/// What `web/wasm` wraps. It is no part of the API that releases keep.
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod web {
    #[cfg(feature = "board")]
    pub use crate::board::local::Local;
    pub use crate::protocol::hosted::{Host, Hosted};
}

pub use book::{Book, BookError};
pub use engine::{Engine, OptionError};
pub use eval::{Evaluator, NetworkError};
pub use notation::{MoveError, Notation, ParseCellError, ParsePositionError};
pub use platform::ResourceError;
pub use rules::{
    AtMaxPlies, Cell, Color, Direction, Game, IllegalMove, Layout, Move, MoveKind, MoveList, NoMoves, Outcome,
    Position, Reason, Repetition, Rules, Symmetry,
};
pub use search::{Clock, Heartbeat, Limits, Line, Observer, Progress, Report, Score, Stop};

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("README.md")]
struct Manual;
