//! What `Book` wraps.

use pyo3::prelude::*;

use crate::{
    convert::value_error,
    game::Game,
    search::{LineParts, line_parts},
};

#[pyclass(frozen, module = "sumito._native")]
pub struct Book(pub sumito::Book);

#[pymethods]
impl Book {
    /// With no content, it is the built-in book.
    #[new]
    fn new(py: Python<'_>, content: Option<&[u8]>) -> PyResult<Book> {
        let read = || content.map_or_else(|| Ok(sumito::Book::built_in()), sumito::Book::from_bytes);
        py.detach(read).map(Book).map_err(value_error)
    }

    fn size(&self) -> usize {
        self.0.len()
    }

    fn moves(&self, game: &Game) -> Vec<LineParts> {
        self.0.moves(game.game.position()).iter().map(|line| line_parts(line, game.notation, true)).collect()
    }
}
