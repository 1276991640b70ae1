//! Replacing a file only once its successor is whole.

use std::{
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".sumito-draft-";

/// Whether this is the name of a file that was never committed.
pub(crate) fn is_draft(name: &OsStr) -> bool {
    name.to_string_lossy().starts_with(DRAFT_PREFIX)
}

/// A file that takes its name when it is committed, and otherwise leaves no trace.
pub(crate) struct AtomicFile {
    draft: NamedTempFile,
    path: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<AtomicFile> {
        // A link is followed, as it would be by a plain write.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |name| fs::File::create_new(name))?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        Ok(AtomicFile { draft, path })
    }

    pub fn commit(self) -> io::Result<()> {
        self.draft.as_file().sync_data()?;
        self.draft.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.as_file_mut().flush()
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}
