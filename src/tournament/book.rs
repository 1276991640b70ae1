//! An opening as a plan stores it and as a record marks it.

use crate::{
    notation::{Notation, files::Record},
    protocol::reply::move_list,
    rules::Game,
};

const SEPARATOR: &str = " moves ";

/// `FEN`, or `FEN moves M...`.
pub(crate) fn write_line(opening: &Game) -> String {
    match opening.moves() {
        [] => opening.start().to_string(),
        moves => format!("{}{SEPARATOR}{}", opening.start(), move_list(moves, Notation::AbaPro)),
    }
}

pub(super) fn parse_line(line: &str) -> Result<Game, Box<dyn std::error::Error>> {
    let (start, moves) = line.split_once(SEPARATOR).unwrap_or((line, ""));
    let mut opening = Game::new(start.parse()?);
    for text in moves.split_whitespace() {
        opening.play(opening.position().parse_move(text)?)?;
    }
    Ok(opening)
}

/// A record that begins with the opening's moves.
pub(super) fn begin_record(opening: Game) -> Record {
    let mut record = Record::new(opening);
    for ply in 1..record.tree.main_line().len() {
        record.tree.mark_as_book_move(record.tree.main_line()[ply]);
    }
    record
}

/// How many of a record's first moves are book moves.
pub(super) fn book_plies(record: &Record) -> usize {
    record.tree.main_line()[1..].iter().take_while(|&&node| record.tree.is_book_move(node)).count()
}

pub(super) fn opening_of(record: &Record) -> Game {
    record.tree.game_to(record.tree.main_line()[book_plies(record)])
}
