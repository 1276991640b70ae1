//! Replacing a file only once its successor is whole.

mod drafts;

use std::{
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use tempfile::NamedTempFile;

use drafts::Listed;
pub(crate) use drafts::remove_drafts_on_signals;

/// Windows refuses to replace a file while a reader or a virus scanner has it open, which seldom lasts long. So there the
/// renaming is tried again after each of these pauses, in milliseconds.
const RETRY_PAUSES: &[u64] = if cfg!(windows) { &[5, 10, 20, 50, 100, 200, 400, 800] } else { &[] };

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
        let (mut draft, mut pauses) = (self.draft.into_temp_path(), RETRY_PAUSES.iter());
        while let Err(failure) = draft.persist(&self.path) {
            thread::sleep(Duration::from_millis(*pauses.next().ok_or(failure.error)?));
            draft = failure.path;
        }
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

#[cfg(all(test, windows))]
mod tests {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    #[test]
    fn a_file_is_replaced_once_its_reader_has_closed_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("summary.json");
        write(&path, b"old").unwrap();
        // As most programs do, this reader lets others read and write the file, but not delete it.
        let reader = fs::OpenOptions::new().read(true).share_mode(3).open(&path).unwrap();
        assert!(write(&path, b"refused").is_err());
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(50));
            drop(reader);
        });
        write(&path, b"new").unwrap();
        assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"new".to_vec(), 1));
    }
}
