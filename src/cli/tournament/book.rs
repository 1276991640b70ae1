//! Turns the file of `--book` into a match's openings.

use std::path::Path;

use anyhow::Result;

use crate::{
    cli::files::read_openings,
    tournament::{book::write_line, openings::OpeningSource},
};

/// Each position, line or game of the file, cut to `max_plies`. `stored` is the book of the match that is being resumed.
pub(super) fn read(path: &Path, max_plies: Option<usize>, stored: Option<&OpeningSource>) -> Result<OpeningSource> {
    let openings = read_openings(path, max_plies, ": cut it shorter with --book-plies")?;
    // A folder of version 1 or 2 has only the position at the end of each line.
    let final_positions = OpeningSource::Book(openings.iter().map(|opening| opening.position().to_string()).collect());
    Ok(if stored == Some(&final_positions) {
        final_positions
    } else {
        OpeningSource::Book(openings.iter().map(write_line).collect())
    })
}
