//! What `Network` wraps.

use pyo3::{prelude::*, pybacked::PyBackedStr};
use sumito::Evaluator;

use crate::{
    arrays::{Out, as_slice},
    convert::value_error,
};

#[pyclass(frozen, module = "sumito._native")]
pub struct Network(pub Evaluator);

#[pymethods]
impl Network {
    #[staticmethod]
    fn built_in(py: Python<'_>) -> Network {
        Network(py.detach(Evaluator::built_in))
    }

    #[staticmethod]
    fn classic() -> Network {
        Network(Evaluator::classic())
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, content: &[u8]) -> PyResult<Network> {
        py.detach(|| Evaluator::from_bytes(content)).map(Network).map_err(value_error)
    }

    fn evaluate(&self, py: Python<'_>, fens: Vec<PyBackedStr>, mut out: Out<i32>) -> PyResult<()> {
        let scores = as_slice(&mut out, fens.len())?;
        py.detach(|| {
            for (nth, (fen, score)) in fens.iter().zip(scores).enumerate() {
                let position = fen.parse().map_err(|cause| value_error(format_args!("position {nth}: {cause}")))?;
                *score = self.0.evaluate(&position);
            }
            Ok(())
        })
    }
}
