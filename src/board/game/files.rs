//! Files that are opened on the board, through the same reader as `sumito convert`.

use serde::{Deserialize, Serialize};

use super::{
    limits,
    refusal::{Refusal, require},
    types::Ending,
};
use crate::{
    analysis::explorer::{Continuation, Explorer},
    notation::{
        Notation,
        files::{COLOR_TAGS, Hint, ReadOptions, Reader, Record, Warning},
    },
    protocol::MoveDescription,
    rules::{Color, Position},
};

const EMPTY: &str = "There is no game or position in it.";
const WARNINGS_SHOWN: usize = 3;

#[derive(Default, Deserialize)]
pub(crate) struct ReadQuery {
    from: Option<String>,
    start: Option<String>,
    side: Option<Color>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(crate) enum FileEntry {
    Game(FileGame),
    Unreadable { error: String },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FileGame {
    apgn: String,
    names: [String; 2],
    plies: usize,
    /// The game's last position.
    fen: String,
    ending: Option<Ending>,
    event: String,
    date: String,
    warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct OpenedFile {
    id: String,
    games: Vec<FileEntry>,
}

/// A move that a file's games played from some position, and how those games ended.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Opening {
    played: MoveDescription,
    games: u64,
    black_wins: u64,
    draws: u64,
    white_wins: u64,
}

pub(crate) struct GameFile {
    pub entries: Vec<FileEntry>,
    records: Vec<Record>,
}

/// The reader's advice, in the words of the page's controls.
fn advice(hint: Hint) -> &'static str {
    match hint {
        Hint::Start | Hint::OtherStart(_) => "choose its layout under “Start”",
        Hint::Side => "choose a side under “To move”",
        Hint::Format => "choose one under “Format”",
        Hint::OlderNotation => "choose “PlayStrategy, before April 2026” under “Format”",
    }
}

fn reader<'a>(bytes: &'a [u8], query: &ReadQuery) -> Result<Reader<'a>, Refusal> {
    let options = ReadOptions {
        format: query.from.as_deref().map(str::parse).transpose().map_err(Refusal::of)?,
        start: query.start.as_deref().map(str::parse).transpose().map_err(Refusal::of)?,
        side: query.side,
    };
    Reader::new(bytes, options).map_err(Refusal::of)
}

pub(super) fn first_record(text: &str) -> Result<Record, Refusal> {
    let record = reader(text.as_bytes(), &ReadQuery::default())?.next().ok_or(EMPTY)?;
    record.map_err(|error| error.reason(advice).into())
}

pub(super) fn names(record: &Record) -> [String; 2] {
    let cut = |name: &str| name.chars().take(limits::NAME_LENGTH).collect();
    Color::ALL.map(|side| record.player(side).map_or_else(|| side.to_string(), cut))
}

/// The marbles' colours as `#rrggbb`, if the tags have them.
pub(super) fn colors(tags: &[(String, String)]) -> Option<[String; 2]> {
    let is_color = |text: &&String| text.strip_prefix('#').is_some_and(|hex| u32::from_str_radix(hex, 16).is_ok());
    let [black, white] = COLOR_TAGS.map(|wanted| {
        tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value).filter(is_color)
    });
    Some([black?.clone(), white?.clone()])
}

impl FileGame {
    fn of(record: &Record) -> FileGame {
        let tag = |name| record.tag(name).unwrap_or_default().to_owned();
        FileGame {
            apgn: record.to_string(),
            names: names(record),
            plies: record.game().moves().len(),
            fen: record.game().position().to_string(),
            ending: Ending::recorded(record).or_else(|| Ending::on_the_board(record.game())),
            event: tag("Event"),
            date: tag("Date"),
            warnings: Vec::new(),
        }
    }
}

impl GameFile {
    pub fn read(bytes: &[u8], query: &ReadQuery) -> Result<GameFile, Refusal> {
        let (mut reader, mut file) = (reader(bytes, query)?, GameFile { entries: Vec::new(), records: Vec::new() });
        while let Some(read) = reader.next() {
            let limit = limits::GAMES_IN_FILE;
            require(file.entries.len() < limit, format!("It has more than the limit of {limit} games."))?;
            file.entries.push(match &read {
                Ok(record) => FileEntry::Game(FileGame::of(record)),
                Err(error) => FileEntry::Unreadable { error: error.message(advice) },
            });
            file.records.extend(read);
            file.warn(reader.take_warnings());
        }
        file.warn(reader.take_warnings());
        require(!file.entries.is_empty(), EMPTY).map(|()| file)
    }

    /// Attaches warnings to the game that was read last.
    fn warn(&mut self, warnings: Vec<Warning>) {
        if let Some(FileEntry::Game(game)) = self.entries.last_mut() {
            game.warnings.extend(warnings.iter().take(WARNINGS_SHOWN).map(|warning| format!("Warning, {warning}.")));
        }
    }

    pub fn opened(&self, id: &str) -> OpenedFile {
        OpenedFile { id: id.to_owned(), games: self.entries.clone() }
    }

    pub fn openings(&self, fen: &str) -> Result<Vec<Opening>, Refusal> {
        let position: Position = fen.parse().map_err(Refusal::of)?;
        let mut explorer = Explorer::new(&position);
        self.records.iter().for_each(|record| explorer.add(record));
        let opening = |row: Continuation| Opening {
            played: MoveDescription::new(&position, row.played, Notation::AbaPro),
            games: row.games,
            black_wins: row.black_wins,
            draws: row.draws,
            white_wins: row.white_wins,
        };
        Ok(explorer.continuations().into_iter().map(opening).collect())
    }
}
