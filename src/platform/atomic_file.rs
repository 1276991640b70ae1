//! Replacing a file only once its successor is whole.

mod drafts;

use std::{
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use drafts::Listed;
pub(crate) use drafts::remove_drafts_on_signals;

/// Whether this is the name of a file that was never committed.
pub(crate) fn is_draft(name: &OsStr) -> bool {
    name.to_string_lossy().starts_with(drafts::PREFIX)
}

/// A file that takes its name when it is committed, and otherwise leaves no trace.
pub(crate) struct AtomicFile {
    draft: NamedTempFile,
    _listed: Listed,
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
        let (draft, _listed) = drafts::create(folder_of(&path))?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        Ok(AtomicFile { draft, _listed, path })
    }

    pub fn commit(self) -> io::Result<()> {
        self.draft.as_file().sync_data()?;
        self.draft.persist(&self.path).map_err(|failure| failure.error)?;
        // The new name is safe from a power cut only once its folder is. Windows and some file systems cannot sync one,
        // and the file is in place whether or not this works.
        let _ = fs::File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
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
