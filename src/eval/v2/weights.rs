//! A network's quantised weights, to and from the body of its file.

use super::shape::{HIDDEN, MAX_VALUE_BANKS, Section, Shape};
use crate::{
    eval::{
        file::{NetworkError, NetworkFile},
        value::Calibration,
    },
    platform::simd::LANES,
};

pub(crate) const VERSION: u32 = 2;
/// The value layer's channels, the hidden units, and the policy layer's channels.
const SHAPE_WORDS: usize = 3;

pub(crate) type Row = [i16; LANES];

#[derive(Clone, PartialEq)]
pub(crate) struct Weights {
    pub shape: Shape,
    pub rows: Vec<Row>,
    pub calibration: Calibration,
}

fn widths(value_banks: usize) -> [u32; SHAPE_WORDS] {
    [value_banks * LANES, HIDDEN, LANES].map(|width| width as u32)
}

impl Weights {
    pub fn decode(file: &NetworkFile) -> Result<Weights, NetworkError> {
        let named = file.shape::<SHAPE_WORDS>()?;
        let banks = (1..=MAX_VALUE_BANKS).find(|&banks| widths(banks) == named);
        let shape = Shape::new(banks.ok_or_else(|| NetworkError::Shape(named.to_vec()))?);
        let mut rows = vec![[0; LANES]; shape.row_count()];
        let calibration = file.read_weights(SHAPE_WORDS, rows.as_flattened_mut())?;
        Ok(Weights { shape, rows, calibration })
    }

    pub fn encode(&self) -> Vec<u8> {
        NetworkFile::encode(VERSION, self.calibration, &widths(self.shape.value_banks), self.rows.as_flattened())
    }

    pub fn section(&self, section: &Section) -> &[Row] {
        &self.rows[section.rows.clone()]
    }
}
