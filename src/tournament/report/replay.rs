//! A game as the report's page draws it. The page knows no rules: it is told which marble goes where.

use serde::Serialize;

use crate::{
    notation::{Notation, files::Record},
    rules::{Cell, Color, Game, Move},
    tournament::played::PlayedGame,
};

/// One character for each cell, in alphabetical order, keeps a page of thousands of games small.
const CELL_KEYS: &[u8; Cell::COUNT] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxy";
/// Where an ejected marble goes.
const OFF_THE_BOARD: char = '-';

fn key(cell: Cell) -> char {
    CELL_KEYS[cell.index()].into()
}

/// Each cell's key, with its row and diagonal.
pub(super) fn cells() -> Vec<(char, [i32; 2])> {
    Cell::all().map(|cell| (key(cell), [cell.row(), cell.diagonal()])).collect()
}

/// Two keys for each marble that moves: the cell that it leaves, and the cell that it reaches.
fn steps(played: Move) -> String {
    let step = |cell: Cell| [key(cell), cell.step(played.direction()).map_or(OFF_THE_BOARD, key)];
    played.marbles().chain(played.pushed()).flat_map(step).collect()
}

#[derive(Serialize)]
pub(super) struct Replay {
    pub number: u64,
    players: [String; 2],
    result: String,
    termination: String,
    /// The keys of Black's and of White's cells at the start.
    marbles: [String; 2],
    /// The marbles that each side has ejected at the start.
    scores: [u32; 2],
    /// The plies played before the start.
    first_ply: u64,
    /// The tags, as APGN has them.
    tags: String,
    /// A line for each ply: the move in ABA-PRO, its `steps` and its comment, parted by spaces.
    plies: String,
    /// Who forfeited, and why.
    #[serde(skip)]
    pub forfeit: Option<(String, String)>,
    #[serde(skip)]
    pub source: usize,
}

impl Replay {
    pub fn new(game: &PlayedGame) -> Replay {
        let (record, start) = (&game.record, game.record.game().start());
        let plies = record.game().moves().iter().zip(game.comments()).map(|(&played, (_, comment))| {
            let comment = comment.unwrap_or_default().replace('\n', " ");
            format!("{} {} {comment}", Notation::AbaPro.write(played), steps(played))
        });
        let marbles = |side| Cell::all().filter(|&cell| start.marble_at(cell) == Some(side)).map(key).collect();
        let mut without_moves = Record::new(Game::new(*start));
        (without_moves.tags, without_moves.result) = (record.tags.clone(), record.result);
        let forfeit = game.forfeit();
        Replay {
            number: game.number,
            players: game.players.clone(),
            result: record.result.to_string(),
            termination: game.termination().to_owned(),
            marbles: Color::ALL.map(marbles),
            scores: Color::ALL.map(|side| start.score(side)),
            first_ply: start.plies_played(),
            tags: without_moves.to_string().split("\n\n").next().unwrap_or_default().to_owned(),
            plies: plies.collect::<Vec<_>>().join("\n"),
            forfeit: forfeit.map(|forfeit| (game.players[forfeit.culprit.index()].clone(), forfeit.cause.to_owned())),
            source: game.source,
        }
    }
}
