//! A network's quantised weights, to and from the body of its file.

use super::shape::{HIDDEN, Section, Shape, WIDTHS, weight_count};
use crate::{
    eval::{
        file::{NetworkError, NetworkFile},
        value::Calibration,
    },
    platform::simd::LANES,
};

const VERSION: u32 = 3;
/// The value layer's channels, the hidden units, and the policy layer's channels.
const SHAPE_WORDS: usize = 3;

pub(crate) type Row = [i16; LANES];

#[derive(Clone, PartialEq)]
pub(crate) struct Weights {
    pub shape: Shape,
    /// A network of width 8 uses half of the lanes in some sections. The other lanes hold arbitrary numbers.
    pub rows: Vec<Row>,
    pub calibration: Calibration,
}

fn shape_words(width: usize) -> [u32; SHAPE_WORDS] {
    [width, HIDDEN, LANES].map(|width| width as u32)
}

/// Moves a file's weights, which lie end to end, to the starts of their rows.
fn spread_out(weights: &mut [i16], sections: &[&Section]) {
    // From the end, so as to overwrite no row that has yet to move.
    let mut end = weight_count(sections);
    for section in sections.iter().rev() {
        for row in section.rows.clone().rev() {
            weights.copy_within(end - section.lanes..end, row * LANES);
            end -= section.lanes;
        }
    }
}

impl Weights {
    pub fn decode(file: &NetworkFile) -> Result<Weights, NetworkError> {
        if !(2..=VERSION).contains(&file.version()) {
            return Err(NetworkError::Version(file.version()));
        }
        let named = file.shape::<SHAPE_WORDS>()?;
        let width = WIDTHS.into_iter().find(|&width| shape_words(width) == named);
        let shape = Shape::new(width.ok_or_else(|| NetworkError::Shape(named.to_vec()))?);
        // Version 2 has no heads. With deltas of zero, every horizon gets exactly the values that the file always gave.
        let sections = if file.version() == 2 { shape.shared_sections().into() } else { shape.sections() };
        let mut rows = vec![[0; LANES]; shape.row_count()];
        let calibration = file.read_weights(SHAPE_WORDS, &mut rows.as_flattened_mut()[..weight_count(&sections)])?;
        if shape.width < LANES {
            spread_out(rows.as_flattened_mut(), &sections);
        }
        Ok(Weights { shape, rows, calibration })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut in_use = Vec::new();
        for section in self.shape.sections() {
            self.section(section).iter().for_each(|row| in_use.extend(&row[..section.lanes]));
        }
        NetworkFile::encode(VERSION, self.calibration, &shape_words(self.shape.width), &in_use)
    }

    pub fn section(&self, section: &Section) -> &[Row] {
        &self.rows[section.rows.clone()]
    }
}
