use std::{
    io::{self, Write},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

/// Where replies go. Each is written whole and flushed, so that two threads never mix their lines.
pub(crate) struct Output {
    sink: Mutex<Box<dyn Write + Send>>,
    closed: AtomicBool,
}

impl Output {
    pub fn stdout() -> Output {
        Output { sink: Mutex::new(Box::new(io::stdout())), closed: AtomicBool::new(false) }
    }

    /// Sends one or more lines, given without the last line end.
    pub fn send(&self, text: impl Into<String>) {
        let mut text = text.into();
        log::trace!("> {text}");
        text.push('\n');
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        if sink.write_all(text.as_bytes()).and_then(|()| sink.flush()).is_err() {
            self.closed.store(true, Ordering::Relaxed);
        }
    }

    /// Whether a write has failed, which means that nobody is listening any more.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }
}
