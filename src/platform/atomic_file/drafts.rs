//! The files that are still being written. A signal that ends the program removes them first.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use tempfile::NamedTempFile;

pub(super) const PREFIX: &str = ".sumito-draft-";

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a draft in the list until this is dropped.
pub(super) struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        DRAFTS.lock().retain(|path| *path != self.0);
    }
}

pub(super) fn create(folder: &Path) -> io::Result<(NamedTempFile, Listed)> {
    let mut drafts = DRAFTS.lock();
    let draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |name| fs::File::create_new(name))?;
    let listed = Listed(draft.path().to_owned());
    drafts.push(listed.0.clone());
    Ok((draft, listed))
}

/// The list stays locked while `end` runs, so that no new draft is begun.
fn remove_all_and(end: impl FnOnce()) {
    let drafts = DRAFTS.lock();
    drafts.iter().for_each(|path| drop(fs::remove_file(path)));
    end();
}

/// From now on, Ctrl-C and its like remove the drafts before they end the program. It is for a program that has no
/// handler of its own. Signals that are ignored, as under `nohup`, stay so.
pub(crate) fn remove_drafts_on_signals() {
    static WATCHING: std::sync::Once = std::sync::Once::new();
    WATCHING.call_once(watch);
}

#[cfg(unix)]
fn watch() {
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    let has_default_action = |&signal: &libc::c_int| {
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills in the old one.
        unsafe {
            let mut old: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut old) == 0 && old.sa_sigaction == libc::SIG_DFL
        }
    };
    let fatal = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGXCPU].into_iter();
    // The thread takes the signals itself, so that they keep their effect if it cannot start.
    let (ready, until_ready) = std::sync::mpsc::channel::<()>();
    let _ = std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
        let signals = Signals::new(fatal.filter(has_default_action));
        drop(ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            remove_all_and(|| drop(emulate_default_handler(signal)));
        }
    });
    let _ = until_ready.recv();
}

#[cfg(windows)]
fn watch() {
    use signal_hook::consts::{SIGBREAK, SIGINT};

    for signal in [SIGINT, SIGBREAK] {
        // SAFETY: Windows runs the handler of a console signal on a thread of its own, so the handler may lock and allocate.
        let _ = unsafe { signal_hook::low_level::register(signal, || remove_all_and(|| std::process::exit(130))) };
    }
}

#[cfg(not(any(unix, windows)))]
fn watch() {}
