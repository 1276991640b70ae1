//! The table of `analyze --to csv` in memory, a column at a time, for callers that build a data frame.

use std::collections::HashMap;

use super::{
    batch::{self, Item, RowOptions},
    pipeline::map_in_order,
    rows::{Cell, Table},
};
use crate::{
    engine::Engine,
    notation::files::Record,
    platform::{ResourceError, thread_pool},
    search::{Limits, Stop},
};

/// One column of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// An empty cell is NaN.
    Numbers(Vec<f64>),
    /// Each different text is kept once, since most recur in many rows.
    Texts {
        /// The different texts.
        values: Vec<String>,
        /// For each row, 0 if its cell is empty, and otherwise its text's place in `values`, from 1.
        codes: Vec<u32>,
    },
}

/// Searches each position of the records' main lines as `sumito analyze --to csv` does, with a thread for each of the
/// `engines`, and returns the table's columns with their titles.
///
/// If the engines' `MultiPV` is above 1, or with `every_move`, there is a row for each move. A record that is not a game
/// has no [number](Record::number). After `stop`, the table has only the positions that were done.
///
/// # Errors
/// If the threads cannot start.
///
/// # Panics
/// If there is no engine.
pub fn analyse_columns(
    engines: &mut [Engine],
    records: &[Record],
    limits: &Limits,
    every_move: bool,
    stop: &Stop,
) -> Result<Vec<(&'static str, Column)>, ResourceError> {
    let options = RowOptions { lines: Some(engines[0].multi_pv()).filter(|&count| count > 1), every_move };
    let table = Table::new(&engines[0], options, records.iter().any(|record| record.number.is_some()), &[]);
    let mut columns: Vec<_> = table.columns().map(|(title, is_text)| (title, Builder::new(is_text))).collect();
    let items = records.iter().flat_map(|record| batch::items(record, Vec::new(), false));
    let work = |engine: &mut Engine, item: Item| {
        let analysis = batch::analyse(engine, &item, limits, options, stop);
        let eval = engine.evaluate(item.position());
        (analysis, eval, table.legal_moves(engine, &item))
    };
    let pool = thread_pool(engines.len())?;
    // The only error is the stop, which ends the work early.
    let _ = map_in_order(&pool, engines, items, work, |(analysis, eval, legal_moves)| {
        if stop.is_stopped() {
            return Err(());
        }
        for row in table.cells(&analysis, eval, &legal_moves) {
            columns.iter_mut().zip(row).for_each(|((_, column), cell)| column.push(cell));
        }
        Ok(())
    });
    Ok(columns.into_iter().map(|(title, builder)| (title, builder.column)).collect())
}

struct Builder {
    column: Column,
    code_of: HashMap<String, u32>,
}

impl Builder {
    fn new(is_text: bool) -> Builder {
        let texts = Column::Texts { values: Vec::new(), codes: Vec::new() };
        Builder { column: if is_text { texts } else { Column::Numbers(Vec::new()) }, code_of: HashMap::new() }
    }

    fn push(&mut self, cell: Cell) {
        match (&mut self.column, cell) {
            (Column::Numbers(numbers), Cell::Whole(number)) => numbers.push(number as f64),
            (Column::Numbers(numbers), Cell::Fraction(number)) => numbers.push(number),
            (Column::Numbers(numbers), _) => numbers.push(f64::NAN),
            (Column::Texts { values, codes }, Cell::Text(text)) if !text.is_empty() => {
                codes.push(self.code_of.get(text.as_ref()).copied().unwrap_or_else(|| {
                    values.push(text.into_owned());
                    self.code_of.insert(values[values.len() - 1].clone(), values.len() as u32);
                    values.len() as u32
                }));
            }
            (Column::Texts { codes, .. }, _) => codes.push(0),
        }
    }
}
