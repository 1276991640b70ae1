//! Games into and out of the board, through the same reader and writer as `sumito convert`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Refusal, limits,
    oracle::Side,
    require,
    table::{Mode, Table},
};
use crate::{
    notation::{
        Notation,
        files::{COLOR_TAGS, GameResult, Hint, InputFormat, OutputFormat, ReadOptions, Reader, Record, Writer},
    },
    protocol::reply::move_list,
    rules::{Color, Game},
};

#[derive(Default, Deserialize)]
pub(super) struct ReadQuery {
    from: Option<String>,
    start: Option<String>,
    side: Option<Side>,
}

fn reader<'a>(bytes: &'a [u8], query: &ReadQuery) -> Result<Reader<'a>, Refusal> {
    let options = ReadOptions {
        format: query
            .from
            .as_deref()
            .map(|name| name.parse::<InputFormat>())
            .transpose()
            .map_err(|error| error.to_string())?,
        start: query.start.as_deref().map(str::parse).transpose().map_err(|error| format!("{error}"))?,
        side: query.side.map(|side| Color::ALL[side as usize]),
    };
    Ok(Reader::new(bytes, options).map_err(|error| error.to_string())?)
}

fn in_words_of_the_page(hint: Hint) -> &'static str {
    match hint {
        Hint::Start | Hint::OtherStart(_) => "name the start with “Start”",
        Hint::Side => "“To move”",
        Hint::Format => "name it with “Format”",
        Hint::OlderNotation => "name it with “Format”: playstrategy-2025",
    }
}

/// Each of a file's games as APGN, or the reason that it cannot be read.
pub(super) fn read_all(bytes: &[u8], query: &ReadQuery) -> Result<Vec<Value>, Refusal> {
    let entries: Vec<_> = reader(bytes, query)?
        .take(limits::GAMES_IN_UPLOAD + 1)
        .map(|record| match record {
            Ok(record) => json!({
                "apgn": Writer::apgn(Notation::AbaPro).text(&record),
                "names": names(&record),
                "plies": record.game().moves().len(),
                "fen": record.game().position().to_string(),
            }),
            Err(error) => json!({ "error": error.message(in_words_of_the_page) }),
        })
        .collect();
    require(!entries.is_empty(), "There is no game or position in it.")?;
    require(
        entries.len() <= limits::GAMES_IN_UPLOAD,
        &format!("It has more than the limit of {} games.", limits::GAMES_IN_UPLOAD),
    )?;
    Ok(entries)
}

pub(super) fn first_record(text: &str) -> Result<Record, Refusal> {
    let record = reader(text.as_bytes(), &ReadQuery::default())?.next().ok_or("There is no game or position in it.")?;
    Ok(record.map_err(|error| error.reason(in_words_of_the_page))?)
}

pub(super) fn names(record: &Record) -> [String; 2] {
    ["Black", "White"].map(|side| {
        record
            .tag(side)
            .filter(|name| !matches!(*name, "" | "?"))
            .unwrap_or(side)
            .chars()
            .take(limits::NAME_LENGTH)
            .collect()
    })
}

/// The marbles' colours as `#rrggbb`, if the record has them.
pub(super) fn colors(record: &Record) -> Option<[String; 2]> {
    record.colors()?;
    Some(COLOR_TAGS.map(|tag| record.tag(tag).unwrap_or_default().to_owned()))
}

#[derive(Deserialize)]
pub(super) struct WriteQuery {
    /// `moves`, or an output format of `sumito convert`.
    format: String,
    notation: Option<String>,
    /// The game up to here; all of it by default.
    ply: Option<usize>,
    /// The marbles' colours, as `#rrggbb`.
    black: Option<String>,
    white: Option<String>,
}

pub(super) fn write(table: &Table, query: &WriteQuery) -> Result<String, Refusal> {
    let source = first_record(&table.source)?;
    let mut game = Game::new(*source.game().start());
    for played in table.moves.iter().take(query.ply.unwrap_or(usize::MAX)) {
        game.position()
            .parse_move(&played.text)
            .and_then(|next| Ok(game.play(next)?))
            .map_err(|error| error.to_string())?;
    }
    // The comments hold as far as the moves are those of the source.
    let shared = game.moves().iter().zip(source.game().moves()).take_while(|(own, sources)| own == sources).count();
    let is_source = table.mode == Mode::Analysis && game == *source.game();
    let mut record = source;
    while let Some(&dropped) = record.tree.main_line().get(shared + 1) {
        record.tree.remove(dropped);
    }
    for &next in &game.moves()[shared..] {
        record.tree.push(next).map_err(|error| error.to_string())?;
    }
    if !is_source {
        record.tags.retain(|(name, _)| !["Termination", "Plies"].contains(&name.as_str()));
        record.set_tag("Black", &table.names[0]);
        record.set_tag("White", &table.names[1]);
        let ending = table.ending.as_ref().filter(|_| record.game().moves().len() == table.moves.len());
        record.result = ending.map_or(GameResult::Unknown, |ending| {
            GameResult::of_winner(ending.winner.map(|side| Color::ALL[side as usize]))
        });
        ending.into_iter().for_each(|ending| record.set_tag("Termination", &ending.reason));
    }
    for (tag, color) in COLOR_TAGS.into_iter().zip([&query.black, &query.white]) {
        color.iter().for_each(|color| record.set_tag(tag, color));
    }
    let notation =
        query.notation.as_deref().map_or(Ok(Notation::AbaPro), str::parse).map_err(|error| error.to_string())?;
    match query.format.as_str() {
        "moves" => Ok(move_list(record.game().moves(), notation) + "\n"),
        name => Ok(Writer {
            format: name.parse::<OutputFormat>().map_err(|error| error.to_string())?,
            notation,
            every_ply: false,
        }
        .text(&record)),
    }
}
