//! `sumito._native`: the rules, the network and the search for the Python package, whose classes wrap these.
//!
//! Python allocates each array, checks its shape and type, and passes it in to be filled. `_native.pyi` has the types.

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter: build with `--profile wheel`");

mod arrays;
mod batch;
mod book;
mod columns;
mod compact_game;
mod convert;
mod game;
mod network;
mod pool;
mod readers;
mod record;
mod samples;
mod search;
mod signals;
mod solve;
mod source;
mod vector;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use sumito::{Cell, Layout, Move, Symmetry};

    #[pymodule_export]
    use crate::{
        book::Book,
        columns::analyse_columns,
        convert::Rules,
        game::Game,
        network::Network,
        pool::{Pending, Pool, core_count},
        readers::{RecordReader, SelfPlayReader},
        record::Record,
        samples::encode,
        search::{enumerate, search},
        solve::solve,
        vector::Vector,
    };

    #[pyfunction]
    fn cells() -> Vec<String> {
        Cell::all().map(|cell| cell.to_string()).collect()
    }

    #[pyfunction]
    fn layouts() -> Vec<&'static str> {
        Layout::ALL.iter().map(|layout| layout.name()).collect()
    }

    /// For each symmetry: its inverse, where each cell goes, and where each action goes.
    #[pyfunction]
    fn symmetries() -> Vec<(Option<usize>, Vec<usize>, Vec<usize>)> {
        let tables = |symmetry: Symmetry| {
            let inverse = Symmetry::all().position(|other| other == symmetry.inverse());
            let cells = Cell::all().map(|cell| symmetry.of_cell(cell).index()).collect();
            (inverse, cells, (0..Move::ACTION_COUNT).filter_map(|action| symmetry.of_action(action)).collect())
        };
        Symmetry::all().map(tables).collect()
    }

    /// Lets a test see, in the module as it was built, that a panic is an exception.
    #[pyfunction]
    fn panic_on_purpose(py: Python<'_>) {
        py.detach(|| panic!("on purpose"));
    }
}
