//! A file that one process at a time adds whole records to.

use std::{
    fs::{File, OpenOptions, TryLockError},
    io::{self, Seek, SeekFrom, Write},
    path::Path,
};

/// Windows' error for a file that is open elsewhere and may not be shared.
const SHARING_VIOLATION: i32 = 32;

pub(crate) struct AppendFile {
    file: File,
    /// The end of the last whole record.
    length: u64,
}

impl AppendFile {
    /// Opens or makes the file, and takes it for this process alone. `None` if another process has it.
    pub fn open(path: &Path) -> io::Result<Option<AppendFile>> {
        let mut options = OpenOptions::new();
        // A lock on Windows would keep readers out too, so there the file is opened to be shared only with them.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
        let mut file = match options.write(true).create(true).truncate(false).open(path) {
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => return Ok(None),
            other => other?,
        };
        // Some network file systems have no locks, and that is no reason to refuse.
        if !cfg!(windows) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(None);
        }
        let length = file.seek(SeekFrom::End(0))?;
        Ok(Some(AppendFile { file, length }))
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Drops whatever follows the first `length` bytes.
    pub fn continue_after(&mut self, length: u64) -> io::Result<()> {
        self.length = length;
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::Start(length)).map(drop)
    }

    /// Writes over the first bytes of the file, which must be at least as long.
    pub fn replace_start(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(bytes)?;
        self.file.seek(SeekFrom::Start(self.length)).map(drop)
    }

    pub fn append(&mut self, record: &[u8]) -> io::Result<()> {
        if let Err(error) = self.file.write_all(record) {
            // On a full disk, leave no half of a record. If this fails too, the next reader skips it.
            let _ = self.continue_after(self.length);
            return Err(error);
        }
        self.length += record.len() as u64;
        Ok(())
    }

    /// Makes the records safe from a power cut too.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }
}
