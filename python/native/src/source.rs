//! A Python file as a reader.

use std::{
    io::{self, Cursor, Read},
    sync::{Arc, OnceLock},
};

use pyo3::{prelude::*, types::PyBytes};

/// Reads by calling a function that gives the next bytes, or none at the end.
pub struct Source {
    next_bytes: Py<PyAny>,
    unread: Cursor<Vec<u8>>,
    raised: Raised,
}

/// The exception that the Python file raised, such as `KeyboardInterrupt`. It is kept here so that it can be raised
/// again as it was, since a Rust reader would turn it into a message.
#[derive(Clone, Default)]
pub struct Raised(Arc<OnceLock<PyErr>>);

impl Raised {
    pub fn check(&self, py: Python<'_>) -> PyResult<()> {
        self.0.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))
    }
}

impl Source {
    pub fn new(next_bytes: Py<PyAny>) -> (Source, Raised) {
        let raised = Raised::default();
        (Source { next_bytes, unread: Cursor::default(), raised: raised.clone() }, raised)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let call = |py: Python| Ok(self.next_bytes.bind(py).call0()?.cast::<PyBytes>()?.as_bytes().to_vec());
            self.unread = Cursor::new(Python::attach(call).map_err(|error: PyErr| {
                self.raised.0.get_or_init(|| error);
                io::Error::other("the file could not be read")
            })?);
        }
        self.unread.read(buffer)
    }
}
