//! Reads books: the binary files of `sumito book`, and the lists of openings that games start from.

use std::{collections::HashSet, path::Path};

use anyhow::{Context, Result, ensure};

use super::{
    input::Input,
    overwrite::{FileKind, kind_of},
};
use crate::{book::Book, notation::files::Hint, rules::Game};

/// `name` is a path, or `built-in`.
pub(crate) fn open_book(name: &str) -> Result<Book> {
    Book::named(name).with_context(|| format!("cannot read the book {name}"))
}

/// Each position, line or game of the file, cut to `max_plies`. `how_to_cut` ends the error for a game that is over.
pub(crate) fn read_openings(path: &Path, max_plies: Option<usize>, how_to_cut: &str) -> Result<Vec<Game>> {
    ensure!(
        kind_of(path) != FileKind::Book,
        "{} is a book for the engine: list its lines with `sumito book export`, and give that file",
        path.display()
    );
    let mut input = Input::open_openings(path)?;
    input.advice = |hint| match hint {
        Hint::Start | Hint::OtherStart(_) => "name the start in the book, as with a Variant or FEN tag",
        _ => "rewrite the book with `sumito convert`, which can be told how to read it",
    };
    let (mut openings, mut reached) = (Vec::new(), HashSet::new());
    while let Some(record) = input.next() {
        let record = record.map_err(|error| input.refusal(&error))?;
        let mut opening = record.game().clone();
        opening.truncate(max_plies.unwrap_or(usize::MAX).min(opening.moves().len()));
        let advice = if opening.moves().is_empty() { "" } else { how_to_cut };
        let is_over = opening.position().legal_moves().is_empty();
        ensure!(!is_over, "{}: line {}: the game is already over there{advice}", input.name, record.line);
        // Many games share their first moves, and playing those again would only repeat the games.
        if max_plies.is_none() || reached.insert(*opening.position()) {
            openings.push(opening);
        }
    }
    ensure!(!openings.is_empty(), "{}: the book has no positions", input.name);
    Ok(openings)
}
