//! Reads the file of `--book`.

use std::{collections::HashSet, path::Path};

use anyhow::{Result, ensure};

use crate::{
    cli::files::Input,
    notation::files::Hint,
    rules::Game,
    tournament::{book::write_line, openings::OpeningSource},
};

/// Each position, line or game of the file, cut to `max_plies`. `stored` is the book of the match that is being resumed.
pub(super) fn read(path: &Path, max_plies: Option<usize>, stored: Option<&OpeningSource>) -> Result<OpeningSource> {
    let mut input = Input::open_book(path)?;
    input.advice = |hint| match hint {
        Hint::Start | Hint::OtherStart(_) => "name the start in the book, as with a Variant or FEN tag",
        _ => "rewrite the book with `sumito convert`, which can be told how to read it",
    };
    let (mut openings, mut reached) = (Vec::new(), HashSet::new());
    while let Some(record) = input.next() {
        let record = record.map_err(|error| input.refusal(&error))?;
        let mut opening = record.game().clone();
        opening.truncate(max_plies.unwrap_or(usize::MAX).min(opening.moves().len()));
        let advice = if opening.moves().is_empty() { "" } else { ": cut it shorter with --book-plies" };
        let is_over = opening.position().legal_moves().is_empty();
        ensure!(!is_over, "{}: line {}: the game is already over there{advice}", input.name, record.line);
        // Many games share their first moves, and playing those again would only repeat the games.
        if max_plies.is_none() || reached.insert(*opening.position()) {
            openings.push(opening);
        }
    }
    ensure!(!openings.is_empty(), "{}: the book has no positions", input.name);

    // A folder of version 1 or 2 has only the position at the end of each line.
    let final_positions =
        OpeningSource::Book(openings.iter().map(|opening: &Game| opening.position().to_string()).collect());
    Ok(if stored == Some(&final_positions) {
        final_positions
    } else {
        OpeningSource::Book(openings.iter().map(write_line).collect())
    })
}
