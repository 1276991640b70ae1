//! Adding to a file of self-play games. Games are appended whole, so a writer that is killed costs at most one.

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    game::SelfPlayGame,
    reader::{DataError, GameReader, header},
};
use crate::platform::{ResourceError, append_file::AppendFile, atomic_file};

const HISTORY_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Resources(#[from] ResourceError),
    #[error("it was begun with seed {0}: give that seed to continue it, or name another file")]
    OtherSeed(u64),
    #[error("another process is writing to it")]
    Busy,
    #[error("{} is not a record of its settings, of version {HISTORY_VERSION}: move that away", .0.display())]
    History(PathBuf),
}

/// What decides a game, besides the seed and its number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub engine: String,
    /// The network's checksum, since a file of one name may change; `classic` for none.
    pub network: String,
    pub nodes: u64,
    pub options: Vec<(String, String)>,
    /// The `--layout` flags, or the checksum of the book's positions. Runs of release 0.1.0 lack this and the later keys.
    #[serde(default)]
    pub starts: Vec<String>,
    /// `None` if all games had the rules of `options`.
    #[serde(default)]
    pub lead_share: Option<f64>,
    /// Each one is named as `network` is.
    #[serde(default)]
    pub opponents: Vec<String>,
    #[serde(default)]
    pub opponent_share: f64,
    #[serde(default)]
    pub exploring_share: f64,
}

/// The file beside the games, which says how each stretch of them was played.
#[derive(Serialize, Deserialize)]
struct History {
    version: u32,
    runs: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
struct Run {
    games_before: usize,
    #[serde(flatten)]
    origin: Origin,
}

/// Appends to a new file, or to one that an earlier run left.
pub(crate) struct GameWriter {
    file: AppendFile,
    path: PathBuf,
    /// The numbers of the games that the file had when it was opened.
    pub earlier_games: HashSet<u64>,
    pub positions: u64,
}

impl GameWriter {
    pub fn open(path: &Path, seed: u64) -> Result<GameWriter, WriteError> {
        let mut file = AppendFile::open(path)?.ok_or(WriteError::Busy)?;
        if file.is_empty() {
            file.append(&header(seed))?;
        }
        let mut reader = GameReader::new(File::open(path)?)?;
        if reader.seed() != seed {
            return Err(WriteError::OtherSeed(reader.seed()));
        }
        let (mut earlier_games, mut positions) = (HashSet::new(), 0);
        for game in &mut reader {
            let game = game?;
            earlier_games.insert(game.number);
            positions += game.plies.len() as u64;
        }
        reader.warn_of_damage(path.display());
        // A file of version 1 is about to get records that only version 2 has.
        file.replace_start(&header(seed))?;
        file.continue_after(reader.whole_length)?;
        Ok(GameWriter { file, path: path.to_owned(), earlier_games, positions })
    }

    /// Records how the games from here on are played, with a warning if the earlier ones were played otherwise.
    pub fn record(&self, origin: Origin) -> Result<(), WriteError> {
        let mut path = self.path.clone().into_os_string();
        path.push(".json");
        let (path, games_before) = (PathBuf::from(path), self.earlier_games.len());
        let mut runs = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            text => match serde_json::from_slice(&text?) {
                Ok(History { version: HISTORY_VERSION, runs }) => runs,
                _ => return Err(WriteError::History(path)),
            },
        };
        runs.retain(|run| run.games_before < games_before);
        match runs.last() {
            Some(last) if last.origin == origin => {}
            last => {
                if last.is_some() {
                    log::warn!("the earlier games were played with other settings; {} records both", path.display());
                }
                runs.push(Run { games_before, origin });
            }
        }
        let text =
            serde_json::to_string_pretty(&History { version: HISTORY_VERSION, runs }).map_err(io::Error::from)?;
        Ok(atomic_file::write(&path, (text + "\n").as_bytes())?)
    }

    pub fn append(&mut self, game: &SelfPlayGame) -> io::Result<()> {
        self.file.append(&game.encode())?;
        self.positions += game.plies.len() as u64;
        Ok(())
    }
}
