//! The readers of game records and of self-play games.

use std::sync::{Mutex, PoisonError};

use pyo3::{import_exception, prelude::*};
use sumito::{
    AtMaxPlies, Color, Notation,
    records::{Hint, ReadOptions, Reader},
    self_play::GameReader,
};

use crate::{
    convert::{choose, color_word, illegal_move, value_error},
    game::Game,
    record::Record,
    source::{Raised, Source},
};

import_exception!(sumito._errors, ReadError);

#[pyclass(module = "sumito._native")]
pub struct RecordReader {
    /// The lock is never taken: it only makes the class `Sync`.
    reader: Mutex<Reader<'static>>,
    raised: Raised,
}

impl RecordReader {
    fn reader(&mut self) -> &mut Reader<'static> {
        self.reader.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

fn advice(hint: Hint) -> &'static str {
    match hint {
        Hint::Start | Hint::OtherStart(_) => "name the start with start=",
        Hint::Side => "name the side to move with side=",
        Hint::Format => "name the format with format=",
        other => other.advice(),
    }
}

#[pymethods]
impl RecordReader {
    #[new]
    fn new(
        py: Python<'_>,
        read: Py<PyAny>,
        format: Option<&str>,
        start: Option<&str>,
        side: Option<&str>,
    ) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        options.format = format.map(str::parse).transpose().map_err(value_error)?;
        options.start = start.map(str::parse).transpose().map_err(value_error)?;
        let sides = Color::ALL.map(|color| (color_word(color), color));
        options.side = side.map(|side| choose("side", side, &sides)).transpose()?;
        let (source, raised) = Source::new(read);
        let reader = Reader::new(source, options);
        raised.check(py)?;
        Ok(RecordReader { reader: Mutex::new(reader?), raised })
    }

    /// The next record, or `None` at the end. Reading may go on after a `ReadError` that is not final.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        let reader = self.reader();
        let next = py.detach(|| reader.next());
        self.raised.check(py)?;
        let next = next.transpose();
        next.map(|record| record.map(Record))
            .map_err(|error| ReadError::new_err((error.message(advice), error.line, error.stops_reading())))
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.reader().take_warnings().iter().map(ToString::to_string).collect()
    }
}

#[pyclass(module = "sumito._native")]
pub struct SelfPlayReader {
    reader: GameReader<Source>,
    raised: Raised,
}

/// The game and its winner; for each ply, the best action and the expected points; the length limit, and whether the leader
/// wins there; and the side that an opponent played.
type SelfPlayParts = (Game, Option<&'static str>, Vec<usize>, Vec<f32>, u32, bool, Option<&'static str>);

#[pymethods]
impl SelfPlayReader {
    #[new]
    fn new(py: Python<'_>, read: Py<PyAny>) -> PyResult<Self> {
        let (source, raised) = Source::new(read);
        let reader = GameReader::new(source);
        raised.check(py)?;
        Ok(SelfPlayReader { reader: reader.map_err(|cause| ReadError::new_err(cause.to_string()))?, raised })
    }

    /// The next game that has a move, or `None` at the end.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<SelfPlayParts>> {
        loop {
            let next = py.detach(|| self.reader.next());
            self.raised.check(py)?;
            let Some(read) = next.transpose().map_err(|cause| ReadError::new_err(cause.to_string()))? else {
                return Ok(None);
            };
            let Some(mut game) = read.positions().next().map(sumito::Game::new) else { continue };
            read.plies().iter().try_for_each(|ply| game.play(ply.played)).map_err(illegal_move)?;
            let (best, points) = read.plies().iter().map(|ply| (ply.best.action(), ply.expected_points())).unzip();
            let (rules, [winner, opponent]) =
                (read.rules(), [read.winner(), read.opponent()].map(|side| side.map(color_word)));
            let game = Game { game, rules, notation: Notation::AbaPro };
            return Ok(Some((
                game,
                winner,
                best,
                points,
                rules.max_plies,
                rules.at_max_plies == AtMaxPlies::Lead,
                opponent,
            )));
        }
    }

    fn damaged_bytes(&self) -> u64 {
        self.reader.damage().iter().map(|range| range.end - range.start).sum()
    }
}
