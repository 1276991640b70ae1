//! What `analyse_columns` wraps.

use numpy::PyArray1;
use pyo3::prelude::*;
use sumito::records::{self, Column, Record};

use crate::{
    convert::value_error, pool::engines_with, record::Record as GameRecord, search::LimitArguments,
    signals::run_until_interrupted,
};

/// A position as text, or a game with its tags' result.
#[derive(FromPyObject)]
pub enum Source<'py> {
    Position(String),
    Game(PyRef<'py, GameRecord>),
}

/// A column's title; its different texts, or `None` if it has numbers; and its numbers or its codes for those texts.
type ColumnParts<'py> = (&'static str, Option<Vec<String>>, Bound<'py, PyAny>);

/// Returns the label of the engine too.
#[pyfunction]
pub fn analyse_columns<'py>(
    py: Python<'py>,
    sources: Vec<Source<'py>>,
    limits: LimitArguments,
    every_move: bool,
    jobs: usize,
    options: Vec<(String, String)>,
) -> PyResult<(Vec<ColumnParts<'py>>, String)> {
    let mut records = Vec::with_capacity(sources.len());
    for (line, source) in (1..).zip(sources) {
        let mut record = match &source {
            Source::Game(game) => game.0.clone(),
            Source::Position(text) => {
                let position =
                    text.trim().parse().map_err(|cause| value_error(format_args!("item {line}: {cause}")))?;
                Record::new(sumito::Game::new(position))
            }
        };
        (record.line, record.number) = (line, matches!(source, Source::Game(_)).then_some(line));
        records.push(record);
    }
    let (mut engines, limits) = (py.detach(|| engines_with(jobs, &options))?, limits.limits());
    let label = engines[0].label();
    let columns =
        run_until_interrupted(py, |stop| records::analyse_columns(&mut engines, &records, &limits, every_move, stop))?;
    let parts = |(title, column)| match column {
        Column::Numbers(numbers) => (title, None, PyArray1::from_vec(py, numbers).into_any()),
        Column::Texts { values, codes } => (title, Some(values), PyArray1::from_vec(py, codes).into_any()),
    };
    Ok((columns.map_err(value_error)?.into_iter().map(parts).collect(), label))
}
