use std::{
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// Where replies go. Each is written whole and flushed, so that two threads never mix their lines.
#[derive(Default)]
pub(super) struct Stdout {
    closed: AtomicBool,
}

impl Stdout {
    /// Sends one or more lines, given without the last line end.
    pub fn send(&self, text: impl Into<String>) {
        let mut text = text.into();
        log::trace!("> {text}");
        text.push('\n');
        let mut sink = io::stdout().lock();
        if sink.write_all(text.as_bytes()).and_then(|()| sink.flush()).is_err() {
            self.mark_closed();
        }
    }

    pub fn mark_closed(&self) {
        self.closed.store(true, Relaxed);
    }

    /// Whether nobody is listening any more.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }
}
