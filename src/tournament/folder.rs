//! A match's folder: `match.json` has its plan, `games.apgn` its results, and `summary.json` is worked out from them.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{names::normalized, plan::Plan, schedule::Fixture, summary::Summary};
use crate::{
    notation::files::{GameResult, InputFormat, ReadOptions, Reader, Record},
    platform::{append_file::AppendFile, atomic_file},
};

/// Version 3 added keys that have defaults, so version 2 needs no conversion.
const VERSION: u32 = 3;
const PLAN: &str = "match.json";
const GAMES: &str = "games.apgn";
const SUMMARY: &str = "summary.json";

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct FolderError {
    path: PathBuf,
    cause: String,
}

pub(super) fn at<E: ToString>(path: &Path) -> impl Fn(E) -> FolderError {
    move |cause| FolderError { path: path.to_owned(), cause: cause.to_string() }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

type StoredGame = Result<(Fixture, Record), FolderError>;

pub(crate) struct Folder(pub PathBuf);

impl Folder {
    pub const FILES: [&str; 3] = [PLAN, GAMES, SUMMARY];

    pub fn files(&self) -> [PathBuf; 3] {
        Folder::FILES.map(|name| self.0.join(name))
    }

    /// Whether it is missing or has nothing in it, aside from logs and from the drafts that a killed run left.
    pub fn is_empty(&self) -> Result<bool, FolderError> {
        match fs::read_dir(&self.0) {
            Ok(entries) => Ok(entries.flatten().all(|entry| {
                atomic_file::is_draft(&entry.file_name()) || entry.path().extension().is_some_and(|end| end == "log")
            })),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
            Err(error) => Err(at(&self.0)(error)),
        }
    }

    pub fn has_plan(&self) -> bool {
        self.0.join(PLAN).exists()
    }

    pub fn has_games(&self) -> bool {
        self.games_path().metadata().is_ok_and(|file| file.len() > 0)
    }

    pub fn plan(&self) -> Result<Plan, FolderError> {
        let path = self.0.join(PLAN);
        let text =
            fs::read(&path).map_err(|error| at(&path)(format!("{error}: expected a folder of `sumito match`")))?;
        let Versioned { version, mut content } =
            serde_json::from_slice::<Versioned<Value>>(&text).map_err(at(&path))?;
        match version {
            1 => upgrade_version_1(&mut content),
            2..=VERSION => {}
            _ => {
                return Err(at(&path)(format!(
                    "it has format version {version}, and this Sumito reads 1 to {VERSION}"
                )));
            }
        }
        let mut plan: Plan = serde_json::from_value(content).map_err(at(&path))?;
        // Two engines that a stored match told apart only by the encoding of their names stay apart.
        let names: Vec<_> = plan.names.iter().map(|name| normalized(name)).collect();
        if names.iter().collect::<HashSet<_>>().len() == names.len() {
            plan.names = names;
        }
        if plan.names.len() == plan.engines.len() {
            Ok(plan)
        } else {
            Err(at(&path)("expected a name for each engine"))
        }
    }

    pub fn games_path(&self) -> PathBuf {
        self.0.join(GAMES)
    }

    /// The length in bytes of the whole games, and the games themselves. One that a crash cut short is left out.
    pub fn games(&self, plan: &Plan) -> Result<(u64, impl Iterator<Item = StoredGame> + use<>), FolderError> {
        let path = self.games_path();
        let (length, reader) = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => (0, None),
            opened => {
                let mut file = opened.map_err(at(&path))?;
                let length = whole_games_length(&file).map_err(at(&path))?;
                let options = ReadOptions { format: Some(InputFormat::Apgn), ..ReadOptions::default() };
                (length, Some(file.rewind().and_then(|()| Reader::new(file.take(length), options)).map_err(at(&path))?))
            }
        };
        let schedule = plan.schedule();
        let games = reader.into_iter().flatten().map(move |record| {
            let record = record.map_err(at(&path))?;
            let number = record.tag("Round").and_then(|round| round.parse::<u32>().ok()?.checked_sub(1));
            let fixture = number
                .and_then(|number| schedule.fixture(number.into()))
                .filter(|_| record.result != GameResult::Unknown);
            let foreign =
                || at(&path)(format!("line {}: expected a game of this match, with its Round and Result", record.line));
            Ok((fixture.ok_or_else(foreign)?, record))
        });
        Ok((length, games))
    }

    /// Opens `games.apgn` and locks it, so that no other match runs in the folder.
    pub fn open_log(&self) -> Result<GameLog, FolderError> {
        fs::create_dir_all(&self.0).map_err(at(&self.0))?;
        let path = self.games_path();
        let file = AppendFile::open(&path).map_err(at(&path))?;
        Ok(GameLog { file: file.ok_or_else(|| at(&self.0)("another match is running in this folder"))?, path })
    }

    pub fn write_plan(&self, plan: &Plan) -> Result<(), FolderError> {
        fs::create_dir_all(&self.0).map_err(at(&self.0))?;
        self.write_json(PLAN, &Versioned { version: VERSION, content: plan })
    }

    pub fn write_summary(&self, summary: &Summary) -> Result<(), FolderError> {
        self.write_json(SUMMARY, summary)
    }

    fn write_json(&self, name: &str, content: &impl Serialize) -> Result<(), FolderError> {
        let path = self.0.join(name);
        let text = serde_json::to_string_pretty(content).map_err(at(&path))? + "\n";
        atomic_file::write(&path, text.as_bytes()).map_err(at(&path))
    }
}

/// Version 1 kept a seed only for random openings. The other keys that it lacks have defaults.
fn upgrade_version_1(plan: &mut Value) {
    let seed = plan.pointer("/openings/random/seed").cloned();
    if let Some((keys, seed)) = plan.as_object_mut().zip(seed) {
        keys.insert("seed".to_owned(), seed);
    }
}

/// The number of bytes up to the end of the last line that closes a game with its result.
fn whole_games_length(file: &File) -> io::Result<u64> {
    let (mut input, mut line) = (BufReader::new(file), Vec::new());
    let (mut offset, mut length) = (0, 0);
    while input.by_ref().take(1 << 22).read_until(b'\n', &mut line)? > 0 {
        offset += line.len() as u64;
        let last_word = line.trim_ascii_end().rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        // A tag that was cut short can end in anything, but it has no line end.
        let is_whole = line.ends_with(b"\n") || !line.starts_with(b"[");
        if is_whole && matches!(last_word, b"1-0" | b"0-1" | b"1/2-1/2" | b"*") {
            length = offset - (line.len() - line.trim_ascii_end().len()) as u64;
        }
        line.clear();
    }
    Ok(length)
}

/// `games.apgn`, open for adding to.
pub(crate) struct GameLog {
    file: AppendFile,
    path: PathBuf,
}

impl GameLog {
    /// Drops whatever follows the whole games that [`Folder::games`] found.
    pub fn continue_after(&mut self, length: u64) -> Result<(), FolderError> {
        self.file.continue_after(length).map_err(at(&self.path))?;
        if length > 0 { self.write("\n\n") } else { Ok(()) }
    }

    pub fn append(&mut self, record: &Record) -> Result<(), FolderError> {
        self.write(&record.to_string())
    }

    /// Adds the text of whole games.
    pub fn write(&mut self, text: &str) -> Result<(), FolderError> {
        self.file.append(text.as_bytes()).map_err(|error| at(&self.path)(format!("cannot write: {error}")))
    }

    /// Makes the games safe from a power cut too.
    pub fn sync(&self) -> Result<(), FolderError> {
        self.file.sync().map_err(at(&self.path))
    }
}
