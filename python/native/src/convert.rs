//! Converts errors, rules and outcomes between their Rust types and Python's.

use std::fmt::Display;

use pyo3::{exceptions::PyValueError, import_exception, prelude::*};
use sumito::{AtMaxPlies, Color, NoMoves, Outcome, Repetition};

import_exception!(sumito._errors, IllegalMoveError);

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn illegal_move(cause: impl Display) -> PyErr {
    IllegalMoveError::new_err(cause.to_string())
}

pub fn choose<T: Copy>(setting: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        value_error(format_args!("{setting} is {word:?}: expected one of {}", names.join(", ")))
    })
}

pub fn color_word(color: Color) -> &'static str {
    if color == Color::Black { "black" } else { "white" }
}

/// The winner and the reason.
pub type OutcomeWords = (Option<&'static str>, String);

pub fn outcome_words(outcome: Outcome) -> OutcomeWords {
    (outcome.winner.map(color_word), outcome.reason.to_string())
}

#[pyclass(frozen, module = "sumito._native")]
pub struct Rules(pub sumito::Rules);

#[pymethods]
impl Rules {
    #[new]
    fn new(no_moves: &str, max_plies: u32, at_max_plies: &str, repetition: &str) -> PyResult<Rules> {
        let mut rules = sumito::Rules::default();
        rules.max_plies = max_plies;
        rules.no_moves = choose("no_moves", no_moves, &[("loss", NoMoves::Loss), ("draw", NoMoves::Draw)])?;
        rules.at_max_plies =
            choose("at_max_plies", at_max_plies, &[("draw", AtMaxPlies::Draw), ("lead", AtMaxPlies::Lead)])?;
        rules.repetition = choose("repetition", repetition, &[("draw", Repetition::Draw), ("none", Repetition::None)])?;
        Ok(Rules(rules))
    }
}
