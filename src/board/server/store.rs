//! The data folder: the host's secret and puzzle record, and a file for each game that is replaced whole at every change.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    guard::{Seats, Token},
    limits,
    runtime::run_blocking,
};
use crate::{
    board::game::{GameState, GameSummary, Refusal, Saved, require},
    platform::atomic_file,
};

#[derive(Serialize)]
struct GameFile<'a> {
    #[serde(flatten)]
    game: Saved,
    #[serde(flatten)]
    seats: &'a Seats,
}

pub(super) struct Store {
    folder: PathBuf,
    /// Whether a server has run on the folder before.
    is_used: bool,
    /// Two servers on one folder would overwrite each other's moves.
    _lock: File,
}

fn failure(action: &str, path: &Path) -> impl Fn(io::Error) -> Refusal {
    move |error| Refusal(format!("Cannot {action} {}: {error}", path.display()))
}

impl Store {
    pub fn open(data: PathBuf) -> Result<Store, Refusal> {
        let folder = data.join("games");
        let mut builder = fs::DirBuilder::new();
        // The files hold the secrets of the seats.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map_err(failure("create", &folder))?;
        let is_used = folder.join("lock").exists();
        let lock = File::create(folder.join("lock")).map_err(failure("write to", &folder))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(
                format!("another `sumito board` is using {}: name another folder with --data", data.display()).into()
            );
        }
        Ok(Store { folder, is_used, _lock: lock })
    }

    /// The token stays the same from run to run, so that the host's browser stays signed in.
    pub fn host_token(&self) -> Result<Token, Refusal> {
        let path = self.folder.join("host-token");
        if let Some(token) =
            fs::read_to_string(&path).ok().and_then(|text| Token::try_from(text.trim().to_owned()).ok())
        {
            return Ok(token);
        }
        // The seats are renewed before the token is written, so that an interrupted renewal is repeated.
        if self.is_used {
            self.renew_host_seats()?;
        }
        let token = Token::new();
        atomic_file::write(&path, token.as_str().as_bytes()).map_err(failure("write", &path))?;
        Ok(token)
    }

    /// Whoever knew the host's old secret could have listed every seat.
    fn renew_host_seats(&self) -> Result<(), Refusal> {
        for id in self.ids()? {
            let Ok((game, mut seats)) = self.load(&id) else { continue };
            seats.host_token = Token::new();
            write(&self.path(&id), game.saved(), &seats)?;
        }
        Ok(())
    }

    fn path(&self, id: &Token) -> PathBuf {
        self.folder.join(format!("{}.json", id.as_str()))
    }

    fn ids(&self) -> Result<Vec<Token>, Refusal> {
        let names =
            fs::read_dir(&self.folder).map_err(failure("list", &self.folder))?.flatten().map(|entry| entry.file_name());
        Ok(names.filter_map(|name| Token::try_from(name.to_str()?.strip_suffix(".json")?.to_owned()).ok()).collect())
    }

    /// Lists the damaged games first, and then the others from the latest back.
    pub fn list(&self) -> Result<Vec<GameSummary>, Refusal> {
        let entry = |id: Token| match self.load(&id) {
            Ok((game, seats)) => game.summary(id.as_str(), seats.host_token.as_str()),
            Err(Refusal(damaged)) => {
                GameSummary::Damaged { id: id.as_str().to_owned(), damaged, file: self.path(&id).display().to_string() }
            }
        };
        let mut games: Vec<_> = self.ids()?.into_iter().map(entry).collect();
        games.sort_by_key(|game| match game {
            GameSummary::Whole { updated, .. } => Some(std::cmp::Reverse(*updated)),
            GameSummary::Damaged { .. } => None,
        });
        Ok(games)
    }

    pub fn load(&self, id: &Token) -> Result<(GameState, Seats), Refusal> {
        let bytes = fs::read(self.path(id)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                "There is no such game. It has been deleted, or was only being looked at.".into()
            }
            _ => Saved::damaged(error),
        })?;
        // Only the line number is given: a parser's message can quote the file, and the file has secrets.
        let stored: Value = serde_json::from_slice(&bytes)
            .map_err(|error| Saved::damaged(format!("it is not JSON at line {}", error.line())))?;
        Ok((Saved::read(&stored)?, Seats::deserialize(&stored).map_err(|_| Saved::damaged("a seat's token is wrong"))?))
    }

    /// Saves a game that has no file yet.
    pub async fn create(&self, id: &Token, game: Saved, seats: &Seats) -> Result<(), Refusal> {
        let full = format!("There are {} saved games, which is the limit. Delete some first.", limits::SAVED_GAMES);
        require(self.ids()?.len() < limits::SAVED_GAMES, full)?;
        self.save(id, game, seats).await
    }

    /// Returns once the game is on the disk.
    pub async fn save(&self, id: &Token, game: Saved, seats: &Seats) -> Result<(), Refusal> {
        let (path, seats) = (self.path(id), seats.clone());
        run_blocking(move || write(&path, game, &seats)).await
    }

    fn puzzle_record_path(&self) -> PathBuf {
        self.folder.with_file_name("puzzles.json")
    }

    /// The record as the page wrote it, or nothing. The page alone knows its format.
    pub fn puzzle_record(&self) -> Result<Vec<u8>, Refusal> {
        match fs::read(self.puzzle_record_path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => read.map_err(failure("read", &self.puzzle_record_path())),
        }
    }

    pub fn save_puzzle_record(&self, bytes: &[u8]) -> Result<(), Refusal> {
        atomic_file::write(&self.puzzle_record_path(), bytes).map_err(failure("write", &self.puzzle_record_path()))
    }

    pub fn delete(&self, id: &Token) -> Result<(), Refusal> {
        fs::remove_file(self.path(id)).map_err(failure("delete", &self.path(id)))
    }
}

fn write(path: &Path, game: Saved, seats: &Seats) -> Result<(), Refusal> {
    let bytes = serde_json::to_vec(&GameFile { game, seats }).map_err(io::Error::from);
    let written = bytes.and_then(|bytes| atomic_file::write(path, &bytes));
    written.map_err(|error| format!("The game could not be saved: {error}").into())
}
