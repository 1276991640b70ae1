//! Reading the games that `sumito datagen` writes, to train on.
//!
//! ```no_run
//! use sumito::self_play::GameReader;
//!
//! for game in GameReader::new(std::fs::File::open("data/1.games")?)? {
//!     let game = game?;
//!     for (position, ply) in game.positions().zip(game.plies()) {
//!         println!("{position}: action {} is best, for {:.2} points", ply.best.action(), ply.expected_points());
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::training::{
    game::{Ply, SelfPlayGame},
    reader::{DataError, GameReader},
};
