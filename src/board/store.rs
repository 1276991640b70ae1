//! The data folder: the host's secret, and a file for each game that is replaced whole at every change.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::Value;

use super::{Refusal, guard::Token, table::Table};
use crate::platform::atomic_file;

const VERSION: u64 = 1;

#[derive(Serialize)]
struct Versioned<'a> {
    version: u64,
    #[serde(flatten)]
    table: &'a Table,
}

pub(super) struct Store {
    folder: PathBuf,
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
        let lock = File::create(folder.join("lock")).map_err(failure("write to", &folder))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(
                format!("another `sumito board` is using {}: name another folder with --data", data.display()).into()
            );
        }
        Ok(Store { folder, _lock: lock })
    }

    /// It stays the same from run to run, so that the host's browser stays signed in.
    pub fn host_token(&self) -> Result<Token, Refusal> {
        let path = self.folder.join("host-token");
        if let Some(token) =
            fs::read_to_string(&path).ok().and_then(|text| Token::try_from(text.trim().to_owned()).ok())
        {
            return Ok(token);
        }
        let token = Token::new();
        atomic_file::write(&path, token.as_str().as_bytes()).map_err(failure("write", &path))?;
        Ok(token)
    }

    pub fn path(&self, id: &Token) -> PathBuf {
        self.folder.join(format!("{}.json", id.as_str()))
    }

    pub fn ids(&self) -> Result<Vec<Token>, Refusal> {
        let names =
            fs::read_dir(&self.folder).map_err(failure("list", &self.folder))?.flatten().map(|entry| entry.file_name());
        Ok(names.filter_map(|name| Token::try_from(name.to_str()?.strip_suffix(".json")?.to_owned()).ok()).collect())
    }

    pub fn load(&self, id: &Token) -> Result<Table, Refusal> {
        let damaged = |cause: String| Refusal(format!("The saved game is damaged, and is left as it is: {cause}"));
        let bytes = fs::read(self.path(id)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "There is no such game.".into(),
            _ => damaged(error.to_string()),
        })?;
        // Only the place is given: a parser's message can quote the file, and the file has secrets.
        let saved: Value = serde_json::from_slice(&bytes)
            .map_err(|error| damaged(format!("it is not JSON at line {}", error.line())))?;
        match saved["version"].as_u64() {
            Some(VERSION) => serde_json::from_value(saved).map_err(|_| damaged("a field is missing or wrong".into())),
            Some(other) => {
                Err(format!("The game is saved in format {other}, and this Sumito reads format {VERSION}.").into())
            }
            None => Err(damaged("it has no format version".into())),
        }
    }

    /// Returns once the game is on the disk.
    pub async fn save(&self, id: &Token, table: &Table) -> Result<(), Refusal> {
        let (path, bytes) = (self.path(id), serde_json::to_vec(&Versioned { version: VERSION, table }));
        let written = tokio::task::spawn_blocking(move || atomic_file::write(&path, &bytes?)).await;
        written
            .unwrap_or_else(|error| Err(error.into()))
            .map_err(|error| format!("The game could not be saved: {error}").into())
    }

    pub fn delete(&self, id: &Token) -> Result<(), Refusal> {
        fs::remove_file(self.path(id)).map_err(failure("delete", &self.path(id)))
    }
}
