//! Working between two pipes: output is written in blocks, but never held back while the program waits for input.

use std::{
    io::{self, BufWriter, Cursor, Read, Stdout, Write},
    sync::{
        LazyLock,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use parking_lot::Mutex;

use crate::notation::files::Pause;

/// After a silence this long, the other end is taken to be waiting for an answer.
const IDLE_TIMEOUT: Duration = Duration::from_millis(50);
const CHUNK_BYTES: usize = 1 << 16;

struct SharedStdout {
    out: BufWriter<Stdout>,
    awaits_input: bool,
}

static STDOUT: LazyLock<Mutex<SharedStdout>> =
    LazyLock::new(|| Mutex::new(SharedStdout { out: BufWriter::new(io::stdout()), awaits_input: false }));

pub(super) fn write(text: &str) -> io::Result<()> {
    let mut sink = STDOUT.lock();
    sink.out.write_all(text.as_bytes())?;
    if sink.awaits_input { sink.out.flush() } else { Ok(()) }
}

pub(super) fn flush() -> io::Result<()> {
    STDOUT.lock().out.flush()
}

fn while_awaiting_input<T>(wait: impl FnOnce() -> T) -> T {
    STDOUT.lock().awaits_input = true;
    // Text that cannot be written stays in the buffer, and the next write reports it.
    let _ = flush();
    let result = wait();
    STDOUT.lock().awaits_input = false;
    result
}

/// An input such as a pipe. A thread reads it, so that a silence can be timed and reported as a [`Pause`].
pub(super) struct LiveInput {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    has_paused: bool,
}

impl LiveInput {
    pub fn new(mut input: impl Read + Send + 'static) -> io::Result<LiveInput> {
        let (sender, chunks) = mpsc::sync_channel(2);
        thread::Builder::new().name("input".to_owned()).spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                let chunk = input.read(&mut buffer).map(|length| buffer[..length].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sender.send(chunk).is_err() {
                    return;
                }
            }
        })?;
        Ok(LiveInput { chunks, current: Cursor::default(), has_paused: false })
    }

    fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        let timeout = if self.has_paused { Duration::MAX } else { IDLE_TIMEOUT };
        let chunk = self.chunks.try_recv().or_else(|_| while_awaiting_input(|| self.chunks.recv_timeout(timeout)));
        self.has_paused = matches!(chunk, Err(RecvTimeoutError::Timeout));
        chunk.unwrap_or_else(|_| if self.has_paused { Err(io::Error::other(Pause)) } else { Ok(Vec::new()) })
    }
}

impl Read for LiveInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(self.next_chunk()?);
        }
        self.current.read(buffer)
    }
}
