//! Games and positions in files: the game tree, and reading and writing every format of `docs/formats.md`.
//!
//! A [`Reader`] gives a file's [`Record`]s one by one, a record keeps its moves and variations in a [`Tree`], and a
//! [`Writer`] turns it into text again.
//!
//! ```
//! use sumito::Notation;
//! use sumito::records::{Note, ReadOptions, Reader, Writer};
//!
//! let file = "[Variant \"belgian\"]\n\n1. a1b2 i5h5 (1... i6h6) 2. a2b3 *\n";
//! for record in Reader::new(file.as_bytes(), ReadOptions::default())? {
//!     let mut record = record?;
//!     let reply = record.game().position().parse_move("i6h6")?;
//!     let node = record.tree.push(reply)?;
//!     record.tree.notes_mut(node).push(Note::Comment("As usual.".to_owned()));
//!
//!     let text = Writer::apgn(Notation::Nacre).text(&record);
//!     assert!(text.contains("1. a1d4 i5f5 (1... i6g6) 2. a2c4 i6g6 {As usual.} *"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(not(target_family = "wasm"))]
pub use crate::analysis::columns::{Column, analyse_columns};
pub use crate::{
    analysis::{
        explorer::{Continuation, Explorer},
        svg::diagram as svg,
    },
    notation::{
        NodeId, Note, ParseNameError, Step, Tree,
        files::{
            Cause, Doubt, Dropped, GameResult, Hint, InputFormat, Limit, OutputFormat, ReadError, ReadOptions, Reader,
            Record, Warning, Writer,
        },
    },
    search::solver::{Proof, solve},
};

/// The record of a game of `sumito datagen`: its moves as they were played, its result, and its number in the tag `Round`.
/// `None` if it has no moves.
#[cfg(not(target_family = "wasm"))]
pub fn from_self_play(played: &crate::training::game::SelfPlayGame) -> Option<Record> {
    let mut game = crate::rules::Game::new(played.positions().next()?);
    played.plies().iter().try_for_each(|ply| game.play(ply.played)).ok()?;
    let mut record = Record { result: GameResult::of_winner(played.winner()), ..Record::new(game) };
    record.set_tag("Event", "Self-play");
    record.set_tag("Round", played.number());
    Some(record)
}
